/* Index-list plans, against all the ranks' pulses done one after another in one process. */
#include "tests/support/allocations.h"
#include "tests/support/numbers.h"
#include "tests/support/pulses.h"

#include <numeric>

namespace
{

using ScatterCall = penna_status(penna_plan *, int, void *const[], penna_stream);

class Scatter : public Fixture
{
protected:
    struct Case {
        penna_plan *plan;
        int fields;
        int numbers; // in a cell
    };

    static penna_scatter_options scatter_options(int fields = 1, int components = 1)
    {
        return {sizeof(penna_scatter_options), GetParam().backend.c_str(), fields, components};
    }

    penna_plan *scatter(penna_type type, const penna_scatter_options &options = scatter_options()) const
    {
        penna_plan *plan = nullptr;

        OK(penna_plan_scatter(context, type, &options, &plan));
        return plan;
    }

    void set(penna_plan *plan, const Pulses &pulses) const
    {
        const std::vector<penna_list> lists = pulses.of(rank);
        std::vector<int64_t> ghosts(lists.size());

        OK(penna_scatter_set_lists(plan, pulses.owned[rank], int(lists.size()), lists.data(), ghosts.data()));
        for (size_t pulse = 0; pulse < lists.size(); pulse++)
            EXPECT_EQ(ghosts[pulse], pulses.counts[pulse][rank]);
    }

    /** Gives each rank the last @p count of the next one's 100 cells. */
    void set_ring(penna_plan *plan, int count) const
    {
        const std::vector<int32_t> peers(count, (rank + 1) % ranks);
        std::vector<int64_t> indices(count);

        std::iota(indices.begin(), indices.end(), 100 - count);
        const penna_list list = {sizeof list, count, peers.data(), indices.data(), nullptr, 1};
        OK(penna_scatter_set_lists(plan, 100, 1, &list, nullptr));
    }

    void expect_ring(penna_plan *plan, int count) const
    {
        const Array array(*this, Kind::heap, 8 * size_t(100 + count));
        void *const data = array.data();

        array.write(bytes_of(std::vector<double>(100, rank)));
        OK(penna_scatter(plan, 1, &data, streams[0]));
        const std::vector<double> found = numbers_of<double>(array.read());
        EXPECT_EQ(std::vector(found.begin() + 100, found.end()),
                  std::vector<double>(count, (rank + 1) % ranks));
    }

    /** Floats and doubles get digits that depend on the order of a sum. */
    template <typename Number>
    static Number value(int owner, int64_t cell, int number, bool has_fraction)
    {
        const auto whole = Number((owner * 7919 + cell * 31 + number * 977) % 10007 - 5000);

        return has_fraction ? Number(whole / Number(7)) : whole;
    }

    template <typename Number>
    std::vector<Array> filled(const Case &test, const Pulses &pulses, Kind kind, bool has_fraction) const
    {
        std::vector<Array> arrays;

        for (int field = 0; field < test.fields; field++) {
            std::vector<Number> values;

            for (int64_t i = 0; i < pulses.cells(rank) * test.numbers; i++)
                values.push_back(value<Number>(rank, i / test.numbers,
                                               field * test.numbers + i % test.numbers, has_fraction));
            arrays.emplace_back(*this, kind, values.size() * sizeof(Number));
            arrays.back().write(bytes_of(values));
        }
        return arrays;
    }

    template <typename Number>
    void expect_scattered(const Case &test, const Pulses &pulses, const std::vector<Array> &arrays) const
    {
        for (int field = 0; field < test.fields; field++) {
            std::vector<Number> expected;

            for (int64_t cell = 0; cell < pulses.cells(rank); cell++) {
                const Pulses::Source origin = pulses.origin(rank, cell);

                for (int number = field * test.numbers; number < (field + 1) * test.numbers; number++)
                    expected.push_back(value<Number>(origin.rank, origin.index, number, false) +
                                       Number(number < 3 ? origin.shift[number] : 0));
            }
            EXPECT_TRUE(same_bytes(arrays[field].read(), bytes_of(expected))) << "field " << field;
        }
    }

    template <typename Number>
    void expect_accumulated(const Case &test, const Pulses &pulses, const std::vector<Array> &arrays) const
    {
        for (int field = 0; field < test.fields; field++) {
            std::vector<Number> expected(pulses.cells(rank) * test.numbers);

            for (int64_t i = 0; i < pulses.owned[rank] * test.numbers; i++)
                expected[i] =
                    value<Number>(rank, i / test.numbers, field * test.numbers + i % test.numbers, true);
            for (int peer = 0; peer < ranks; peer++) {
                for (int64_t cell = pulses.owned[peer]; cell < pulses.cells(peer); cell++) {
                    const Pulses::Source origin = pulses.origin(peer, cell);

                    for (int i = 0; i < test.numbers && origin.rank == rank; i++)
                        expected[origin.index * test.numbers + i] +=
                            value<Number>(peer, cell, field * test.numbers + i, true);
                }
            }
            EXPECT_TRUE(same_bytes(arrays[field].read(), bytes_of(expected))) << "field " << field;
        }
    }

    /** Each rank chooses for itself whether to start the call and finish it. */
    void run(const Case &test, const std::vector<Array> &arrays, bool accumulates, bool starts) const
    {
        const std::array<ScatterCall *, 4> calls = {penna_scatter, penna_scatter_start,
                                                    penna_scatter_accumulate, penna_scatter_accumulate_start};

        OK(calls[2 * int(accumulates) + int(starts)](test.plan, test.fields, pointers(arrays).data(),
                                                     streams[0]));
        if (starts)
            OK((accumulates ? penna_scatter_accumulate_finish : penna_scatter_finish)(test.plan, streams[0]));
    }

    template <typename Number>
    void check_random_lists(Dice &dice, penna_type type, int most) const
    {
        const int components = dice.among({1, 1, 2, 3, 3, 4, 5});
        const int fields = dice.roll(1, 4);
        penna_plan *plan = scatter(type, scatter_options(fields, components));

        for (int turn = 0; turn < 2; turn++) {
            const Case test = {plan, dice.roll(1, fields),
                               components * int(penna_type_size(type) / sizeof(Number))};
            const Pulses pulses(dice, ranks, most,
                                type == PENNA_F32 || type == PENNA_F64 ? test.fields * components : 0);
            const int starters = dice.roll(0, 255);

            set(plan, pulses);
            const std::vector<Array> copies = filled<Number>(test, pulses, dice.kind(), false);
            run(test, copies, false, (starters >> rank % 8 & 1) != 0);
            expect_scattered<Number>(test, pulses, copies);
            if (type > 0)
                continue;
            const std::vector<Array> sums = filled<Number>(test, pulses, dice.kind(), true);
            run(test, sums, true, (starters >> rank % 8 & 1) == 0);
            expect_accumulated<Number>(test, pulses, sums);
        }
        OK(penna_plan_destroy(plan));
    }

    void check_random_cases(int first_seed, int count, int most) const
    {
        for (int seed = first_seed; seed < first_seed + count; seed++) {
            SCOPED_TRACE(testing::Message() << "seed " << seed);
            Dice dice(seed);
            const penna_type type =
                dice.among<penna_type>({PENNA_F32, PENNA_F32, PENNA_F64, PENNA_F64, PENNA_F64, PENNA_C128,
                                        PENNA_I32, PENNA_I64, 3, 12});

            if (type == PENNA_F32)
                check_random_lists<float>(dice, type, most);
            else if (type == PENNA_F64 || type == PENNA_C128)
                check_random_lists<double>(dice, type, most);
            else if (type == PENNA_I64)
                check_random_lists<int64_t>(dice, type, most);
            else if (type == PENNA_BYTES(3))
                check_random_lists<uint8_t>(dice, type, most);
            else
                check_random_lists<int32_t>(dice, type, most);
        }
    }
};

LABELLED_TEST_P(Scatter, RandomListsMatchTheSerialAnswerBothWays, "random")
{
    check_random_cases(0, case_count(40), 60);
}

TEST_P(Scatter, RandomListsThroughASmallRing)
{
    const Setting ring("PENNA_RING_SIZE", "3000");

    reopen();
    check_random_cases(1000, case_count(10), 400);
}

TEST_P(Scatter, TheGpusArithmeticGivesTheSameOnTheHost)
{
    if (on_gpu())
        GTEST_SKIP() << "the other cases run the kernels themselves";
    const Setting engine("PENNA_HOST_COPY", "reference");

    reopen();
    check_random_cases(2000, case_count(15), 60);
}

LABELLED_TEST_P(Scatter, LongListsAreSharedAmongThreads, "large")
{
    const Setting threads("PENNA_THREADS", "3");

    reopen();
    check_random_cases(3000, 3, 30000);
}

TEST_P(Scatter, AccumulationIsTheAdjoint)
{
    penna_plan *plan = scatter(PENNA_I64);

    for (int seed = 0; seed < case_count(10); seed++) {
        Dice dice(seed + 500);
        Dice own(seed * ranks + rank);
        const Pulses pulses(dice, ranks, 80, 0);
        std::array<std::vector<int64_t>, 2> vectors;
        std::array<int64_t, 2> products{};

        set(plan, pulses);
        for (auto &values : vectors)
            for (int64_t i = 0; i < pulses.cells(rank); i++)
                values.push_back(own.roll(-1000, 1000));
        for (const int way : {0, 1}) {
            std::vector<Array> array;

            array.emplace_back(*this, Kind::heap, 8 * vectors[way].size()).write(bytes_of(vectors[way]));
            run({plan, 1, 1}, array, way == 1, false);
            products[way] = std::inner_product(vectors[1 - way].begin(), vectors[1 - way].end(),
                                               numbers_of<int64_t>(array[0].read()).begin(), int64_t(0));
        }
        MPI_Allreduce(MPI_IN_PLACE, products.data(), 2, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
        EXPECT_EQ(products[0], products[1]) << "seed " << seed;
    }
}

TEST_P(Scatter, PlansInFlightKeepTheirCellsWhileOthersUseTheWorkspace)
{
    Dice dice(7);
    const Pulses pulses(dice, ranks, 300, 1);
    const std::array<Case, 2> tests = {{{scatter(PENNA_F64), 1, 1}, {scatter(PENNA_F64), 1, 1}}};
    const penna_layout *layout = pencil(grid({12, 12, 12}, squarest()), PENNA_X, with_halo({2, 2, 2}));
    penna_plan *other = halo(layout, PENNA_I64, halo_options());
    const Array field(*this, Kind::plain, 8 * size_t(info_of(layout).count));
    void *const data = field.data();

    set(tests[0].plan, pulses);
    set(tests[1].plan, pulses);
    for (int turn = 0; turn < 4; turn++) {
        const std::vector<Array> copies = filled<double>(tests[0], pulses, Kind::plain, false);
        const std::vector<Array> sums = filled<double>(tests[1], pulses, Kind::plain, true);

        delay(turn);
        OK(penna_scatter_start(tests[0].plan, 1, pointers(copies).data(), streams[0]));
        OK(penna_scatter_accumulate_start(tests[1].plan, 1, pointers(sums).data(), streams[0]));
        OK(penna_halo_accumulate(other, 1, &data, streams[0]));
        OK(penna_scatter_accumulate_finish(tests[1].plan, streams[0]));
        OK(penna_scatter_finish(tests[0].plan, streams[0]));
        expect_scattered<double>(tests[0], pulses, copies);
        expect_accumulated<double>(tests[1], pulses, sums);
    }
}

TEST_P(Scatter, ItCanBeReplayed)
{
    Dice dice(11);
    const Pulses pulses(dice, ranks, 200, 3);
    const Case test = {scatter(PENNA_F32, scatter_options(2, 3)), 2, 3};

    set(test.plan, pulses);
    const std::vector<Array> arrays = filled<float>(test, pulses, Kind::heap, false);
    replay(
        streams[0], 20, [&](int turn) { delay(turn); }, [&] { run(test, arrays, false, false); });
    expect_scattered<float>(test, pulses, arrays);
}

TEST_P(Scatter, ListsThatAreNoLongerTakeNoMoreOfTheHeap)
{
    const int64_t at_first = context_info().heap_used;
    penna_plan *plan = scatter(PENNA_F64);

    OK(penna_scatter(plan, 1, nullptr, streams[0]));
    set_ring(plan, 100);
    const int64_t used = context_info().heap_used;
    for (const int count : {3, 100, 0, 64}) {
        set_ring(plan, count);
        EXPECT_LE(context_info().heap_used, used);
        EXPECT_EQ(info_of(plan).sent_bytes, ranks > 1 ? 8 * count : 0);
        expect_ring(plan, count);
    }
    OK(penna_plan_destroy(plan));
    EXPECT_EQ(context_info().heap_used, at_first);
}

TEST_P(Scatter, NewListsKeepTheBackendThatTuningChose)
{
    auto options = sized<penna_tune_options>();
    penna_scatter_options automatic = scatter_options();

    automatic.backend = "auto";
    options.backends = GetParam().backend.c_str();
    options.trials = 1;
    penna_plan *plan = scatter(PENNA_F64, automatic);
    set_ring(plan, 50);
    OK(penna_plan_tune(plan, PENNA_ARRAYS_HEAP, &options, nullptr));
    for (const int count : {70, 20}) {
        set_ring(plan, count);
        EXPECT_EQ(info_of(plan).backend, GetParam().backend);
        expect_ring(plan, count);
    }
}

LABELLED_TEST_P(Scatter, WrongListsAreNamedOnEveryRankAndTheOldOnesStay, "misuse")
{
    penna_plan *plan = scatter(PENNA_F64);
    const auto attempt = [&](penna_plan *target, int needs, auto spoil) {
        std::array<int32_t, 2> peers = {0, ranks - 1};
        std::array<int64_t, 2> indices = {0, 9};
        std::array<double, 6> shifts{};
        penna_list list = {sizeof list, 2, peers.data(), indices.data(), shifts.data(), needs};

        if (rank == ranks - 1)
            spoil(list, peers[1], indices[1], shifts[4]);
        return penna_scatter_set_lists(target, 10, 1, &list, nullptr);
    };
    const std::string outside =
        "indices[1] is outside rank " + std::to_string(ranks - 1) + "'s array, which has 10 cells";
    const auto nothing = [](auto &...) {};

    set_ring(plan, 30);
    EXPECT_ALL_FAIL(attempt(plan, 0, [&](auto &, auto &peer, auto &...) { peer = ranks; }),
                    PENNA_INVALID_ARGUMENT, "lists[0]: ranks[1] is " + std::to_string(ranks));
    EXPECT_ALL_FAIL(attempt(plan, 0, [](auto &, auto &, auto &index, auto &) { index = -1; }),
                    PENNA_INVALID_ARGUMENT, "indices[1] is outside any");
    EXPECT_ALL_FAIL(attempt(plan, 0, [](auto &, auto &, auto &index, auto &) { index = 10; }),
                    PENNA_INVALID_ARGUMENT, outside);
    EXPECT_ALL_FAIL(attempt(plan, 1, [](auto &, auto &, auto &index, auto &) { index = 10; }),
                    PENNA_INVALID_ARGUMENT, outside);
    EXPECT_ALL_FAIL(attempt(plan, 0, [](auto &, auto &, auto &, auto &shift) { shift = NAN; }),
                    PENNA_INVALID_ARGUMENT, "shift of indices[1] is not finite");
    EXPECT_ALL_FAIL(attempt(plan, 0, [](auto &list, auto &...) { list.indices = nullptr; }),
                    PENNA_INVALID_ARGUMENT, "indices is NULL");
    EXPECT_ALL_FAIL(attempt(plan, 0, [](auto &list, auto &...) { list.size = 0; }), PENNA_INVALID_ARGUMENT,
                    "the size of a penna_list is 0");
    EXPECT_ALL_FAIL(attempt(scatter(PENNA_I32), 0, nothing), PENNA_INVALID_ARGUMENT, "neither PENNA_F32 nor");
    EXPECT_ALL_FAIL(
        attempt(halo(pencil(grid({4, 4, 4}, squarest()), PENNA_X), PENNA_F64, halo_options()), 0, nothing),
        PENNA_INVALID_ARGUMENT, "plan is for halos, not a scatter");
    EXPECT_ALL_FAIL(penna_scatter_set_lists(plan, -1, 0, nullptr, nullptr), PENNA_INVALID_ARGUMENT,
                    "owned is -1");
    EXPECT_ALL_FAIL(penna_scatter_set_lists(plan, 1, PENNA_MAX_PULSES + 1, nullptr, nullptr),
                    PENNA_INVALID_ARGUMENT, "pulses is 33");
    if (ranks > 1) {
        EXPECT_ALL_FAIL(attempt(plan, 0, [](auto &list, auto &...) { list.needs = 1; }), PENNA_MISMATCH,
                        "needs, pulse by pulse, is 1 here");
    }
    expect_ring(plan, 30);
}

LABELLED_TEST_P(Scatter, AWrongCallTouchesNoArrayAndThePlanGoesOn, "refusal")
{
    penna_plan *plan = scatter(PENNA_F64);
    const Array array(*this, Kind::heap, 8 * 130);
    const Array unaligned(*this, Kind::heap, 8 * 130, 4);
    const Bytes before = bytes_of(std::vector<double>(130, rank + 1));
    void *const data = array.data();

    set_ring(plan, 30);
    for (ScatterCall *call : {penna_scatter, penna_scatter_accumulate}) {
        void *const given = rank == 0 ? unaligned.data() : data;

        array.write(before);
        call(plan, 1, &given, streams[0]);
        EXPECT_ALL_FAIL(penna_context_synchronize(context, streams[0]), PENNA_INVALID_ARGUMENT,
                        "arrays[0] is not aligned to 8 bytes");
        EXPECT_TRUE(same_bytes(unaligned.read(), Bytes(8 * 130, poison)));
    }
    OK(penna_scatter_start(plan, 1, &data, streams[0]));
    EXPECT_ALL_FAIL(penna_scatter_set_lists(plan, 0, 0, nullptr, nullptr), PENNA_BUSY, "not finished");
    OK(penna_scatter_finish(plan, streams[0]));
    EXPECT_FAILS(penna_scatter_accumulate(scatter(PENNA_BYTES(8)), 1, nullptr, nullptr),
                 PENNA_INVALID_ARGUMENT, "no arithmetic");
    EXPECT_ALL_FAIL(penna_context_synchronize(context, streams[0]), PENNA_INVALID_ARGUMENT, "no arithmetic");
    expect_ring(plan, 30);
}

TEST_P(Scatter, ACallWithNoComponentForAShiftIsRefused)
{
    const int32_t peer = 0;
    const int64_t index = 0;
    const std::array<double, 3> shift = {0, 0, 1};
    const penna_list list = {sizeof list, rank == 0 ? 1 : 0, &peer, &index, shift.data(), 1};
    penna_plan *plan = scatter(PENNA_F64);
    const Array array(*this, Kind::plain, 48);
    void *const data = array.data();

    OK(penna_scatter_set_lists(plan, 1, 1, &list, nullptr));
    EXPECT_FAILS(penna_scatter(plan, 1, &data, streams[0]), PENNA_INVALID_ARGUMENT, "the lists shift z");
    EXPECT_ALL_FAIL(penna_context_synchronize(context, streams[0]), PENNA_INVALID_ARGUMENT,
                    "only 1 fields of 1");
    EXPECT_TRUE(same_bytes(array.read(), Bytes(48, poison)));
}

TEST_P(Scatter, TheTuningCacheTellsCellsOfDifferentSizesApart)
{
    const Folder folder;
    const std::string cache = folder / "tuning";
    auto options = sized<penna_tune_options>();
    auto choice = sized<penna_choice>();

    options.cache = cache.c_str();
    options.trials = 1;
    options.backends = GetParam().backend.c_str();
    for (const auto &[components, cached] : {std::pair(1, 0), std::pair(5, 0), std::pair(1, 1)}) {
        penna_plan *plan = scatter(PENNA_F64, scatter_options(1, components));

        set_ring(plan, 50);
        OK(penna_plan_tune(plan, PENNA_ARRAYS_HEAP, &options, &choice));
        EXPECT_EQ(choice.cached, cached);
        OK(penna_plan_destroy(plan));
    }
}

TEST_P(Scatter, ListsBeyondTheHeapLimitLeaveTheOldOnes)
{
    reopen({sizeof(penna_context_options), 0, 0, 1 << 22});
    penna_plan *plan = scatter(PENNA_F64);
    const std::vector<int32_t> peers(800000);
    const std::vector<int64_t> indices(peers.size());
    const penna_list list = {sizeof list, int64_t(peers.size()), peers.data(), indices.data(), nullptr, 1};

    set_ring(plan, 30);
    EXPECT_ALL_FAIL(penna_scatter_set_lists(plan, 1, 1, &list, nullptr), PENNA_NO_MEMORY, "PENNA_HEAP_LIMIT");
    expect_ring(plan, 30);
}

LABELLED_TEST_P(Scatter, AnyAllocationMayFailOnOneRank, "leak-check")
{
    Dice dice(5);
    const Pulses pulses(dice, ranks, 20, 1);
    const std::vector<penna_list> lists = pulses.of(rank);
    penna_plan *plan = scatter(PENNA_F64);
    int failures = 0;

    set_ring(plan, 30);
    for (int failed = 1; failed != 0; failures += failed * (ranks > 2 ? 3 : 1)) {
        if (rank == ranks - 1)
            fail_allocation_after(failures);
        const penna_status status =
            penna_scatter_set_lists(plan, pulses.owned[rank], int(lists.size()), lists.data(), nullptr);
        failed = int(allocation_failed());
        MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
        if (failed != 0) {
            EXPECT_ALL_FAIL(status, PENNA_NO_MEMORY, "out of host memory");
            expect_ring(plan, 30);
        }
    }
    EXPECT_GT(failures, 20);
}

LABEL_SUITE(Scatter, "internode");
ON_EVERY_BACKEND(Scatter);

} // namespace
