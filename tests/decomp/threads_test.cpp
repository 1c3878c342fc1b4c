/* Copies, transposes, halos and reductions on several threads, with arrays large enough to be shared. */
#include "tests/decomp/plan/transpose_fixture.h"

#include <cmath>
#include <cstring>
#include <mutex>
#include <set>
#include <thread>

namespace
{

class Threaded : public Transpose
{
protected:
    void SetUp() override
    {
        Transpose::SetUp();
        if (!PENNA_HAVE_OPENMP)
            GTEST_SKIP() << "Penna was built without OpenMP";
    }

    /** Replaces the context. Ranks may ask for different numbers. */
    void use_threads(int count)
    {
        const Setting setting("PENNA_THREADS", std::to_string(count));

        reopen();
        EXPECT_EQ(context_info().threads, count);
    }

    /** Numbers whose sum depends on the order of adding them. */
    template <typename Number>
    Bytes rough_numbers(size_t count) const
    {
        Bytes bytes(count * sizeof(Number));
        Dice own(rank);

        for (size_t i = 0; i < count; i++) {
            const auto value = Number(std::ldexp(own.real(), own.roll(0, 20)));

            std::memcpy(&bytes[i * sizeof value], &value, sizeof value);
        }
        return bytes;
    }

    Bytes accumulated(Index dims, Index width)
    {
        const penna_layout *layout = pencil(grid(dims, {ranks, 1}), PENNA_X, with_halo(width));
        const Bytes before = rough_numbers<float>(2 * size_t(info_of(layout).count));
        std::vector<Array> arrays;

        for (int field = 0; field < 2; field++)
            arrays.emplace_back(*this, Kind::heap, before.size()).write(before);
        OK(penna_halo_accumulate(halo(layout, PENNA_C64, halo_options(2)), 2, pointers(arrays).data(),
                                 nullptr));
        EXPECT_TRUE(arrays[0].read() != before);
        EXPECT_TRUE(same_bytes(arrays[1].read(), arrays[0].read()));
        return arrays[0].read();
    }

    Bytes reduced(const Bytes &values, penna_type type, int op) const
    {
        const Array array(*this, Kind::plain, values.size());

        array.write(values);
        OK(penna_allreduce(context, array.data(), int64_t(values.size() / penna_type_size(type)), type, op,
                           nullptr));
        return array.read();
    }
};

TEST_P(Threaded, TransposesPlaceEveryCell)
{
    use_threads(3 - rank % 3);
    for (int seed = 0; seed < case_count(10); seed++) {
        SCOPED_TRACE(testing::Message() << "seed " << seed);
        Dice dice(seed);
        const Index dims = {dice.roll(50, 70), dice.roll(50, 70), int64_t(dice.roll(20, 25)) * ranks};
        const auto type = dice.among<penna_type>({PENNA_F32, PENNA_F64, PENNA_C128, PENNA_BYTES(6)});
        penna_layout *from = random_layout(*this, dice, dims, random_layout_options(dice, rank));
        penna_layout *to = random_layout(*this, dice, dims, random_layout_options(dice, rank));
        const bool in_place = seed % 3 == 2;
        penna_plan *plan = transpose(from, to, type, plan_options(2, in_place));

        check(plan, from, to, penna_type_size(type),
              {2, in_place, dice.one_in(3), seed % 3 == 0 ? Kind::heap : Kind::plain}, seed);
        OK(penna_plan_destroy(plan));
    }
}

LABELLED_TEST_P(Threaded, TransposesThatStreamPlaceEveryCell, "large")
{
    use_threads(2);
    penna_grid *made = grid({101, 83, int64_t(67) * ranks}, {1, ranks}); // over 8 MiB for each rank
    auto options = sized<penna_layout_options>();

    std::copy_n(std::array{PENNA_Z, PENNA_X, PENNA_Y}.begin(), 3, options.order);
    const penna_layout *from = pencil(made, PENNA_X);
    const penna_layout *to = pencil(made, PENNA_Z, options);
    check(transpose(from, to, PENNA_C128), from, to, 16, {});
}

TEST_P(Threaded, HaloUpdatesFillEveryGhostCell)
{
    use_threads(3 - rank % 3);
    const penna_layout *layout = pencil(grid({60, 70, 50}, squarest()), PENNA_X, with_halo({3, 2, 4}));
    const penna_layout_info info = info_of(layout);
    const penna_halo_options options = halo_options(2);
    penna_plan *plan = halo(layout, PENNA_C128, options);

    for (const Kind kind : {Kind::heap, Kind::plain}) {
        std::vector<Array> arrays;

        for (int field = 0; field < 2; field++)
            arrays.emplace_back(*this, kind, size_t(info.count) * 16).write(numbered(info, 16, field));
        OK(penna_halo(plan, 2, pointers(arrays).data(), nullptr));
        for (int field = 0; field < 2; field++) {
            Bytes expected = numbered(info, 16, field);

            for_each_ghost(info, options, [&](Index cell, size_t at) {
                number_cell(info.dims, cell, field, 16, &expected[at * 16]);
            });
            EXPECT_TRUE(same_bytes(arrays[field].read(), expected));
        }
    }
}

TEST_P(Threaded, AccumulationHasTheBitsOfOneThread)
{
    for (const auto &[dims, width] :
         {std::pair<Index, Index>{{40, 50, 45}, {3, 4, 3}}, {{4000, 9, 1}, {2, 5, 0}}}) {
        use_threads(1);
        const Bytes expected = accumulated(dims, width);

        use_threads(3);
        EXPECT_TRUE(same_bytes(accumulated(dims, width), expected));
    }
}

INSTANTIATE_TEST_SUITE_P(host, Threaded, testing::ValuesIn(every_backend(PENNA_MEMORY_HOST)), target_name);

/** The cases that use no backend. */
class ThreadedAlone : public Threaded
{
};

TEST_P(ThreadedAlone, ReductionsHaveTheBitsOfOneThreadByEitherRoute)
{
    const size_t count = 300001; // whole chunks, and a part of one
    const std::vector<std::tuple<Bytes, penna_type, int>> calls = {
        {rough_numbers<double>(count), PENNA_F64, PENNA_SUM},
        {rough_numbers<float>(count), PENNA_F32, PENNA_SUM},
        {rough_numbers<int32_t>(count), PENNA_I32, PENNA_MAX},
        {rough_numbers<int64_t>(count), PENNA_I64, PENNA_MIN},
        {rough_numbers<double>(3), PENNA_F64, PENNA_SUM},
    };
    std::vector<Bytes> expected(calls.size());
    const auto reduce = [&](const auto &call) {
        return reduced(std::get<0>(call), std::get<1>(call), std::get<2>(call));
    };

    use_threads(1);
    std::transform(calls.begin(), calls.end(), expected.begin(), reduce);
    for (const int node_size : {ranks, 1}) {
        const Setting nodes("PENNA_NODE_SIZE", std::to_string(node_size));

        use_threads(3 - rank % 3);
        for (size_t i = 0; i < calls.size(); i++)
            EXPECT_TRUE(same_bytes(reduce(calls[i]), expected[i]))
                << "call " << i << ", nodes of " << node_size;
    }
}

/** An engine that counts the stores to each byte, and notes the threads that make them. */
struct CountingEngine {
    static inline std::mutex lock;
    static inline std::set<std::thread::id> threads;

    static void copy(const copy_box *box, const char * /*from*/, char *to, bool /*streaming*/)
    {
        const std::lock_guard<std::mutex> guard(lock);
        const int64_t *stride = box->to.stride;

        threads.insert(std::this_thread::get_id());
        for (int64_t k = 0; k < box->extent[2]; k++)
            for (int64_t j = 0; j < box->extent[1]; j++)
                for (int64_t i = 0; i < box->extent[0]; i++)
                    for (int64_t byte = 0; byte < box->run; byte++)
                        to[box->to.offset + i * stride[0] + j * stride[1] + k * stride[2] + byte]++;
    }
};

TEST_P(ThreadedAlone, LargeCopiesTakeEveryThreadAndEachByteOnce)
{
    struct Case {
        move box;
        int copies; // end to end
        size_t threads;
    };
    const std::vector<Case> cases = {
        {{{100003, 1, 1}, {0, {1, 0, 0}}, {0, {1, 0, 0}}}, 1, 3},                // one run
        {{{301, 299, 1}, {0, {299, 1, 0}}, {0, {1, 301, 0}}}, 1, 3},             // one plane, transposed
        {{{20001, 2, 2}, {0, {1, 40002, 20001}}, {0, {1, 20001, 40002}}}, 1, 3}, // long runs, permuted
        {{{100, 1, 1}, {0, {1, 0, 0}}, {0, {1, 0, 0}}}, 1000, 3},                // many small boxes
        {{{30000, 1, 1}, {0, {1, 0, 0}}, {0, {1, 0, 0}}}, 1, 1},                 // too little to share
    };

    use_threads(3);
    copy_engine engine = *context->platform.copy;
    engine.copy = CountingEngine::copy;
    for (Case test : cases) {
        Bytes counts(8 * size_t(cells_in(test.box.extent) * test.copies));
        void *const array = counts.data();
        const copy_run run = {0, 1, &array, &array, nullptr, nullptr};
        copy_list list{};

        OK(copy_list_add_section(&list));
        for (int i = 0; i < test.copies; i++, test.box.to.offset += cells_in(test.box.extent)) {
            const copy_box box = copy_box_of(&test.box, 8);

            OK(copy_list_add(&list, &box));
        }
        CountingEngine::threads.clear();
        OK(copy_list_compile(&list, &engine, &context->platform.team.device));
        OK(copy_list_run(&list, &run));
        copy_list_release(&list);
        EXPECT_TRUE(same_bytes(counts, Bytes(counts.size(), 1)));
        EXPECT_EQ(CountingEngine::threads.size(), test.threads);
        EXPECT_EQ(CountingEngine::threads.count(std::this_thread::get_id()), 1U);
    }
}

INSTANTIATE_TEST_SUITE_P(host, ThreadedAlone, testing::Values(Target{PENNA_MEMORY_HOST, "auto"}),
                         target_name);

} // namespace
