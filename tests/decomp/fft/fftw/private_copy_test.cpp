/* The private copy of a library, which is FFTW here. This program also links that library. */
#include "tests/support/fixture.h"

extern "C" {
#include "decomp/fft/fftw/private_copy.h"
}

#include <dlfcn.h>
#include <fftw3.h>

namespace
{

TEST(PrivateCopy, SharesNoFunctionOrWisdomWithTheOriginal)
{
    std::array<char, COPY_PATH_BYTES> path{};
    std::array<fftw_complex, 16> line{};

    OK(private_copy_make(TEST_FFTW_FILE, path.data()));
    void *copy = dlopen(path.data(), RTLD_NOW | RTLD_LOCAL);
    ASSERT_NE(copy, nullptr) << dlerror();
    const auto plan = reinterpret_cast<decltype(&fftw_plan_dft_1d)>(dlsym(copy, "fftw_plan_dft_1d"));
    const auto clean_up = reinterpret_cast<decltype(&fftw_cleanup)>(dlsym(copy, "fftw_cleanup"));

    ASSERT_NE(plan, &fftw_plan_dft_1d);
    fftw_destroy_plan(fftw_plan_dft_1d(16, line.data(), line.data(), FFTW_FORWARD, FFTW_MEASURE));
    EXPECT_EQ(plan(16, line.data(), line.data(), FFTW_FORWARD, FFTW_WISDOM_ONLY), nullptr);
    clean_up();
    fftw_plan remembered = fftw_plan_dft_1d(16, line.data(), line.data(), FFTW_FORWARD, FFTW_WISDOM_ONLY);
    EXPECT_NE(remembered, nullptr);
    fftw_destroy_plan(remembered);
    fftw_cleanup();
    dlclose(copy);
}

TEST(PrivateCopy, AFileThatIsNoLibraryIsRefused)
{
    const Folder folder;
    std::array<char, COPY_PATH_BYTES> path{};

    EXPECT_FAILS(private_copy_make((folder / "missing").c_str(), path.data()), PENNA_SYSTEM_ERROR,
                 "No such file");
    for (const std::string &text :
         {std::string(), std::string(200, '!'), read_file(TEST_FFTW_FILE).substr(0, 4096)}) {
        write_file(folder / "library", text);
        EXPECT_FAILS(private_copy_make((folder / "library").c_str(), path.data()), PENNA_UNSUPPORTED,
                     "not a shared library");
    }
    EXPECT_STREQ(path.data(), "");
}

} // namespace
