/* The watchdog, with a mock in the place of NCCL. The test's own thread is the solver, which waits for the
 * mock's kernel without calling Penna. */
#include "tests/support/fixture.h"

extern "C" {
#include "decomp/backends/watchdog.h"
}

#include <atomic>
#include <chrono>
#include <thread>

namespace
{

struct MockLibrary : attachment {
    uint64_t counter = 0;
    std::atomic<bool> has_error = false;
    std::atomic<int> checks = 0;
    std::atomic<int> aborts = 0;
};

class Watchdog : public testing::Test
{
protected:
    pgas_group group{};
    MockLibrary library{};

    void start(double timeout)
    {
        group.failure = &group.own_failure;
        group.timeout = timeout;
        library.group = &group;
        library.name = "the mock";
        library.progress = &library.counter;
        library.health = [](attachment *self) {
            auto *mock = static_cast<MockLibrary *>(self);

            mock->checks++;
            return mock->has_error ? PGAS_FAIL(PENNA_SYSTEM_ERROR, "a peer has gone") : PENNA_OK;
        };
        library.abort = [](attachment *self) { static_cast<MockLibrary *>(self)->aborts++; };
        OK(watchdog_start(&library));
    }

    void TearDown() override
    {
        watchdog_stop(&library, false);
        EXPECT_LE(library.aborts, 1);
    }

    void raise_counter(uint64_t by) { __atomic_add_fetch(&library.counter, by, __ATOMIC_RELAXED); }

    static void sleep_for(double seconds)
    {
        std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
    }

    static bool comes_true(const std::function<bool()> &condition)
    {
        for (int turn = 0; turn < 30'000 && !condition(); turn++)
            sleep_for(0.001);
        return condition();
    }

    bool kernel_ends() const
    {
        return comes_true([&] { return library.aborts > 0; });
    }
};

TEST_F(Watchdog, AKernelThatWaitsForADeadRankIsEndedWhereverTheSolverWaits)
{
    start(0.05);
    raise_counter(1);
    ASSERT_TRUE(kernel_ends());
    EXPECT_FAILS(pgas_group_health(&group), PENNA_TIMED_OUT,
                 "did not join the mock's transfer within 0.05 s");
    EXPECT_FAILS(watchdog_enter(&library), PENNA_TIMED_OUT, "did not join");
    EXPECT_TRUE(watchdog_stop(&library, true));
}

TEST_F(Watchdog, TheSolversOwnWorkHasNoDeadline)
{
    start(0.01);
    raise_counter(2);
    sleep_for(0.2);
    EXPECT_FALSE(watchdog_stop(&library, false));
    OK(pgas_group_health(&group));
    EXPECT_EQ(library.checks, 0);
}

/* Every check finds the stream in a new transfer, since the check itself starts one. */
TEST_F(Watchdog, EachTransferHasADeadlineOfItsOwn)
{
    start(0.5);
    library.health = [](attachment *self) {
        auto *mock = static_cast<MockLibrary *>(self);

        __atomic_add_fetch(&mock->counter, 2, __ATOMIC_RELAXED);
        mock->checks++;
        return PENNA_OK;
    };
    raise_counter(1);
    ASSERT_TRUE(comes_true([&] { return library.checks > 40; }));
    EXPECT_FALSE(watchdog_stop(&library, false));
    OK(pgas_group_health(&group));
}

TEST_F(Watchdog, AnErrorOfTheLibrarysNeedsNoDeadline)
{
    start(0);
    raise_counter(1);
    ASSERT_TRUE(comes_true([&] { return library.checks > 2; }));
    OK(pgas_group_health(&group));
    library.has_error = true;
    ASSERT_TRUE(kernel_ends());
    EXPECT_FAILS(pgas_group_health(&group), PENNA_SYSTEM_ERROR, "a peer has gone");
}

TEST_F(Watchdog, ACallThatFailsHasFailedTheGroupWhenItReturns)
{
    start(0);
    OK(watchdog_report(&library, PENNA_OK));
    OK(pgas_group_health(&group));
    EXPECT_FAILS(watchdog_report(&library, PGAS_FAIL(PENNA_SYSTEM_ERROR, "a send was refused")),
                 PENNA_SYSTEM_ERROR, "a send was refused");
    EXPECT_FAILS(pgas_group_health(&group), PENNA_SYSTEM_ERROR, "a send was refused");
    EXPECT_FAILS(watchdog_enter(&library), PENNA_SYSTEM_ERROR, "a send was refused");
    EXPECT_TRUE(kernel_ends());
}

TEST_F(Watchdog, AFailureElsewhereEndsTheKernelAndKeepsItsCause)
{
    start(0);
    pgas_group_fail(&group, 3);
    raise_counter(1);
    ASSERT_TRUE(kernel_ends());
    EXPECT_FAILS(pgas_group_health(&group), PENNA_TIMED_OUT, "rank 3 was silent");
}

TEST_F(Watchdog, ACallThatIsStuckBehindTheKernelIsEndedTooButNotAskedMeanwhile)
{
    start(0.05);
    OK(watchdog_enter(&library));
    raise_counter(1);
    ASSERT_TRUE(kernel_ends());
    watchdog_leave(&library);
    EXPECT_EQ(library.checks, 0);
}

TEST_F(Watchdog, AFailureOnTrialLeavesTheGroupHealthy)
{
    start(0.1);
    watchdog_begin_trial(&library);
    raise_counter(1);
    ASSERT_TRUE(kernel_ends());
    EXPECT_FAILS(watchdog_end_trial(&library), PENNA_SYSTEM_ERROR,
                 "first transfer did not end within 0.05 s");
    OK(pgas_group_health(&group));
}

TEST_F(Watchdog, AfterItsTrialAnErrorFailsTheGroupBeforeAWaitReturns)
{
    platform owner{};

    start(0);
    owner.attachments = &library;
    owner.team.space = &pgas_space_host;
    watchdog_begin_trial(&library);
    OK(watchdog_end_trial(&library));
    library.has_error = true;
    OK(watchdog_wait(&owner, nullptr));
    EXPECT_FAILS(pgas_group_health(&group), PENNA_SYSTEM_ERROR, "a peer has gone");
}

TEST_F(Watchdog, AFailedContextsLibraryIsAbortedWithNoKernelRunning)
{
    start(0);
    EXPECT_TRUE(watchdog_stop(&library, true));
    EXPECT_EQ(library.aborts, 1);
}

} // namespace
