/* A rank that never comes: the others give up at the deadline, and say who it was. */
#include "tests/support/shapes.h"
#include "tests/support/spy.h"

#include <cstring>

namespace
{

class Failure : public Fixture
{
};

class SetUpFailure : public Fixture
{
};

TEST_P(Failure, ASilentRankIsNamedAndNothingIsStored)
{
    if (ranks == 1)
        GTEST_SKIP() << "one rank waits for nobody";
    if (is_a("nccl"))
        GTEST_SKIP() << "NCCL names no rank: see Nccl.ASilentRank";
    const bool names = !is_a("mpi-alltoall");

    penna_grid *made = grid({12, 12, 12}, {1, ranks});
    const penna_layout *from = pencil(made, PENNA_Y);
    const penna_layout *to = pencil(made, PENNA_Z);
    penna_plan *plan = transpose(from, to, PENNA_F64);
    const size_t bytes = 8 * size_t(info_of(to).count);
    const Array in(*this, Kind::heap, bytes);
    const Array out(*this, Kind::heap, bytes);
    void *const arrays[] = {in.data(), out.data()};
    const std::string words = names ? "rank 1 was silent for 0.3 s" : "within 0.3 s";

    in.write(numbered(info_of(from), 8, 1));
    MPI_Barrier(MPI_COMM_WORLD);
    pgas_team_set_timeout(&context->platform.team, 0.3);
    if (rank != 1) {
        const penna_status status = penna_transpose(plan, 1, &arrays[0], &arrays[1], streams[0]);

        EXPECT_EQ(status, only_enqueues() && status == PENNA_OK ? PENNA_OK : PENNA_TIMED_OUT);
        OK(space->wait_for_device());
        EXPECT_FAILS(penna_context_status(context), PENNA_TIMED_OUT, words);
        EXPECT_FAILS(penna_transpose(plan, 1, &arrays[0], &arrays[1], streams[0]), PENNA_TIMED_OUT, words);
    }
    pgas_team_set_timeout(&context->platform.team, 60);
    MPI_Barrier(MPI_COMM_WORLD);
    EXPECT_ALL_FAIL(penna_context_synchronize(context, streams[0]), PENNA_TIMED_OUT,
                    names ? "rank 1 was silent" : "did not join");
    EXPECT_TRUE(!is_pgas() || same_bytes(out.read(), Bytes(bytes, poison)));
}

/* The first rank gives up and goes, while MPI still has a send from its array. */
TEST_P(Failure, ALateRankNeverReadsMemoryThatHasGone)
{
    if (ranks != 2 || on_gpu() || !is_a("mpi-p2p"))
        GTEST_SKIP() << "it needs 2 ranks, and a backend that sends from the array itself";
    penna_grid *made = grid({64, 64, 64}, {1, ranks});
    const penna_layout *from = pencil(made, PENNA_Z);
    const penna_layout *to = pencil(made, PENNA_Y);
    penna_plan *plan = transpose(from, to, PENNA_F64);
    const Bytes cells = numbered(info_of(from), 8, 1);
    std::array<void *, 2> arrays{};

    for (void *&array : arrays)
        OK(penna_alloc(context, cells.size(), &array));
    std::memcpy(arrays[0], cells.data(), cells.size());
    pgas_team_set_timeout(&context->platform.team, 0.2);
    if (rank == 0) {
        EXPECT_EQ(penna_transpose(plan, 1, arrays.data(), &arrays[1], nullptr), PENNA_TIMED_OUT);
        EXPECT_EQ(penna_context_destroy(std::exchange(context, nullptr)), PENNA_TIMED_OUT);
        EXPECT_EQ(std::memcmp(arrays[0], cells.data(), cells.size()), 0);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    penna_context_destroy(std::exchange(context, nullptr));
}

TEST_P(SetUpFailure, ASetUpCallHasADeadlineToo)
{
    if (ranks == 1)
        GTEST_SKIP() << "one rank waits for nobody";
    auto options = sized<penna_context_options>();
    penna_context *hasty = nullptr;
    void *array = nullptr;

    options.memory = GetParam().memory;
    options.timeout = 0.3;
    OK(penna_context_create(MPI_COMM_WORLD, &options, &hasty));
    if (rank != 0) {
        EXPECT_FAILS(penna_alloc(hasty, 8, &array), PENNA_TIMED_OUT,
                     "did not join a collective call within 0.3 s");
    }
    MPI_Barrier(MPI_COMM_WORLD);
    EXPECT_EQ(penna_context_destroy(hasty), PENNA_TIMED_OUT);
}

/* The others complete the call's first agreement for it, but are gone by the time that it would split. */
TEST_P(SetUpFailure, ARankThatComesAfterTheOthersHaveLeftWaitsNoLonger)
{
    if (ranks == 1)
        GTEST_SKIP() << "one rank waits for nobody";
    auto options = sized<penna_grid_options>();
    penna_grid *made = nullptr;

    std::fill_n(options.dims, 3, 12);
    pgas_team_set_timeout(&context->platform.team, 0.1);
    if (rank == 0)
        MPI_Barrier(MPI_COMM_WORLD);
    EXPECT_EQ(penna_grid_create(context, &options, &made), PENNA_TIMED_OUT);
    if (rank != 0)
        MPI_Barrier(MPI_COMM_WORLD);
    EXPECT_EQ(penna_context_destroy(std::exchange(context, nullptr)), PENNA_TIMED_OUT);
}

/** Set-up calls that take in each kind of collective. Stops at the first failure. */
penna_status set_up_much(penna_context *context, int rank, int ranks, void *ordinary)
{
    auto grid_options = sized<penna_grid_options>();
    auto padded = sized<penna_layout_options>();
    auto plan_options = sized<penna_plan_options>();
    const Index start = {0, 0, 4 * int64_t(rank)};
    const Index extent = {12, 12, 4};
    penna_grid *grid = nullptr;
    std::array<penna_layout *, 2> layouts{};
    penna_plan *plan = nullptr;
    void *array = nullptr;

    std::copy_n(Index{12, 12, 4 * int64_t(ranks)}.begin(), 3, grid_options.dims);
    padded.padding[0] = rank;
    plan_options.backend = "mpi-alltoall";
    const std::function<penna_status()> calls[] = {
        [&] { return penna_alloc(context, size_t(context->platform.team.heap.size) + 1, &array); },
        [&] { return penna_register(context, ordinary, 8); },
        [&] { return penna_grid_create(context, &grid_options, &grid); },
        [&] { return penna_layout_pencil(grid, PENNA_Z, &padded, layouts.data()); },
        [&] {
            return penna_layout_brick(context, grid_options.dims, start.data(), extent.data(), nullptr,
                                      &layouts[1]);
        },
        [&] { return penna_plan_transpose(layouts[0], layouts[1], PENNA_F32, &plan_options, &plan); },
        [&] { return penna_context_synchronize(context, nullptr); },
    };
    for (const auto &call : calls)
        if (const penna_status status = call(); status != PENNA_OK)
            return status;
    return PENNA_OK;
}

TEST_P(SetUpFailure, ARankMayDieAtAnyCollective)
{
    if (ranks != 2 && ranks != 3)
        GTEST_SKIP() << "it needs a peer, and takes long on more than three ranks";
    if (context->platform.team.node.local_size != ranks)
        GTEST_SKIP() << "it needs one node, so that all ranks join the same collectives";
    int joined = 0;
    int fatal = 0;
    void *ordinary = nullptr;
    Spy spy;

    OK(space->allocate(PGAS_IN_SPACE, 8, &ordinary));
    spy.on_collective = [&] {
        if (++joined != fatal)
            return true;
        pgas_team_set_timeout(&context->platform.team, 0.01);
        if (rank != fatal % ranks)
            return true;
        context->platform.group.abandoned = true; // so it joins no other
        pgas_group_fail(&context->platform.group, PGAS_UNKNOWN_RANK);
        return false;
    };
    OK(set_up_much(context, rank, ranks, ordinary));

    const int all = joined;
    EXPECT_GT(all, 20);
    for (int last = 1; last <= all; last++) {
        fatal = 0;
        reopen();
        joined = 0;
        fatal = last;
        EXPECT_NE(set_up_much(context, rank, ranks, ordinary), PENNA_OK) << "at " << last;
        EXPECT_EQ(penna_context_destroy(std::exchange(context, nullptr)), PENNA_TIMED_OUT);
    }
    space->release(PGAS_IN_SPACE, ordinary);
}

LABEL_SUITE(Failure, "internode");
ON_EVERY_BACKEND(Failure);
IN_EVERY_MEMORY(SetUpFailure);

} // namespace
