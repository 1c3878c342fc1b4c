/* A rank is killed or stopped while all are exchanging. MPI cannot end after that, so the test ends the
 * process itself, and rank-failure.sh counts the survivors that passed. */
#include "tests/support/mixed_workload.h"
#include "tests/support/resource_use.h"

#include <csignal>
#include <ctime>
#include <unistd.h>

namespace
{

class RankFailure : public Fixture
{
protected:
    static void raise_soon(int signal)
    {
        const itimerspec soon = {{}, {0, 300'000'000}};
        sigevent event = {};
        timer_t timer = {};

        event.sigev_notify = SIGEV_SIGNAL;
        event.sigev_signo = signal;
        ASSERT_EQ(timer_create(CLOCK_MONOTONIC, &event, &timer), 0);
        ASSERT_EQ(timer_settime(timer, 0, &soon, nullptr), 0);
    }

    /** Whatever ends without an error must be right. Returns the seconds that the last exchange took. */
    double exchange_until_failure(const MixedWorkload &workload) const
    {
        for (int turn = 0;; turn++) {
            const double began = MPI_Wtime();
            const penna_status status = workload.run(turn, 0);
            const int wrong = workload.count_wrong(turn, 1);

            if (status != PENNA_OK || penna_context_status(context) != PENNA_OK)
                return MPI_Wtime() - began;
            EXPECT_EQ(wrong, 0) << "turn " << turn;
        }
    }

    void survive(int victim, int signal)
    {
        const double deadline = context->platform.group.timeout;
        const std::string blame = is_a("nccl")           ? "NCCL"
                                  : is_a("mpi-alltoall") ? "some rank"
                                                         : "rank " + std::to_string(victim);
        const MixedWorkload workload(*this, {GetParam().backend});

        OK(workload.run(0, 0));
        OK(penna_context_synchronize(context, streams[0]));
        if (rank == victim)
            raise_soon(signal);
        EXPECT_LT(exchange_until_failure(workload), 2 * deadline);
        EXPECT_NE(penna_context_status(context), PENNA_OK);
        EXPECT_NE(std::string(penna_error_message()).find(blame), std::string::npos) << penna_error_message();
    }

    void work_alone()
    {
        reopen(sized<penna_context_options>(), MPI_COMM_SELF);

        const MixedWorkload workload(*this, {GetParam().backend});
        for (int turn = 0; turn < 20; turn++)
            OK(workload.run(turn, turn));
        EXPECT_EQ(workload.count_wrong(0, 20), 0);
    }
};

TEST_P(RankFailure, EverySurvivorNamesItAndGoesOnAlone)
{
    const char *failure = std::getenv("TEST_RANK_FAILURE");

    if (failure == nullptr || ranks == 1)
        GTEST_SKIP() << "rank-failure.sh runs it";
    const bool stops = std::string(failure) == "stop";
    const int victim = ranks - 1;
    const int own_rank = rank;
    int victims_process = getpid();

    MPI_Bcast(&victims_process, 1, MPI_INT, victim, MPI_COMM_WORLD);
    OK(penna_context_destroy(std::exchange(context, nullptr)));
    const int64_t descriptors = open_descriptors();
    reopen();

    EXPECT_NO_THROW(survive(victim, stops ? SIGSTOP : SIGKILL));
    EXPECT_NE(penna_context_destroy(std::exchange(context, nullptr)), PENNA_OK);
    EXPECT_TRUE(is_a("nccl") || open_descriptors() <= descriptors); // NCCL keeps some for the process
    EXPECT_TRUE(is_a("mpi") || heap_mappings() == 0);               // MPI may still use the arrays
    EXPECT_NO_THROW(work_alone());

    if (stops && own_rank == 0)
        kill(victims_process, SIGKILL);
    std::printf("rank %d %s\n", own_rank, HasFailure() ? "failed" : "survived");
    std::fflush(nullptr);
    _exit(0);
}

ON_EVERY_BACKEND(RankFailure);

} // namespace
