/* Each host FFT engine, in a solver that uses FFTW itself. */
#include "tests/support/transforms.h"

#include <atomic>
#include <fftw3.h>
#include <filesystem>
#include <future>
#include <thread>

namespace
{

class SolversFftw : public Transforms
{
protected:
    void TearDown() override
    {
        Transforms::TearDown();
        fftw_cleanup();
        fftwf_cleanup();
    }

    /** Does the @p work in a new context for FFTW, and then in one for the default engine. */
    void with_each_engine(const std::function<void()> &work)
    {
        const Setting threads("PENNA_THREADS", "1");

        for (const char *policy : {"never", "auto"}) {
            SCOPED_TRACE(testing::Message() << "PENNA_FFT_KERNELS=" << policy);
            const Setting kernels("PENNA_FFT_KERNELS", policy);

            reopen();
            work();
        }
    }

    /** Plans, calls @p between, checks both directions, and destroys the plan. */
    void plan_and_check(
        Index dims, penna_type type, const std::function<void()> &between = [] {}) const
    {
        const penna_layout *input = pencil(grid(dims, squarest()), PENNA_X);
        penna_plan *plan = plan_fft(input, type, fft_options());

        between();
        check(plan, input, type, fft_options(), {});
        OK(penna_plan_destroy(plan));
    }

    static void plan_as_solver(int length, unsigned flags)
    {
        fftw_complex *line = fftw_alloc_complex(length);

        fftw_destroy_plan(fftw_plan_dft_1d(length, line, line, FFTW_FORWARD, flags));
        fftw_free(line);
    }

    static std::string wisdom()
    {
        std::string text;

        fftw_export_wisdom([](char letter, void *to) { static_cast<std::string *>(to)->push_back(letter); },
                           &text);
        return text;
    }
};

TEST_P(SolversFftw, ItsThreadsAreNotStartedAndItsSettingStays)
{
#if TEST_HAVE_FFTW_THREADS
    const auto threads = [] {
        return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
    };
    const auto solvers_plan = [] {
        fftw_complex *lines = fftw_alloc_complex(size_t(64) * 64);
        fftw_plan plan = fftw_plan_dft_2d(64, 64, lines, lines, FFTW_FORWARD, FFTW_ESTIMATE);
        char *printed = fftw_sprint_plan(plan);
        std::string text = printed;

        free(printed);
        fftw_destroy_plan(plan);
        fftw_free(lines);
        fftw_forget_wisdom();
        return text;
    };

    with_each_engine([&] {
        ASSERT_NE(fftw_init_threads(), 0);
        fftw_plan_with_nthreads(4);
        const std::string threaded = solvers_plan();
        const auto before = threads();

        EXPECT_NE(threaded.find("-thr-"), std::string::npos) << threaded;
        plan_and_check({32, 24, 16}, PENNA_C128);
        EXPECT_LE(threads(), before);
        EXPECT_EQ(solvers_plan(), threaded);
        fftw_cleanup_threads();
    });
#else
    GTEST_SKIP() << "FFTW was built without its threads library";
#endif
}

TEST_P(SolversFftw, ItsWisdomIsUntouched)
{
    with_each_engine([&] {
        plan_as_solver(20, FFTW_MEASURE);
        const std::string before = wisdom();

        plan_and_check({20, 9, 14}, PENNA_C128);
        EXPECT_EQ(wisdom(), before);
    });
}

TEST_P(SolversFftw, ItsCleanupLeavesPlansWhole)
{
    const auto clean_up = [] {
        fftw_cleanup();
        fftwf_cleanup();
    };

    with_each_engine([&] {
        for (const penna_type type : {PENNA_F32, PENNA_C128}) {
            plan_and_check({202, 6, 5}, type, clean_up);
            plan_fft(pencil(grid({202, 6, 5}, squarest()), PENNA_X), type, fft_options());
        }
        clean_up();
        reopen();
    });
}

TEST_P(SolversFftw, ItMayPlanOnAnotherThread)
{
    if (ranks > 1)
        GTEST_SKIP() << "the planner works within one rank";
    with_each_engine([&] {
        std::atomic<int> plans = 0;
        std::atomic<bool> done = false;
        const auto solver = std::async(std::launch::async, [&] {
            for (; !done; plans++) {
                plan_as_solver(2 + plans % 200, FFTW_ESTIMATE);
                fftw_cleanup();
            }
        });

        EXPECT_NO_THROW(for (int length = 20; length < 30; length++)
                            plan_and_check({length, 6, 5}, PENNA_C128));
        while (plans == 0)
            std::this_thread::yield();
        done = true;
    });
}

INSTANTIATE_TEST_SUITE_P(host, SolversFftw, testing::Values(Target{PENNA_MEMORY_HOST, "auto"}), target_name);

} // namespace
