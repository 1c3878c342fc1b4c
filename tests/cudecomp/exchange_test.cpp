/* Transposes and halo updates, the plans behind them, and buffers. */
#include "tests/cudecomp/fixture.h"
#include "tests/cudecomp/spies.h"

#include <algorithm>
#include <random>

namespace
{

class Exchange : public Fixture
{
protected:
    static int below(std::mt19937 &random, int end) { return int(random() % unsigned(end)); }

    static Triple widths(std::mt19937 &random, int end)
    {
        return below(random, 4) == 0 ? none
                                     : Triple{below(random, end), below(random, end), below(random, end)};
    }

    /** Small enough for empty pencils, and for halos wider than a neighbour or the whole axis. */
    Config any_config()
    {
        Config made = config(none, grids()[below(shared, int(grids().size()))]);
        const int kind_of_order = below(shared, 3);
        const bool has_dist = below(shared, 3) == 0;

        for (int axis = 0; axis < 3; axis++) {
            Triple order = {0, 1, 2};

            made.gdims[axis] = 1 + below(shared, 11);
            made.gdims_dist[axis] = has_dist ? 1 + below(shared, made.gdims[axis]) : 0;
            made.transpose_axis_contiguous[axis] = kind_of_order == 1 && below(shared, 3) > 0;
            std::shuffle(order.begin(), order.end(), shared);
            set(made.transpose_mem_order[axis], kind_of_order == 2 ? order : Triple{-1, -1, -1});
        }
        made.rank_order = cudecompRankOrder_t(below(shared, 3));
        made.transpose_comm_backend = cudecompTransposeCommBackend_t(1 + below(shared, 8));
        made.halo_comm_backend = cudecompHaloCommBackend_t(1 + below(shared, 5));
        return made;
    }

    Side any_side() { return {widths(shared, 4), widths(own, 3)}; }
    cudecompDataType_t any_type() { return cudecompDataType_t(-1 - below(shared, 4)); }

    void for_random_cases(const std::function<void(cudecompGridDesc_t)> &check)
    {
        const char *cases = std::getenv("TEST_CASES");

        own.seed(rank + 1);
        for (int i = 0, count = cases ? std::atoi(cases) : 30; i < count; i++) {
            SCOPED_TRACE("case " + std::to_string(i));
            if (i == count / 2) {
                const Setting literal("PENNA_CUDECOMP_LITERAL_NAMES", "yes");

                reopen();
            }
            cudecompGridDesc_t grid = describe(any_config());

            check(grid);
            OK(cudecompGridDescDestroy(handle, grid));
        }
    }

    /** The plans that @p action makes. */
    static int plans_of(const std::function<void()> &action)
    {
        const int before = spies.plans_made;

        action();
        return spies.plans_made - before;
    }

    std::mt19937 shared; /* the same on all ranks */
    std::mt19937 own;
};

TEST_F(Exchange, RandomTransposes)
{
    for_random_cases([&](cudecompGridDesc_t grid) {
        const bool has_work = below(shared, 2) == 0;
        int64_t elements = 0;
        void *work = nullptr;

        OK(cudecompGetTransposeWorkspaceSize(handle, grid, &elements));
        if (has_work) {
            OK(cudecompMalloc(handle, grid, &work, 16 * size_t(elements)));
        }
        for (int step = 0; step < 4; step++)
            expect_right(grid,
                         Transpose{step, any_type(), any_side(), any_side(), below(shared, 3) == 0, work});
        OK(cudecompFree(handle, grid, work));
    });
}

TEST_F(Exchange, RandomHalos)
{
    for_random_cases([&](cudecompGridDesc_t grid) {
        const Triple periods = widths(shared, 3);
        Update call = {
            below(shared, 3), 0, any_type(), any_side(), {periods[0] > 0, periods[1] > 0, periods[2] > 0}};

        for (call.dim = 0; call.dim < 3; call.dim++)
            expect_right(grid, call);
    });
}

TEST_F(Exchange, ThreeCallsFillTheCorners)
{
    const Side side = {{2, 1, 3}, {1, 0, rank % 2}};
    const std::array<bool, 3> periods = {true, true, true};
    const auto wrapped = [](const Cell &c) {
        return c.padding ? 0 : label_of({(c.index[0] + 7) % 7, (c.index[1] + 9) % 9, (c.index[2] + 8) % 8});
    };
    cudecompGridDesc_t grid = describe();

    for (int axis = 0; axis < 3; axis++) {
        const Pencil info = pencil(grid, axis, side);
        const Array array(
            labelled(info, CUDECOMP_FLOAT, [&](const Cell &c) { return is_interior(c) ? wrapped(c) : 0; }));

        for (int dim = 0; dim < 3; dim++)
            OK(updates[axis](handle, grid, array.data(), array.data(), CUDECOMP_FLOAT, side.halo.data(),
                             periods.data(), (dim + axis) % 3, side.padding.data(), nullptr));
        EXPECT_TRUE(array.read() == labelled(info, CUDECOMP_FLOAT, wrapped));
    }
}

TEST_F(Exchange, NoHaloSucceedsAtOnce)
{
    cudecompGridDesc_t grid = describe();

    spies.reductions = 0;
    for (const auto update : updates)
        OK(update(handle, grid, nullptr, nullptr, CUDECOMP_DOUBLE, none.data(), nullptr, 1, nullptr,
                  nullptr));
    EXPECT_EQ(spies.reductions + spies.plans_made, 0);
}

TEST_F(Exchange, EmptyPencilsNeedNoArrayAndStillGetAWorkspace)
{
    cudecompGridDesc_t grid = describe(config({1, 1, 1}, squarest()));
    const Triple halo = {1, 0, 0};
    int64_t elements = 0;

    EXPECT_EQ(pencil(grid, 0).size, rank == 0 ? 1 : 0);
    for (int step = 0; step < 4; step++)
        expect_right(grid, Transpose{step, CUDECOMP_FLOAT, {}, {}, step % 2 == 0});
    expect_right(grid, Update{0, 0, CUDECOMP_FLOAT, {halo}});
    OK(cudecompGetHaloWorkspaceSize(handle, grid, 0, halo.data(), &elements));
    EXPECT_GT(elements, 0);
}

/* NCCL serves only GPU memory, and whether it runs there depends on the machine. */
TEST_F(Exchange, EachLiteralNameHasItsBackendOrTheNearest)
{
    const Setting literal("PENNA_CUDECOMP_LITERAL_NAMES", "yes");
    const std::string nccl = the_machine().is_gpu ? "" : "pgas";
    const std::vector<std::string> of_transposes = {"mpi-p2p", "mpi-pipelined", "mpi-alltoall", nccl,
                                                    nccl,      "pgas",          "pgas",         "pgas"};
    const std::vector<std::string> of_halos = {"mpi-p2p", "mpi-p2p", nccl, "pgas", "pgas"};

    reopen();
    for (int i = 0; i < 8; i++) {
        cudecompGridDesc_t grid = describe(1 + i, 1 + i % 5);
        Config known;

        expect_right(grid, Transpose{});
        EXPECT_TRUE(of_transposes[i].empty() || spies.backend == of_transposes[i]) << spies.backend;
        expect_right(grid, Update{});
        EXPECT_TRUE(of_halos[i % 5].empty() || spies.backend == of_halos[i % 5]) << spies.backend;
        OK(cudecompGetGridDescConfig(handle, grid, &known));
        EXPECT_EQ((Grid{known.transpose_comm_backend, known.halo_comm_backend}), (Grid{1 + i, 1 + i % 5}));
    }
}

TEST_F(Exchange, AmongMappedRanksEveryNameIsPgas)
{
    for (int i = 0; i < 8; i++) {
        cudecompGridDesc_t grid = describe(1 + i, 1 + i % 5);

        expect_right(grid, Transpose{i % 4});
        EXPECT_EQ(spies.backend, "pgas");
        expect_right(grid, Update{0, i % 3});
        EXPECT_EQ(spies.backend, "pgas");
    }
}

TEST_F(Exchange, BetweenNodesTheNameHolds)
{
    if (ranks < 4)
        GTEST_SKIP() << "it needs 4 ranks";
    const Setting nodes("PENNA_NODE_SIZE", std::to_string(ranks / 2).c_str());

    reopen();
    for (const bool row_major : {true, false}) {
        Config made = config({7, 9, 8}, row_major ? Grid{2, ranks / 2} : Grid{ranks / 2, 2});

        made.rank_order = row_major ? CUDECOMP_RANK_ORDER_ROW_MAJOR : CUDECOMP_RANK_ORDER_COL_MAJOR;
        made.transpose_comm_backend = CUDECOMP_TRANSPOSE_COMM_MPI_A2A;
        cudecompGridDesc_t grid = describe(made);
        for (int step = 0; step < 4; step++) {
            expect_right(grid, Transpose{step});
            EXPECT_EQ(spies.backend, (step == 1 || step == 2) == row_major ? "pgas" : "mpi-alltoall");
        }
        for (int dim = 0; dim < 3; dim++) {
            expect_right(grid, Update{0, dim});
            EXPECT_EQ(spies.backend, dim == (row_major ? 1 : 2) ? "mpi-p2p" : "pgas");
        }
    }
}

TEST_F(Exchange, TheNameHoldsWhereTheHeapHasNoRoom)
{
    const Setting limit("PENNA_HEAP_LIMIT", "128k");

    if (ranks == 1)
        GTEST_SKIP() << "it needs peers";
    reopen();
    expect_right(describe(config({48, 48, 48}, {1, ranks})), Transpose{1});
    EXPECT_EQ(spies.backend, "mpi-p2p");

    Config tuned = config({48, 48, 48}, {0, 0});
    auto tuning = options();
    cudecompGridDesc_t grid = nullptr;
    tuning.n_trials = 1;
    OK(cudecompGridDescCreate(handle, &grid, &tuned, &tuning));
    expect_right(grid, Transpose{1});
}

TEST_F(Exchange, ATrustedRepeatMakesNoReduction)
{
    const Setting trusts("PENNA_CUDECOMP_TRUST_REPEATS", "yes");

    reopen();
    for (const bool has_empty : {false, ranks > 1}) {
        cudecompGridDesc_t grid = describe(config({7, has_empty ? 1 : 9, 8}, squarest()));

        for (int turn = 0; turn < 2; turn++) {
            spies.reductions = 0;
            for (const bool in_place : {false, true})
                expect_right(grid, Transpose{1, CUDECOMP_DOUBLE, {none, {rank, 0, 0}}, {}, in_place});
            expect_right(grid, Update{0, 2});
        }
        EXPECT_EQ(spies.reductions, has_empty ? 3 : 0);
    }
}

TEST_F(Exchange, NvshmemWorksBetweenNodesThatPgasCannotReach)
{
    const Setting nodes("PENNA_NODE_SIZE", "1");
    const Setting transport("PENNA_TRANSPORT", "none");

    reopen();
    cudecompGridDesc_t grid = describe();
    expect_right(grid, Transpose{});
    EXPECT_EQ(spies.backend == "pgas", ranks == 1);
    expect_right(grid, Update{});
    EXPECT_EQ(spies.backend == "pgas", ranks == 1);
}

TEST_F(Exchange, ARepeatedCallMakesOneReductionAndNoPlan)
{
    cudecompGridDesc_t grid = describe();
    const auto step = [&] {
        for (int i = 0; i < 4; i++)
            expect_right(grid, Transpose{i, CUDECOMP_DOUBLE, {none, {rank, 0, 0}}});
        for (int dim = 0; dim < 3; dim++)
            expect_right(grid, Update{0, dim});
    };

    EXPECT_EQ(plans_of(step), 7);
    spies.reductions = 0;
    EXPECT_EQ(plans_of(step), 0);
    EXPECT_EQ(spies.reductions, 7);
    OK(cudecompGridDescDestroy(handle, grid));
    EXPECT_EQ(spies.plans_destroyed, 7);
}

TEST_F(Exchange, WhatOnlyOneRankChangesIsPlannedByAll)
{
    cudecompGridDesc_t grid = describe();
    const auto each_in_turn = [&] {
        for (int odd = 0; odd <= ranks; odd++) {
            const Triple padding = {rank == odd ? 2 : 0, 0, 0};

            expect_right(grid, Transpose{0, CUDECOMP_DOUBLE, {}, {none, padding}});
            expect_right(grid, Transpose{1, CUDECOMP_DOUBLE, {}, {}, rank == odd});
            expect_right(grid, Update{0, 1, CUDECOMP_DOUBLE, {{1, 1, 1}, padding}});
        }
    };

    EXPECT_EQ(plans_of(each_in_turn), 3 * (ranks + 1));
    EXPECT_EQ(plans_of(each_in_turn), 0);
}

TEST_F(Exchange, AFullCacheGivesUpThePlanUnusedTheLongest)
{
    cudecompGridDesc_t grid = describe(config({2, 2, 2}, squarest()));
    const auto plans_for = [&](int number) {
        const Triple padding = {number % 8, number / 8 % 8, number / 64};

        return plans_of([&] {
            expect_right(grid, Transpose{0, CUDECOMP_FLOAT, {none, rank == 0 ? padding : none}});
        });
    };

    if (ranks > 4)
        GTEST_SKIP() << "it is slow on more than 4 ranks";
    for (int number = 0; number < 256; number++)
        EXPECT_EQ(plans_for(number), 1);
    EXPECT_EQ(plans_for(0) + plans_for(255) + spies.plans_destroyed, 0);
    EXPECT_EQ(plans_for(256), 1);
    EXPECT_EQ(spies.plans_destroyed, 1);
    EXPECT_EQ(plans_for(0) + plans_for(2), 0);
    EXPECT_EQ(plans_for(1), 1);
}

TEST_F(Exchange, DescriptorsKeepTheirOwnPlans)
{
    cudecompGridDesc_t first = describe();
    cudecompGridDesc_t second = describe(config({5, 4, 6}, squarest()));

    expect_right(first, Transpose{});
    expect_right(second, Transpose{});
    OK(cudecompGridDescDestroy(handle, first));
    EXPECT_EQ(plans_of([&] { expect_right(second, Transpose{}); }), 0);
    expect_right(describe(config({6, 6, 3}, squarest())), Transpose{});
}

TEST_F(Exchange, BuffersAreOnTheHeapOnlyWithAnNvshmemBackend)
{
    for (int i = 0; i < 40; i++) {
        const int transpose = 1 + i % 8;
        const int halo = 1 + i % 5;
        void *buffer = nullptr;

        spies.heap_arrays = 0;
        OK(cudecompMalloc(handle, describe(transpose, halo), &buffer, 100)); /* and is never freed */
        EXPECT_EQ(spies.heap_arrays == 1,
                  transpose >= CUDECOMP_TRANSPOSE_COMM_NVSHMEM || halo >= CUDECOMP_HALO_COMM_NVSHMEM);
        EXPECT_TRUE(buffer && uintptr_t(buffer) % 256 == 0);
    }
}

TEST_F(Exchange, ABufferOutlivesItsDescriptorAndIsFreedThroughAnother)
{
    for (const bool on_heap : {true, false}) {
        cudecompGridDesc_t first = on_heap ? describe() : describe(1, 1);
        cudecompGridDesc_t second = on_heap ? describe(1, 1) : describe();
        const Words words(2000 + 300 * rank, rank);
        void *buffer = nullptr;

        OK(cudecompMalloc(handle, first, &buffer, 4 * words.size()));
        const Array array(words, buffer);
        OK(cudecompGridDescDestroy(handle, first));
        EXPECT_TRUE(array.read() == words);
        expect_right(second, Transpose{0, CUDECOMP_DOUBLE, {}, {none, none, buffer}});
        if (rank == 0) {
            OK(cudecompFree(handle, second, nullptr));
        }
        OK(cudecompFree(handle, second, buffer));
    }
}

TEST_F(Exchange, PeersStoreStraightIntoABufferOnTheHeap)
{
    cudecompGridDesc_t grid = describe();
    penna_plan_info info = {sizeof info};
    void *buffer = nullptr;

    OK(cudecompMalloc(handle, grid, &buffer, 8 * pencil(grid, 1).size));
    expect_right(grid, Transpose{0, CUDECOMP_DOUBLE, {}, {none, none, buffer}});
    EXPECT_EQ(penna_plan_query(spies.plan, &info), PENNA_OK);
    EXPECT_EQ(info.route, PENNA_ROUTE_DIRECT);
}

} // namespace
