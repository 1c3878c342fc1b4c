/* Large host arrays ask for huge pages. Whether they get any is the system's choice. */
#include "tests/support/fixture.h"

#include <algorithm>
#include <filesystem>
#include <sstream>

namespace
{

class HugePages : public Fixture
{
protected:
    static constexpr size_t huge_page = 2 << 20;

    void SetUp() override
    {
        Fixture::SetUp();
        if (!std::filesystem::exists("/sys/kernel/mm/transparent_hugepage"))
            GTEST_SKIP() << "this kernel has no transparent huge pages";
    }

    /** Whether the @p bytes at @p memory have been given MADV_HUGEPAGE. They may span several mappings. */
    static bool is_advised(const void *memory, size_t bytes)
    {
        const auto address = reinterpret_cast<uintptr_t>(memory);
        std::istringstream maps(read_file("/proc/self/smaps"));
        size_t overlap = 0; // with the mapping that is being read
        size_t advised = 0;

        for (std::string line; std::getline(maps, line);) {
            std::istringstream words(line);
            uintptr_t start = 0;
            uintptr_t end = 0;

            if (words >> std::hex >> start && words.get() == '-' && words >> end)
                overlap = std::clamp(address + bytes, start, end) - std::clamp(address, start, end);
            else if (line.rfind("VmFlags:", 0) == 0 && line.find(" hg") != std::string::npos)
                advised += overlap;
        }
        return advised == bytes;
    }
};

TEST_P(HugePages, EveryMappingOfAHeapArrayIsAlignedAndAdvised)
{
    pgas_team *team = &context->platform.team;
    const size_t bytes = 2 * huge_page + 1000;
    void *array = nullptr;

    OK(penna_alloc(context, bytes, &array));
    const pgas_address address = pgas_heap_find(&team->heap, array)->address;
    for (int local_rank = 0; local_rank < team->node.local_size; local_rank++) {
        const void *mapped = pgas_resolve(&team->view, local_rank, address);

        EXPECT_EQ(reinterpret_cast<uintptr_t>(mapped) % huge_page, 0U);
        EXPECT_TRUE(is_advised(mapped, bytes)) << "local rank " << local_rank;
    }
}

TEST_P(HugePages, ALargeBufferOffTheHeapIsAlignedAndAdvised)
{
    void *buffer = nullptr;

    OK(space->allocate(PGAS_IN_SPACE, 2 * huge_page + 1000, &buffer));
    EXPECT_EQ(reinterpret_cast<uintptr_t>(buffer) % huge_page, 0U);
    EXPECT_TRUE(is_advised(buffer, 2 * huge_page));
    space->release(PGAS_IN_SPACE, buffer);
}

INSTANTIATE_TEST_SUITE_P(host, HugePages, testing::Values(Target{PENNA_MEMORY_HOST, "auto"}), target_name);

} // namespace
