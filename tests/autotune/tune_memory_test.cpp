/* The memory that tuning predicts, uses and runs out of, on the targets that tune_test.cpp lists. */
#include "tests/support/allocations.h"
#include "tests/support/spy.h"
#include "tests/support/tuning.h"

extern "C" {
#include "decomp/plan/plan.h"
}

namespace
{

TEST_P(Tune, ThePredictedMemoryIsTheMemoryUsed)
{
    add_the_other_kinds();
    moves.in_place = 1;
    for (const auto &[transposes, others] : {std::pair("pgas", "pgas"),
                                             {"pgas", "mpi-p2p"},
                                             {"mpi-alltoall", "pgas"},
                                             {on_gpu() ? "pgas-ce" : "mpi-pipelined", "mpi-pipelined"}}) {
        reopen();
        const auto before = resource_use();

        moves.backend = transposes;
        options.backends = others;
        OK(tune());
        EXPECT_STREQ(choice.backends[0], transposes);
        EXPECT_STREQ(choice.backends[1], others);
        plan_as_chosen();
        EXPECT_EQ(resource_use(), (std::array{before[0] + choice.heap_bytes, choice.workspace_bytes}))
            << chosen();
    }
}

TEST_P(Tune, ThePeakIsTheHungriestCandidates)
{
    const int64_t arrays = 2 * 8 * 48 * 48 * 48 / ranks; // two fields, in place
    const int64_t before = resource_use()[0];
    int64_t peak = 0;
    int64_t hungriest = 0;
    Spy spy;

    spy.on_agreement = [&] { peak = std::max(peak, resource_use()[0] - before + resource_use()[1]); };
    std::fill_n(shape.dims, 3, 48);
    moves.in_place = options.exhaustive = 1;
    OK(tune());
    for (const Candidate &one : told)
        hungriest = std::max(hungriest, arrays + one.heap_bytes + one.workspace_bytes);
    EXPECT_EQ(peak, hungriest);
}

TEST_P(Tune, WhatDoesNotFitIsSkippedWithTheLimitThatWould)
{
    const int64_t own = resource_use()[0];

    keep_one_grid();
    moves.in_place = 1;
    options.backends = "pgas,mpi-p2p";
    limit_heap(own + 1);
    EXPECT_ALL_FAIL(tune(), PENNA_NO_MEMORY, "no candidate can run");
    limit_heap(limit_in(penna_error_message()));
    OK(tune());
    EXPECT_STREQ(choice.backends[0], "mpi-p2p");
    const Candidate skipped = told.of(shape.ranks[0], 0, "pgas");
    EXPECT_EQ(skipped.outcome, PENNA_CANDIDATE_SKIPPED);

    options.backends = "pgas";
    limit_heap(limit_in(skipped.why) - 1);
    EXPECT_ALL_FAIL(tune(), PENNA_NO_MEMORY, "at least " + std::to_string(limit_in(skipped.why)));
    limit_heap(limit_in(skipped.why));
    OK(tune());
    EXPECT_EQ(choice.heap_bytes, skipped.heap_bytes);
}

TEST_P(Tune, WhatCannotFitInMemoryIsRefused)
{
    const auto before = resource_use();

    add_the_other_kinds();
    for (const penna_operation &one : std::vector(operations)) {
        const bool slow_to_refuse = on_gpu() && one.kind == PENNA_OPERATION_FFT; // cuFFT plans it first

        operations = {one};
        for (const int64_t length : {int64_t(1) << 24, int64_t(1) << 40}) {
            if (slow_to_refuse && length == 1 << 24)
                continue;
            shape = {sizeof shape, {length, 256, 128}};
            EXPECT_ALL_FAIL(tune(), PENNA_NO_MEMORY, "no candidate can run");
            EXPECT_EQ(resource_use(), before);
        }
    }
}

TEST_P(Tune, TheWorkspaceThatAPlanHadBorrowedMayBeGone)
{
    penna_grid *made = grid({12, 12, 12}, squarest());
    penna_plan *plan = transpose(pencil(made, PENNA_Y), pencil(made, PENNA_Z), PENNA_F64,
                                 {sizeof moves, "pgas", 1, 1, 1, 0});
    void *workspace = nullptr;

    OK(penna_alloc(context, 1 << 16, &workspace));
    OK(penna_plan_set_workspace(plan, workspace, 1 << 16));
    OK(penna_free(context, workspace));
    OK(penna_plan_tune(plan, PENNA_ARRAYS_HEAP, &options, nullptr));
    EXPECT_EQ(told.count(PENNA_CANDIDATE_FAILED), 0);
}

TEST_P(Tune, AWorkspaceThatAGraphHoldsIsTakenUpAgain)
{
    penna_grid *made = grid({6, 6, 6}, squarest());

    transpose(pencil(made, PENNA_Y), pencil(made, PENNA_Z), PENNA_F64, {sizeof moves, "pgas", 1, 0, 1, 0});
    context->queue.ever_captured = true;
    const auto before = resource_use();
    moves.in_place = 1;
    OK(tune());
    EXPECT_EQ(resource_use(), before);
}

TEST_P(Tune, TheLimitThatItNamesAdmitsTheSolversArrays)
{
    const std::vector<int64_t> x = {24, 0, 0, 0, 0, 0};
    std::vector<int64_t> y(ranks);
    void *array = nullptr;

    y.back() = 18;
    shape = {sizeof shape, {24, 18, 13}, {ranks, 1}, 0, 0, x.data(), y.data()};
    operations[0].to = PENNA_Y;
    limit_heap(resource_use()[0] + 1);
    EXPECT_ALL_FAIL(tune(), PENNA_NO_MEMORY, "at least");
    limit_heap(limit_in(penna_error_message()));
    OK(tune());
    plan_as_chosen();
    for (int i = 0; i < 4; i++)
        OK(penna_alloc(context, 8 * 24 * 18 * 13, &array));
}

TEST_P(Tune, AnyAllocationMayFailOnOneRank)
{
    const auto before = resource_use();
    int failed = 1;

    keep_one_grid();
    options.backends = "pgas,mpi-p2p";
    for (long successes = 0; failed != 0; successes += ranks > 2 ? 5 : 1) {
        if (rank == ranks - 1)
            fail_allocation_after(successes);
        const penna_status status = tune();
        failed = int(allocation_failed());
        MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
        if (status != PENNA_OK) {
            EXPECT_ALL_FAIL(status, PENNA_NO_MEMORY, "out of host memory");
        }
        ASSERT_EQ(resource_use(), before) << successes;
    }
}

} // namespace
