/* Under a batch system's limit on a file's size, nothing raises SIGXFSZ. */
#include "tests/support/operations.h"

#include <sys/resource.h>

namespace
{

class FileLimit : public Operations
{
protected:
    /** Does the @p work with that limit on the last rank alone, or on @p all. */
    void limited(rlim_t bytes, bool all, const std::function<void()> &work) const
    {
        rlimit usual{};

        getrlimit(RLIMIT_FSIZE, &usual);
        const rlimit low = {bytes, usual.rlim_max};
        setrlimit(RLIMIT_FSIZE, all || rank == ranks - 1 ? &low : &usual);
        work();
        setrlimit(RLIMIT_FSIZE, &usual);
    }
};

TEST_P(FileLimit, AHeapArrayOrAWorkspaceBeyondItIsAnErrorThatNamesIt)
{
    const penna_layout *input = pencil(grid({256, 128, 64 * ranks}, {1, ranks}), PENNA_X);
    penna_fft_options options = fft_options();
    penna_plan *plan = nullptr;
    void *array = nullptr;

    limited(16 << 20, false, [&] {
        EXPECT_ALL_FAIL(penna_alloc(context, 20 << 20, &array), PENNA_NO_MEMORY, "ulimit -f allows 16777216");
        EXPECT_ALL_FAIL(penna_plan_fft(input, PENNA_C128, &options, &plan), PENNA_NO_MEMORY, "ulimit -f");
        EXPECT_EQ(penna_alloc(context, 1 << 20, &array), PENNA_OK);
        options.backend = "mpi-p2p";
        EXPECT_EQ(penna_plan_fft(input, PENNA_C128, &options, &plan), PENNA_OK) << penna_error_message();
    });
}

TEST_P(FileLimit, AProfileThatWouldPassItGoesToStandardError)
{
    const Folder folder;
    const std::string full(1 << 23, '#');
    const Setting profile("PENNA_PROFILE", "json");
    const Setting file("PENNA_PROFILE_FILE", folder / "profile");

    write_file(folder / "profile", full);
    reopen();
    const penna_layout *input = pencil(grid({8, 8, 8}, {1, ranks}), PENNA_X);
    check(plan_fft(input, PENNA_C128, fft_options()), input, PENNA_C128, fft_options(), {});
    limited(full.size(), true, [&] {
        const std::string printed = warnings_of([&] { reopen(); });

        EXPECT_EQ(printed.find("ulimit -f") != std::string::npos &&
                      printed.find("{\"plan\"") != std::string::npos,
                  rank == 0)
            << printed;
    });
    EXPECT_TRUE(read_file(folder / "profile") == full);
}

TEST_P(FileLimit, ATuningCacheThatWouldPassItIsLeftAsItIs)
{
    const Folder folder;
    const std::string path = folder / "tuning";
    const penna_layout *input = pencil(grid({8, 8, 8}, {1, ranks}), PENNA_X);
    auto options = sized<penna_tune_options>();

    options.cache = path.c_str();
    options.trials = 1;
    OK(penna_plan_tune(plan_fft(input, PENNA_C128, fft_options()), PENNA_ARRAYS_HEAP, &options, nullptr));
    const std::string full = rank == 0 ? read_file(path) + "#" + std::string(1 << 23, '-') + "\n" : "";
    penna_plan *other = plan_fft(input, PENNA_C64, fft_options());

    write_file(path, full);
    limited(1 << 23, true, [&] {
        const std::string printed = warnings_of(
            [&] { EXPECT_EQ(penna_plan_tune(other, PENNA_ARRAYS_HEAP, &options, nullptr), PENNA_OK); });

        EXPECT_EQ(printed.find("ulimit -f") != std::string::npos, rank == 0) << printed;
    });
    EXPECT_TRUE(read_file(path) == full);
}

INSTANTIATE_TEST_SUITE_P(host, FileLimit, testing::Values(Target{PENNA_MEMORY_HOST, "pgas"}), target_name);

} // namespace
