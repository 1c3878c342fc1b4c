/* Transposes of every layout and kind of array. */
#include "tests/decomp/plan/transpose_fixture.h"

#include <sys/mman.h>

namespace
{

LABELLED_TEST_P(Transpose, RandomLayouts, "random")
{
    check_random_cases(0, case_count(on_gpu() ? 40 : 120), 40);
}

LABELLED_TEST_P(Transpose, RandomLayoutsThroughASmallRing, "random", "small-ring")
{
    const Setting ring("PENNA_RING_SIZE", "6k");

    reopen();
    check_random_cases(1000, case_count(on_gpu() ? 20 : 60), 30);
}

TEST_P(Transpose, EveryPairOfPencilsInEveryPairOfOrders)
{
    penna_grid *made = grid({7, 11, 13}, squarest());
    std::vector<const penna_layout *> layouts;
    std::array<int, 3> order = {0, 1, 2};

    do {
        auto options = sized<penna_layout_options>();

        std::copy(order.begin(), order.end(), options.order);
        for (int axis = 0; axis < 3; axis++)
            layouts.push_back(pencil(made, axis, options));
    } while (std::next_permutation(order.begin(), order.end()));
    for (int pair = 0; pair < case_count(36); pair++) {
        const penna_layout *from = layouts[pair % 6 * 3 + pair % 9 % 3];
        const penna_layout *to = layouts[pair / 6 % 6 * 3 + pair % 9 / 3];

        check(transpose(from, to, PENNA_F64), from, to, 8, {});
    }
}

LABELLED_TEST_P(Transpose, ArraysLargerThanTheCache, "large")
{
    if (ranks > 2 && !is_pgas() && !on_gpu())
        GTEST_SKIP() << "the backends that pack copy as they do on two ranks";
    penna_grid *made = grid({130, 129, 64 * ranks}, squarest());
    auto turned = sized<penna_layout_options>();

    turned.order[0] = PENNA_Z;
    turned.order[2] = PENNA_Y;
    const penna_layout *from = pencil(made, PENNA_Y);
    for (const penna_layout *to : {pencil(made, PENNA_Z), pencil(made, PENNA_Z, turned)}) {
        check(transpose(from, to, PENNA_F64), from, to, 8, {});
        check(transpose(from, to, PENNA_F64), from, to, 8, {1, false, false, Kind::plain});
    }
    const penna_layout *to = pencil(made, PENNA_X, turned);
    check(transpose(from, to, PENNA_F64, plan_options(1, true)), from, to, 8, {1, true});
}

TEST_P(Transpose, RanksThatOwnNothingPassNoArrays)
{
    penna_grid *made = grid({8, 8, 1}, {1, ranks});
    const penna_layout *x = pencil(made, PENNA_X);
    const penna_layout *y = pencil(made, PENNA_Y);
    const Array in(*this, Kind::plain, size_t(info_of(x).count) * 4);
    const Array out(*this, Kind::plain, size_t(info_of(y).count) * 4);
    void *const arrays[] = {in.data(), out.data()};

    in.write(numbered(info_of(x), 4, 1));
    OK(penna_transpose(transpose(x, y, PENNA_I32), 1, rank == 0 ? &arrays[0] : nullptr,
                       rank == 0 ? &arrays[1] : nullptr, nullptr));
    EXPECT_TRUE(same_bytes(out.read(), numbered(info_of(y), 4, 1)));
}

TEST_P(Transpose, RanksMayOwnNothingOnOneSideOrOnBoth)
{
    for (const auto &[dims, parts] : grids_with_idle_ranks(*this))
        check_cycle(grid(dims, parts));
}

LABELLED_TEST_P(Transpose, NoRemainderIsDroppedOnAnyGrid, "5-ranks")
{
    for (int rows = 1; rows <= ranks; rows++) {
        if (ranks % rows != 0)
            continue;
        penna_grid *made = grid({7, 11, 13}, {rows, ranks / rows});

        for (int axis = 0; axis < 3; axis++) {
            std::vector<int> owners(1001);

            for_each_cell(info_of(pencil(made, axis)),
                          [&](Index cell, size_t) { owners.at(cell[0] + 7 * (cell[1] + 11 * cell[2]))++; });
            MPI_Allreduce(MPI_IN_PLACE, owners.data(), 1001, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
            EXPECT_EQ(std::count(owners.begin(), owners.end(), 1), 1001) << rows << " rows, axis " << axis;
        }
        check_cycle(made);
    }
}

TEST_P(Transpose, InPlaceWithUnlikeHalos)
{
    penna_grid *made = grid({10, 9, 7}, squarest());
    const penna_layout *from =
        pencil(made, PENNA_Y, {sizeof(penna_layout_options), {}, 0, {1, 1, 1}, {1, 1, 1}, {}});
    const penna_layout *to =
        pencil(made, PENNA_Z, {sizeof(penna_layout_options), {}, 0, {0, 2, 0}, {0, 2, 0}, {2, 0, 0}});

    check(transpose(from, to, PENNA_F64, plan_options(2, true)), from, to, 8, {2, true});
}

TEST_P(Transpose, TheMostFields)
{
    penna_grid *made = grid({5, 6, 7}, squarest());
    const penna_layout *from = pencil(made, PENNA_Z);
    const penna_layout *to = pencil(made, PENNA_X);

    check(transpose(from, to, PENNA_F32, plan_options(PENNA_MAX_FIELDS)), from, to, 4, {PENNA_MAX_FIELDS});
}

TEST_P(Transpose, EachRankMayBringItsOwnKindOfArray)
{
    const Setting ring("PENNA_RING_SIZE", "8k");

    reopen();
    penna_grid *made = grid({30, 31, 32}, squarest());
    const penna_layout *from = pencil(made, PENNA_X);
    const penna_layout *to = pencil(made, PENNA_Z);
    const size_t bytes = 8 * size_t(std::max(info_of(from).count, info_of(to).count));
    const Array in(*this, Kind::heap, bytes);
    const Array heap(*this, Kind::heap, bytes);
    const Array plain(*this, Kind::plain, bytes);

    for (const bool in_place : {false, true}) {
        penna_plan *plan = transpose(from, to, PENNA_F64, plan_options(1, in_place));

        for (int turn = 0; turn < 6; turn++) {
            const Array &out = *std::array{&heap, &plain, &in}[(rank + turn) % (in_place ? 3 : 2)];
            void *const arrays[] = {in.data(), out.data()};

            in.write(numbered(info_of(from), 8, turn));
            OK(penna_transpose(plan, 1, &arrays[0], &arrays[1], streams[0]));
            EXPECT_TRUE(interior_is_numbered(out.read(), info_of(to), 8, turn));
        }
    }
}

TEST_P(Transpose, ThePlanSaysWhichWayItWent)
{
    if (crosses_network())
        GTEST_SKIP() << "what goes between nodes is always staged";
    penna_grid *made = grid({48, 48, 48}, {1, ranks});
    const penna_layout *from = pencil(made, PENNA_Y);
    const penna_layout *to = pencil(made, PENNA_Z);
    const int64_t pencil_bytes = info_of(to).count * 16;
    penna_plan *plan = transpose(from, to, PENNA_C128, plan_options(1, true));
    const int staged = ranks > 1 ? PENNA_ROUTE_STAGED : PENNA_ROUTE_DIRECT;
    const std::vector<std::pair<Way, int>> ways = {
        {{1, false, false, Kind::heap}, PENNA_ROUTE_DIRECT},
        {{1, false, false, Kind::registered}, on_gpu() ? PENNA_ROUTE_DIRECT : staged},
        {{1, false, false, Kind::plain}, staged},
        {{1, true, false, Kind::heap}, staged},
    };

    EXPECT_EQ(info_of(plan).route, PENNA_ROUTE_NONE);
    EXPECT_EQ(info_of(plan).backend, GetParam().backend);
    EXPECT_EQ(info_of(plan).peers, ranks - 1);
    EXPECT_EQ(info_of(plan).sent_bytes, pencil_bytes / ranks * (ranks - 1));
    EXPECT_EQ(info_of(plan).workspace_bytes, is_pgas() && ranks > 1 ? pencil_bytes : 0);
    for (const auto &[way, route] : ways) {
        check(plan, from, to, 16, way);
        EXPECT_EQ(info_of(plan).route,
                  is_pgas() || (way.in_place && ranks == 1) ? route : PENNA_ROUTE_MESSAGES);
    }
}

TEST_P(Transpose, InPlaceOneThatChangesNothingTouchesNothing)
{
    auto options = sized<penna_layout_options>();

    options.halo_low[1] = 2;
    options.padding[0] = rank;
    penna_grid *made = grid({9, 7, 5}, {1, ranks});
    const penna_layout *from = pencil(made, PENNA_X, options);
    const penna_layout *to = pencil(made, PENNA_Y, options);
    penna_plan *plan = transpose(from, to, PENNA_F64, plan_options(2, true));
    const size_t bytes = size_t(info_of(from).count) * 8;

    EXPECT_EQ(info_of(plan).workspace_bytes, 0);
    check(plan, from, to, 8, {2, true, true, Kind::plain});
    EXPECT_EQ(info_of(plan).route, PENNA_ROUTE_DIRECT);
    check(plan, from, to, 8, {2, rank == 0, false, Kind::plain});

    /* Of two fields, one is in place. On the host, it is memory that cannot even be read. */
    const Array stays(*this, Kind::plain, bytes);
    const Array in(*this, Kind::plain, bytes);
    const Array out(*this, Kind::plain, bytes);
    void *sealed = mmap(nullptr, bytes + 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    void *first = on_gpu() ? stays.data() : sealed;
    in.write(numbered(info_of(from), 8, 1));
    OK(penna_transpose(plan, 2, std::array{first, in.data()}.data(), std::array{first, out.data()}.data(),
                       streams[0]));
    EXPECT_TRUE(same_bytes(out.read(), numbered(info_of(to), 8, 1)));
    munmap(sealed, bytes + 1);

    options.padding[0] += rank == 0 ? 1 : 0;
    const penna_layout *wider = pencil(made, PENNA_Y, options);
    check(transpose(from, wider, PENNA_F64, plan_options(1, true)), from, wider, 8, {1, true});
}

TEST_P(Transpose, MessagesCanBeBorrowedWithTheWorkspace)
{
    if (ranks == 1 || is_a("pgas"))
        GTEST_SKIP() << "it needs MPI's or NCCL's messages";
    const bool on_host =
        on_gpu() && is_a("mpi") && mpi_check_device_pointers(&context->platform.settings) != PENNA_OK;
    penna_plan_options options = plan_options(2, true);

    options.borrow_workspace = options.borrow_messages = 1;
    penna_grid *made = grid({17, 13, 11}, {1, ranks});
    const penna_layout *from = pencil(made, PENNA_Y);
    const penna_layout *to = pencil(made, PENNA_Z);
    penna_plan *plan = transpose(from, to, PENNA_F64, options);
    const size_t bytes = size_t(info_of(plan).workspace_bytes);
    const Array workspace(*this, Kind::plain, bytes);
    const Array on_heap(*this, Kind::heap, bytes);

    EXPECT_EQ(info_of(plan).message_bytes > 0, on_host);
    EXPECT_EQ(bytes == 0, on_host);
    if (on_gpu() && is_a("mpi") && !on_host) {
        EXPECT_ALL_FAIL(penna_plan_set_workspace(plan, on_heap.data(), bytes), PENNA_INVALID_ARGUMENT,
                        "MPI may crash");
    }
    OK(penna_plan_set_workspace(plan, workspace.data(), bytes));
    for (const bool in_place : {true, false})
        check(plan, from, to, 8, {2, in_place});
    EXPECT_EQ(workspace.read() == Bytes(bytes, poison), on_host);
}

LABELLED_TEST_P(Transpose, ALargeExchangeThroughHostMemoryIsWarnedOfOnce, "large")
{
    if (!on_gpu() || ranks == 1)
        GTEST_SKIP() << "it needs GPU arrays and peers";
    const bool by_mpi = is_a("mpi") && mpi_check_device_pointers(&context->platform.settings) != PENNA_OK;
    const bool by_proxy = is_pgas() && context->platform.team.windows.must_pin;
    const auto warnings = [&](int64_t length) {
        penna_grid *made = grid({length, length, length}, {1, ranks});

        return warnings_of([&] { transpose(pencil(made, PENNA_Y), pencil(made, PENNA_Z), PENNA_C128); });
    };

    EXPECT_EQ(warnings(12), "");
    const std::string said = warnings(128);
    EXPECT_EQ(said.find("goes through host memory") != std::string::npos, rank == 0 && (by_mpi || by_proxy))
        << said;
    EXPECT_EQ(said.find("PENNA_CUDA_AWARE_MPI") != std::string::npos, rank == 0 && by_mpi) << said;
    EXPECT_EQ(warnings(128), "");
}

TEST_P(Transpose, ABorrowedWorkspaceIsTouchedOnlyToStage)
{
    if (crosses_network())
        GTEST_SKIP() << "what goes between nodes is always staged";
    penna_grid *made = grid({17, 13, 11}, squarest());
    const penna_layout *from = pencil(made, PENNA_X);
    const penna_layout *to = pencil(made, PENNA_Z);
    penna_plan_options options = plan_options(2);

    options.borrow_workspace = 1;
    penna_plan *plan = transpose(from, to, PENNA_F32, options);
    const size_t bytes = info_of(plan).workspace_bytes;
    const Array workspace(*this, Kind::heap, bytes);
    OK(penna_plan_set_workspace(plan, workspace.data(), bytes));
    check(plan, from, to, 4, {2});
    EXPECT_TRUE(same_bytes(workspace.read(), Bytes(bytes, poison)));
    check(plan, from, to, 4, {2, false, false, Kind::plain});
    workspace.read(); // checks the guards
}

LABEL_SUITE(Transpose, "internode");
ON_EVERY_BACKEND(Transpose);

} // namespace
