/* Transposes with peers that are late, in other groups or on other nodes, on the targets that
 * transpose_test.cpp lists. */
#include "tests/decomp/plan/transpose_fixture.h"
#include "tests/support/spy.h"

namespace
{

TEST_P(Transpose, SeveralInFlightFinishInAnyOrder)
{
    penna_grid *made = grid({20, 21, 22}, squarest());
    const penna_layout *from = pencil(made, PENNA_Y);
    const Array in(*this, Kind::plain, 8 * size_t(info_of(from).count));
    std::vector<const penna_layout *> layouts;
    std::vector<penna_plan *> plans;
    std::vector<Array> out;

    for (int i = 0; i < 4; i++) {
        penna_plan_options options = plan_options();

        options.backend = i == 1 ? "mpi-alltoall" : options.backend;
        layouts.push_back(pencil(made, i % 2 == 0 ? PENNA_X : PENNA_Z));
        plans.push_back(transpose(from, layouts[i], PENNA_F64, options));
        out.emplace_back(*this, i == 0 ? Kind::heap : Kind::plain, 8 * size_t(info_of(layouts[i]).count));
    }
    for (int turn = 0; turn < 8; turn++) {
        void *const source = in.data();

        in.write(numbered(info_of(from), 8, turn));
        for (int i = 0; i < 4; i++) {
            delay(4 * turn + i);
            OK(penna_transpose_start(plans[i], 1, &source, &pointers(out)[i], streams[(i + rank) % 2]));
        }
        for (int i = 0; i < 4; i++)
            OK(penna_transpose_finish(plans[(i + rank + turn) % 4], streams[i % 2]));
        for (int i = 0; i < 4; i++)
            EXPECT_TRUE(same_bytes(out[i].read(), numbered(info_of(layouts[i]), 8, turn)));
    }
}

TEST_P(Transpose, StartWaitsForNoPeer)
{
    penna_grid *made = grid({12, 12, 12}, {1, ranks});
    const penna_layout *from = pencil(made, PENNA_Y);
    const penna_layout *to = pencil(made, PENNA_Z);
    penna_plan *plan = transpose(from, to, PENNA_F64);
    const Array in(*this, Kind::heap, 8 * size_t(info_of(from).count));
    const Array out(*this, Kind::heap, 8 * size_t(info_of(to).count));
    void *const arrays[] = {in.data(), out.data()};

    in.write(numbered(info_of(from), 8, 1));
    for (int turn = 0; turn < ranks; turn++) {
        if (turn == rank) {
            OK(penna_transpose_start(plan, 1, &arrays[0], &arrays[1], streams[0]));
            OK(space->wait_for_stream(streams[0]));
        }
        MPI_Barrier(MPI_COMM_WORLD);
    }
    OK(penna_transpose_finish(plan, streams[0]));
    EXPECT_TRUE(same_bytes(out.read(), numbered(info_of(to), 8, 1)));
}

LABELLED_TEST_P(Transpose, BackToBackCallsNeverRace, "back-to-back")
{
    const Setting ring("PENNA_RING_SIZE", "16k");

    reopen();
    penna_grid *made = grid({32, 32, 32}, squarest());
    const std::array<const penna_layout *, 3> pencils = {pencil(made, 0), pencil(made, 1), pencil(made, 2)};
    const std::array<penna_plan *, 3> plans = {
        transpose(pencils[0], pencils[1], PENNA_F32),
        transpose(pencils[1], pencils[2], PENNA_F32, plan_options(1, true)),
        transpose(pencils[2], pencils[0], PENNA_F32)};
    const size_t bytes = 4 * size_t(info_of(pencils[0]).count);
    const int cycles = case_count(200);
    const Array work(*this, Kind::heap, 2 * bytes);
    const Array sources(*this, Kind::plain, bytes * cycles);
    const Array results(*this, Kind::plain, bytes * cycles);
    Bytes all;

    for (int cycle = 0; cycle < cycles; cycle++) {
        const Bytes one = numbered(info_of(pencils[0]), 4, cycle);

        all.insert(all.end(), one.begin(), one.end());
    }
    sources.write(all);
    for (int cycle = 0; cycle < cycles; cycle++) {
        void *const stops[] = {static_cast<char *>(sources.data()) + bytes * cycle, work.data(), work.data(),
                               static_cast<char *>(results.data()) + bytes * cycle};

        for (int leg = 0; leg < 3; leg++) {
            delay(3 * cycle + leg);
            OK(penna_transpose(plans[leg], 1, &stops[leg], &stops[leg + 1],
                               streams[(cycle + leg + rank) % 2]));
        }
    }
    EXPECT_TRUE(same_bytes(results.read(), all));
}

LABELLED_TEST_P(Transpose, GroupsWorkSideBySideWhileAnotherRankStaysOut, "7-ranks")
{
    const bool stays_out = ranks > 2 && rank == 0;
    MPI_Comm half = MPI_COMM_NULL;

    MPI_Comm_split(MPI_COMM_WORLD, stays_out ? MPI_UNDEFINED : rank % 2, -rank, &half);
    if (stays_out) {
        OK(penna_context_destroy(std::exchange(context, nullptr)));
        return;
    }
    const int first_seed = 2000 + 100 * (rank % 2);
    reopen(sized<penna_context_options>(), half);
    MPI_Comm_free(&half);
    check_random_cases(first_seed, case_count(5), 20);
}

TEST_P(Transpose, PeersOnOtherNodesGoByMessages)
{
    if (ranks % 2 != 0 || ranks < 4)
        GTEST_SKIP() << "it needs two nodes of two ranks";
    const Setting nodes("PENNA_NODE_SIZE", "2");
    const Setting transport("PENNA_TRANSPORT", "none");

    reopen();
    penna_grid *made = grid({9, 10, 11}, {ranks / 2, 2});
    const std::array<const penna_layout *, 3> pencils = {pencil(made, 0), pencil(made, 1), pencil(made, 2)};
    penna_plan_options options = plan_options();
    penna_plan *refused = nullptr;

    EXPECT_EQ(context_info().mapped_ranks, 2);
    if (is_a("pgas")) {
        EXPECT_ALL_FAIL(penna_plan_transpose(pencils[0], pencils[1], PENNA_F64, &options, &refused),
                        PENNA_UNSUPPORTED, "it is on another node");
    }
    options.backend = nullptr;
    for (const int leg : {0, 1}) {
        penna_plan *plan = transpose(pencils[leg], pencils[leg + 1], PENNA_F64, options);

        const std::string chosen = info_of(plan).backend;

        EXPECT_TRUE(leg == 0 ? chosen == "mpi-p2p" || (on_gpu() && chosen == "nccl") : chosen == "pgas")
            << chosen;
        check(plan, pencils[leg], pencils[leg + 1], 8, {});
    }
}

TEST_P(Transpose, MpiIsHandedOnlyWhatTheHostCanRead)
{
    if (!on_gpu() || !is_a("mpi") || ranks == 1)
        GTEST_SKIP() << "it needs GPU arrays that go by MPI";
    const Setting unaware("PENNA_CUDA_AWARE_MPI", "no");
    std::array<int, 2> ends{};
    int buffers = 0;

    reopen();
    ASSERT_EQ(pipe(ends.data()), 0);
    Spy spy;
    spy.on_buffer = [&](const void *buffer) {
        char byte = 0;

        buffers++;
        EXPECT_TRUE(buffer == nullptr || (write(ends[1], buffer, 1) == 1 && read(ends[0], &byte, 1) == 1));
    };
    check_cycle(grid({12, 12, 12}, {1, ranks})); // some of whose boxes could be sent as they lie
    EXPECT_GT(buffers, 0);
    close(ends[0]);
    close(ends[1]);
}

/* A row of three lies within a node of four, or across two. */
LABELLED_TEST_P(Transpose, GridsComeAndGoOnNodesThatCutTheirRows, "12-ranks")
{
    struct Work {
        penna_grid *grid;
        std::array<penna_layout *, 2> layouts;
        penna_plan *plan;
    };
    if (ranks != 12 || context_info().mapped_ranks != 4)
        GTEST_SKIP() << "it needs 12 ranks, and PENNA_NODE_SIZE=4";
    if (is_a("pgas") && !(is_pgas() && crosses_network()))
        GTEST_SKIP() << "the backend does not reach other nodes";
    const auto create = [&](Index dims, int from, int to) {
        penna_grid *made = grid(dims, {4, 3});
        const std::array<penna_layout *, 2> layouts = {pencil(made, from), pencil(made, to)};

        return Work{made, layouts, transpose(layouts[0], layouts[1], PENNA_F64, plan_options(1, true))};
    };
    const auto run = [&](const Work &work) {
        check(work.plan, work.layouts[0], work.layouts[1], 8, {1, true});
    };
    const Work a = create({24, 20, 18}, PENNA_Y, PENNA_Z);
    const Work b = create({9, 10, 11}, PENNA_X, PENNA_Y);

    run(a);
    OK(penna_plan_destroy(a.plan));
    for (penna_layout *layout : a.layouts)
        OK(penna_layout_destroy(layout));
    OK(penna_grid_destroy(a.grid));
    const Work c = create({13, 12, 14}, PENNA_Z, PENNA_X);
    const penna_grid_options other = {sizeof other, {8, 8, rank == 7 ? 9 : 8}, {4, 3}};
    penna_grid *refused = nullptr;
    EXPECT_ALL_FAIL(penna_grid_create(context, &other, &refused), PENNA_MISMATCH,
                    "on rank 7: the ranks disagree: dims is (8, 8, 9)");
    run(b);
    run(c);
}

} // namespace
