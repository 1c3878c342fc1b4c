/* The CUDECOMP_ variables are refused by name, or give values that the tuner can take. */
#include "tests/support/mutator.h"

#include <array>
#include <cudecomp.h>
#include <gtest/gtest.h>

extern "C" {
#include "compat/settings.h"
}

namespace
{

/** @p read says whether the variable was taken. */
template <typename Read>
void fuzz(const char *name, Mutator texts, Read read)
{
    long taken = 0;

    for (long turn = 0; turn < Mutator::turns() && !testing::Test::HasFailure(); turn++) {
        setenv(name, texts.next_word().c_str(), 1);
        if (read())
            taken++;
        else
            EXPECT_EQ(std::string(pgas_message()).rfind(name, 0), 0U);
    }
    unsetenv(name);
    EXPECT_GT(taken, Mutator::turns() / 100);
}

TEST(Fuzz, Ranges)
{
    fuzz("CUDECOMP_AUTOTUNE_P_ROW_RANGE", Mutator({"2,8", "0,100"}), [] {
        std::array<int32_t, 2> range{};
        const bool taken = compat_setting_range(0, range.data()) == PENNA_OK;

        EXPECT_TRUE(!taken || (range[0] >= 0 && range[0] <= range[1]));
        return taken;
    });
}

TEST(Fuzz, ListsOfBackends)
{
    fuzz("CUDECOMP_AUTOTUNE_HALO_BACKENDS", Mutator({"NCCL,NVSHMEM", "^MPI_BLOCKING, MPI"}), [] {
        uint32_t allowed = 0;
        const bool taken = compat_setting_backends(HALOS, &allowed) == PENNA_OK;

        EXPECT_TRUE(allowed % 2 == 0 && allowed < 2U << compat_families[HALOS].last);
        return taken;
    });
}

} // namespace
