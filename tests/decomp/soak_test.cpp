/* A long run of mixed exchanges, each one checked. */
#include "tests/support/allocations.h"
#include "tests/support/mixed_workload.h"
#include "tests/support/resource_use.h"

namespace
{

class Soak : public Fixture
{
};

TEST_P(Soak, EveryExchangeIsRightAndMemoryStaysFlat)
{
    const char *asked = std::getenv("TEST_EXCHANGES");

    if (asked == nullptr)
        GTEST_SKIP() << "it needs TEST_EXCHANGES";
    const int turns = std::stoi(asked);
    /* On a GPU, MPI waits on the host, so it takes a smaller share. */
    const MixedWorkload workload(
        *this, on_gpu()
                   ? std::vector<std::string>{"pgas", "pgas", "pgas", "pgas-ce", "mpi-p2p"}
                   : std::vector<std::string>{"pgas", "pgas", "mpi-p2p", "mpi-alltoall", "mpi-pipelined"});
    const auto resource_use = [&] {
        return std::array{open_descriptors(context), heap_mappings(), cuda_allocations(),
                          context_info().heap_size};
    };
    const auto before = resource_use();
    int64_t warm_bytes = 0;
    int wrong = 0;

    for (int first = 0; first < turns; first += MixedWorkload::slots) {
        delay(first / MixedWorkload::slots);
        for (int slot = 0; slot < MixedWorkload::slots; slot++)
            OK(workload.run(first + slot, slot));
        wrong += workload.count_wrong(first, MixedWorkload::slots);
        if (first <= turns / 5)
            warm_bytes = resident_bytes();
    }
    EXPECT_EQ(wrong, 0);
    EXPECT_EQ(resource_use(), before);
    EXPECT_LT(resident_bytes() - warm_bytes, 2 << 20);
}

IN_EVERY_MEMORY(Soak);

} // namespace
