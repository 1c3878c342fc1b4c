#include "tests/support/numbers.h"
#include "tests/support/shapes.h"

#include <cstring>
#include <numeric>

namespace
{

class Halo : public Fixture
{
protected:
    struct Case {
        penna_layout *layout;
        penna_halo_options options;
    };

    Case random_case(Dice &dice, int longest) const
    {
        const bool wide = dice.one_in(5);
        const Index dims = dice.dims(wide ? 6 : longest);
        penna_layout_options shape = random_layout_options(dice, rank);
        Case made = {nullptr, halo_options(dice.roll(1, 3))};

        for (int axis = 0; axis < 3; axis++) {
            shape.halo_low[axis] = dice.roll(0, wide ? 8 : 3);
            shape.halo_high[axis] = dice.roll(0, wide ? 8 : 3);
            made.options.periodic[axis] = dice.roll(0, 2);
            made.options.width_low[axis] = dice.roll(0, int(shape.halo_low[axis]));
            made.options.width_high[axis] = dice.roll(0, int(shape.halo_high[axis]));
        }
        made.options.stencil = dice.one_in(3) ? PENNA_HALO_STAR : PENNA_HALO_BOX;
        made.options.sides = dice.one_in(3) ? dice.roll(1, 63) : 0;
        made.layout = random_layout(*this, dice, dims, shape);
        return made;
    }

    /** Updates numbered arrays, and checks every byte. */
    void check(penna_plan *plan, const Case &test, size_t element, Kind kind = Kind::heap,
               bool overlapped = false) const
    {
        const penna_layout_info info = info_of(test.layout);
        const int fields = test.options.fields;
        std::vector<Array> arrays;

        for (int field = 0; field < fields; field++) {
            arrays.emplace_back(*this, kind, size_t(info.count) * element);
            arrays.back().write(numbered(info, element, field));
        }
        OK((overlapped ? penna_halo_start : penna_halo)(plan, fields, pointers(arrays).data(), streams[0]));
        if (overlapped)
            OK(penna_halo_finish(plan, streams[0]));
        for (int field = 0; field < fields; field++) {
            Bytes expected = numbered(info, element, field);

            for_each_ghost(info, test.options, [&](Index cell, size_t at) {
                number_cell(info.dims, cell, field, element, &expected[at * element]);
            });
            EXPECT_TRUE(same_bytes(arrays[field].read(), expected));
        }
    }

    void check_random_cases(int first_seed, int count) const
    {
        for (int seed = first_seed; seed < first_seed + count; seed++) {
            SCOPED_TRACE(testing::Message() << "seed " << seed);
            Dice dice(seed);
            const Case test = random_case(dice, 36);
            const auto type = dice.among<penna_type>(
                {PENNA_F32, PENNA_F64, PENNA_F64, PENNA_C128, PENNA_BYTES(3), PENNA_BYTES(40)});
            penna_plan *plan = halo(test.layout, type, test.options);

            for (int call = 0; call < 2; call++)
                check(plan, test, penna_type_size(type), dice.kind(), dice.one_in(2));
            OK(penna_plan_destroy(plan));
            OK(penna_layout_destroy(test.layout));
        }
    }

    /** Runs @p call on one field of @p values, and gives what it leaves. */
    template <typename Number>
    std::vector<Number> apply(decltype(penna_halo) call, penna_plan *plan, std::vector<Number> values,
                              Kind kind = Kind::heap) const
    {
        const Array array(*this, kind, values.size() * sizeof(Number));
        void *const data = array.data();

        array.write(bytes_of(values));
        OK(call(plan, 1, &data, streams[0]));
        const Bytes result = array.read();
        std::copy(result.begin(), result.end(), reinterpret_cast<unsigned char *>(values.data()));
        return values;
    }

    /** Small whole numbers, which add exactly in any order. */
    template <typename Number>
    void check_sums(const Case &test, penna_type type, Kind kind,
                    const std::function<void()> &meanwhile = {}) const
    {
        const penna_layout_info info = info_of(test.layout);
        const size_t parts = penna_type_size(type) / sizeof(Number) * std::max(1, test.options.components);
        const auto global = [&](Index cell) {
            return size_t(cell[0] + info.dims[0] * (cell[1] + info.dims[1] * cell[2]));
        };
        penna_plan *plan = halo(test.layout, type, test.options);
        std::vector<Array> arrays;
        std::vector<Bytes> expected;
        Dice own(rank);

        for (int field = 0; field < test.options.fields; field++) {
            std::vector<Number> values(info.count * parts);
            std::vector<double> gains(cells_in(info.dims) * parts);

            for (Number &value : values)
                value = Number(own.roll(-9, 9));
            arrays.emplace_back(*this, kind, values.size() * sizeof(Number));
            arrays.back().write(bytes_of(values));
            for_each_ghost(info, test.options, [&](Index cell, size_t at) {
                for (size_t part = 0; part < parts; part++)
                    gains[global(cell) * parts + part] += double(std::exchange(values[at * parts + part], 0));
            });
            MPI_Allreduce(MPI_IN_PLACE, gains.data(), int(gains.size()), MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
            for_each_cell(info, [&](Index cell, size_t at) {
                for (size_t part = 0; part < parts; part++)
                    values[at * parts + part] += Number(gains[global(cell) * parts + part]);
            });
            expected.push_back(bytes_of(values));
        }
        OK((test.options.accumulates != 0 ? penna_halo_accumulate_start : penna_halo_accumulate)(
            plan, test.options.fields, pointers(arrays).data(), streams[0]));
        if (meanwhile)
            meanwhile();
        if (test.options.accumulates != 0)
            OK(penna_halo_accumulate_finish(plan, streams[0]));
        for (int field = 0; field < test.options.fields; field++)
            EXPECT_TRUE(same_bytes(arrays[field].read(), expected[field]));
        OK(penna_plan_destroy(plan));
    }
};

LABELLED_TEST_P(Halo, RandomLayoutsAndOptions, "random")
{
    check_random_cases(0, case_count(on_gpu() ? 60 : 150));
}

LABELLED_TEST_P(Halo, RandomLayoutsThroughASmallRing, "random", "small-ring")
{
    const Setting ring("PENNA_RING_SIZE", "3k");

    reopen();
    check_random_cases(1000, case_count(30));
}

TEST_P(Halo, PeriodicWithOneOrTwoRanksOnAnAxis)
{
    for (const auto parts : {squarest(), {1, ranks}, {ranks, 1}}) {
        const Case test = {pencil(grid({8, 8, 8}, parts), PENNA_X, with_halo({1, 2, 2})), halo_options()};

        check(halo(test.layout, PENNA_F64, test.options), test, 8);
    }
}

TEST_P(Halo, WiderThanANeighbourAndThanTheDomain)
{
    for (const int64_t width : {3, 12}) {
        for (const int periodic : {0, 1}) {
            Case test = {pencil(grid({8, 11, 8}, {ranks, 1}), PENNA_X, with_halo({0, width, 0})),
                         halo_options()};

            test.options.periodic[PENNA_Y] = periodic;
            check(halo(test.layout, PENNA_F32, test.options), test, 4);
        }
    }
}

TEST_P(Halo, RanksThatOwnNothingPassNoArrays)
{
    for (const auto &[dims, parts] : grids_with_idle_ranks(*this)) {
        const Case test = {pencil(grid(dims, parts), PENNA_X, with_halo({1, 2, 2})), halo_options()};

        check(halo(test.layout, PENNA_F64, test.options), test, 8);
        check_sums<double>(test, PENNA_F64, Kind::plain);
    }
}

LABELLED_TEST_P(Halo, LargeFacesAndManyFields, "large")
{
    const Case large = {pencil(grid({150, 140, 130}, squarest()), PENNA_X, with_halo({2, 1, 1})),
                        halo_options()};
    const Case many = {pencil(grid({6, 6, 6}, squarest()), PENNA_Y, with_halo({1, 1, 1})),
                       halo_options(PENNA_MAX_FIELDS)};

    check(halo(large.layout, PENNA_F32, large.options), large, 4);
    check(halo(many.layout, PENNA_F64, many.options), many, 8, Kind::plain);
}

LABELLED_TEST_P(Halo, AccumulationAddsEveryHaloCellToItsOwner, "accumulation")
{
    for (int seed = 0; seed < case_count(on_gpu() ? 40 : 90); seed++) {
        SCOPED_TRACE(testing::Message() << "seed " << seed);
        Dice dice(seed);
        Case test = random_case(dice, 14);
        const penna_type type = -1 - seed % 6;

        test.options.components = dice.roll(0, 3);
        test.options.accumulates = dice.roll(0, 1);
        if (type == PENNA_F32 || type == PENNA_C64)
            check_sums<float>(test, type, dice.kind());
        else if (type == PENNA_F64 || type == PENNA_C128)
            check_sums<double>(test, type, dice.kind());
        else if (type == PENNA_I32)
            check_sums<int32_t>(test, type, dice.kind());
        else
            check_sums<int64_t>(test, type, dice.kind());
        OK(penna_layout_destroy(test.layout));
    }
}

LABELLED_TEST_P(Halo, AccumulationIsTheAdjointOfTheUpdate, "accumulation")
{
    for (int seed = 0; seed < case_count(20); seed++) {
        Dice dice(seed + 500);
        Dice own(seed * ranks + rank);
        const Case test = random_case(dice, 14);
        penna_plan *plan = halo(test.layout, PENNA_I64, test.options);
        std::vector<int64_t> u(info_of(test.layout).count);
        std::vector<int64_t> v(u.size());

        for (size_t i = 0; i < u.size(); i++) {
            u[i] = own.roll(-1000, 1000);
            v[i] = own.roll(-1000, 1000);
        }
        std::array<int64_t, 2> products = {
            std::inner_product(v.begin(), v.end(), apply(penna_halo, plan, u).begin(), int64_t(0)),
            std::inner_product(u.begin(), u.end(), apply(penna_halo_accumulate, plan, v).begin(),
                               int64_t(0))};
        MPI_Allreduce(MPI_IN_PLACE, products.data(), 2, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
        EXPECT_EQ(products[0], products[1]) << "seed " << seed;
        OK(penna_plan_destroy(plan));
    }
}

LABELLED_TEST_P(Halo, AccumulationRepeatsBitForBitOnEveryBackend, "accumulation")
{
    const penna_layout *layout = pencil(grid({5, 7, 6}, squarest()), PENNA_X, with_halo({3, 4, 3}));
    penna_halo_options options = halo_options();
    penna_plan *plan = halo(layout, PENNA_F32, options);
    std::vector<float> values(info_of(layout).count);
    Dice own(rank);

    for (float &value : values)
        value = float(own.real() * own.roll(1, 1000));
    options.backend = "mpi-alltoall";
    const std::vector<float> first = apply(penna_halo_accumulate, halo(layout, PENNA_F32, options), values);
    EXPECT_NE(first, values);
    for (int turn = 0; turn < case_count(20); turn++) {
        delay(turn);
        EXPECT_TRUE(same_bytes(bytes_of(apply(penna_halo_accumulate, plan, values, Kind(turn % 3))),
                               bytes_of(first)));
    }
}

LABELLED_TEST_P(Halo, AStartedAccumulationKeepsItsCellsWhileOthersUseTheWorkspace, "accumulation")
{
    const Case other = {pencil(grid({9, 8, 7}, squarest()), PENNA_X, with_halo({1, 2, 2})), halo_options(2)};
    Case started = other;

    started.options.accumulates = 1;
    check_sums<double>(started, PENNA_F64, Kind::heap,
                       [&] { check_sums<int64_t>(other, PENNA_I64, Kind::plain); });
    EXPECT_FAILS(
        penna_halo_accumulate_start(halo(other.layout, PENNA_F64, other.options), 1, nullptr, nullptr),
        PENNA_INVALID_ARGUMENT, "made without accumulates");
    EXPECT_ALL_FAIL(penna_context_synchronize(context, nullptr), PENNA_INVALID_ARGUMENT,
                    "without accumulates");
}

TEST_P(Halo, APlanWithComponentsThatAccumulatesCanBeTuned)
{
    Case test = {pencil(grid({9, 8, 7}, squarest()), PENNA_X, with_halo({1, 2, 2})), halo_options()};
    auto options = sized<penna_tune_options>();
    auto choice = sized<penna_choice>();
    const int64_t before = context_info().heap_used;

    test.options.components = 3;
    test.options.accumulates = 1;
    options.backends = test.options.backend;
    options.trials = 1;
    penna_plan *plan = halo(test.layout, PENNA_F32, test.options);
    OK(penna_plan_tune(plan, PENNA_ARRAYS_PLAIN, &options, &choice));
    EXPECT_EQ(choice.heap_bytes, context_info().heap_used - before);
    check(plan, test, 12);
}

TEST_P(Halo, WaitsForNeighboursAlone)
{
    if (ranks < 4 || is_a("mpi-alltoall"))
        GTEST_SKIP() << "it needs ranks that are not neighbours, and a backend that can tell";
    Case test = {pencil(grid({4, 4, 24}, {1, ranks}), PENNA_X, with_halo({1, 1, 1})), halo_options()};

    test.options.periodic[PENNA_Z] = 0;
    penna_plan *plan = halo(test.layout, PENNA_F64, test.options);
    const Array array(*this, Kind::heap, 8 * size_t(info_of(test.layout).count));
    void *const data = array.data();
    int token = 0;

    /* The last rank does not begin until the first has finished. */
    if (rank == ranks - 1)
        MPI_Recv(&token, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    OK(penna_halo(plan, 1, &data, streams[0]));
    OK(space->wait_for_stream(streams[0]));
    if (rank == 0)
        MPI_Send(&token, 1, MPI_INT, ranks - 1, 0, MPI_COMM_WORLD);
    EXPECT_EQ(penna_context_status(context), PENNA_OK);
    EXPECT_EQ(info_of(plan).peers, rank == 0 || rank == ranks - 1 ? 1 : 2);
}

TEST_P(Halo, WrongOptionsAreNamedOnEveryRank)
{
    const penna_layout *layout = pencil(grid({8, 8, 8}, squarest()), PENNA_X, with_halo({1, 2, 0}));
    const auto make = [&](auto spoil) {
        penna_halo_options options = halo_options();
        penna_plan *plan = nullptr;

        if (rank == ranks - 1)
            spoil(options);
        return penna_plan_halo(layout, PENNA_F64, &options, &plan);
    };
    const penna_halo_options options = halo_options();
    penna_plan *plan = nullptr;

    EXPECT_ALL_FAIL(make([](auto &o) { o.width_low[1] = 3; }), PENNA_INVALID_ARGUMENT,
                    "width_low[1] is 3, and the layout's halo_low[1] is 2");
    EXPECT_ALL_FAIL(make([](auto &o) { o.width_high[2] = 1; }), PENNA_INVALID_ARGUMENT, "width_high[2] is 1");
    EXPECT_ALL_FAIL(make([](auto &o) { o.width_high[0] = -1; }), PENNA_INVALID_ARGUMENT,
                    "width_high[0] is -1");
    EXPECT_ALL_FAIL(make([](auto &o) { o.components = -1; }), PENNA_INVALID_ARGUMENT, "components is -1");
    EXPECT_ALL_FAIL(make([](auto &o) { o.sides = 64; }), PENNA_INVALID_ARGUMENT, "sides is 64");
    EXPECT_ALL_FAIL(make([](auto &o) { o.stencil = 2; }), PENNA_INVALID_ARGUMENT, "stencil is 2");
    EXPECT_ALL_FAIL(penna_plan_halo(pencil(grid({1, 1, 1}, squarest()), PENNA_X, with_halo({99, 99, 99})),
                                    PENNA_F32, &options, &plan),
                    PENNA_UNSUPPORTED, "periodic images");
    EXPECT_FAILS(penna_halo_accumulate(halo(layout, PENNA_BYTES(8), options), 1, nullptr, nullptr),
                 PENNA_INVALID_ARGUMENT, "no arithmetic");
    EXPECT_ALL_FAIL(penna_context_synchronize(context, nullptr), PENNA_INVALID_ARGUMENT, "no arithmetic");
    if (ranks > 1) {
        EXPECT_ALL_FAIL(make([](auto &o) { o.periodic[2] = 0; }), PENNA_MISMATCH,
                        "periodic is (1, 1, 0) here");
    }
}

TEST_P(Halo, TheWrongNumberOfFieldsLeavesTheArrayUntouched)
{
    const Setting ring("PENNA_RING_SIZE", "400"); // many rounds, which a refusal must not let run wild

    reopen();
    const Case test = {pencil(grid({24, 24, 12}, {1, ranks}), PENNA_X, with_halo({1, 1, 1})),
                       halo_options(2)};
    const penna_layout_info info = info_of(test.layout);
    penna_plan *plan = halo(test.layout, PENNA_F64, test.options);
    const Array array(*this, Kind::heap, 8 * size_t(info.count));
    const std::vector<void *> arrays(3, array.data());
    const Bytes before = numbered(info, 8, 1);

    for (const auto call : {penna_halo, penna_halo_start, penna_halo_accumulate}) {
        array.write(before);
        EXPECT_FAILS(call(plan, 3, arrays.data(), streams[0]), PENNA_INVALID_ARGUMENT,
                     "fields is 3, and the plan was made for 1 to 2");
        EXPECT_ALL_FAIL(penna_context_synchronize(context, streams[0]), PENNA_INVALID_ARGUMENT,
                        "fields is 3");
        EXPECT_TRUE(same_bytes(array.read(), before));
    }

    /* When one rank alone errs, no interior near it is harmed, though its peers may fill some halos. */
    for (const auto call : {penna_halo, penna_halo_accumulate}) {
        const int distance = std::min(rank, ranks - rank);

        array.write(before);
        call(plan, rank == 0 ? 0 : 1, arrays.data(), streams[0]);
        EXPECT_ALL_FAIL(penna_context_synchronize(context, streams[0]), PENNA_INVALID_ARGUMENT,
                        "fields is 0");
        const Bytes after = array.read();
        EXPECT_TRUE(rank != 0 || same_bytes(after, before));
        EXPECT_TRUE(distance > (is_pgas() ? 2 : 1) || interior_is_numbered(after, info, 8, 1));
    }
    check(plan, test, 8);
}

LABEL_SUITE(Halo, "internode");
ON_EVERY_BACKEND(Halo);

} // namespace
