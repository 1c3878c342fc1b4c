/* Many arrays on a node of many ranks, and the limits that their mappings meet. */
#include "tests/support/resource_use.h"
#include "tests/support/shapes.h"

#include <complex>
#include <fstream>
#include <sys/resource.h>
#include <unistd.h>

namespace
{

class Segments : public Fixture
{
protected:
    pgas_heap &heap() const { return context->platform.team.heap; }

    std::vector<char *> allocate(int count, size_t bytes) const
    {
        std::vector<char *> arrays;

        for (int i = 0; i < count; i++) {
            void *array = nullptr;

            OK(penna_alloc(context, bytes, &array));
            arrays.push_back(static_cast<char *>(array));
        }
        return arrays;
    }

    /** Lets this process map only so many more @p bytes during the @p work. */
    static void with_address_space(size_t bytes, const std::function<void()> &work)
    {
        rlimit before{};
        size_t pages = 0;

        std::ifstream("/proc/self/statm") >> pages;
        getrlimit(RLIMIT_AS, &before);

        const rlimit tight = {pages * size_t(getpagesize()) + bytes, before.rlim_max};
        setrlimit(RLIMIT_AS, &tight);
        work();
        setrlimit(RLIMIT_AS, &before);
    }
};

TEST_P(Segments, OnALargeNodeArraysShareThemWithLittleToSpare)
{
    const size_t bytes = (2 << 20) + 256;
    const penna_context_info before = context_info();

    heap().largest_node = 1024;

    std::vector<char *> arrays = allocate(48, bytes);
    EXPECT_LT(heap().segments, 24);
    EXPECT_LT(context_info().heap_size,
              1.25 * double(context_info().heap_used) + heap().segments * (2 << 20));
    std::sort(arrays.begin(), arrays.end());
    for (size_t i = 1; i < arrays.size(); i++)
        EXPECT_GE(size_t(arrays[i] - arrays[i - 1]), bytes);
    for (char *array : arrays)
        OK(penna_free(context, array));
    EXPECT_EQ(context_info().heap_size, before.heap_size);
}

TEST_P(Segments, RoomToSpareYieldsToALimitWhichARefusalNames)
{
    const size_t bytes = 4 << 20;
    void *array = nullptr;

    if (on_gpu())
        GTEST_SKIP() << "CUDA does not start under ulimit -v";
    allocate(24, bytes);
    heap().largest_node = 1024; // so that the next segment would hold four
    with_address_space(size_t(context->platform.team.node.local_size) * bytes + (6 << 20), [&] {
        EXPECT_EQ(penna_alloc(context, bytes, &array), PENNA_OK) << penna_error_message();
        EXPECT_FAILS(penna_alloc(context, 16 * bytes, &array), PENNA_NO_MEMORY, "ulimit -v");
    });
}

/* tests/CMakeLists.txt runs it under ulimit -n 1024. */
LABELLED_TEST_P(Segments, AFullNodeHas2000ArraysAndAnFft, "128-ranks")
{
    if (ranks < 128)
        GTEST_SKIP() << "it is for a node of 128 ranks";
    using Complex = std::complex<double>;
    penna_plan *fft = nullptr;
    const penna_layout *layout = pencil(grid({64, 64, 64}, {0, 0}), PENNA_X);
    const penna_fft_options options = fft_options();
    const auto cells = size_t(info_of(layout).count);
    const std::vector<char *> arrays = allocate(case_count(2000), cells * sizeof(Complex));

    EXPECT_EQ(context_info().mapped_ranks, ranks);
    OK(penna_plan_fft(layout, PENNA_C128, &options, &fft));

    void *const ends[] = {arrays.front(), arrays.back()};
    std::fill_n(static_cast<Complex *>(ends[0]), cells, Complex(1, 2));
    OK(penna_fft_forward(fft, 1, &ends[0], &ends[1], nullptr));
    for (size_t i = 0; i < cells; i++) {
        const Complex expected = rank == 0 && i == 0 ? Complex(1, 2) * double(64 * 64 * 64) : 0;

        ASSERT_LT(std::abs(static_cast<Complex *>(ends[1])[i] - expected), 1e-6) << i;
    }
}

IN_EVERY_MEMORY(Segments);

} // namespace
