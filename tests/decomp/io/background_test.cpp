/* Writing in the background, to a disk that is stopped or failing, on the targets that file_test.cpp lists.
 */
#include "tests/decomp/io/file_fixture.h"

#include <atomic>
#include <thread>
#include <unistd.h>

namespace
{

enum class Disk { working, stopped, failing };

std::atomic<Disk> disk = Disk::working;

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
extern "C" ssize_t __real_pwrite(int descriptor, const void *data, size_t bytes, off_t offset);

extern "C" ssize_t __wrap_pwrite(int descriptor, const void *data, size_t bytes, off_t offset)
{
    while (disk == Disk::stopped)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    errno = EIO;
    return disk == Disk::failing ? -1 : __real_pwrite(descriptor, data, bytes, offset);
}
// NOLINTEND(bugprone-reserved-identifier)

namespace
{

/* The arrays are gone by the time that the disk takes anything. */
TEST_P(File, InTheBackgroundACallDoesNotWaitForTheDisk)
{
    const penna_layout *layout = small();

    options.background = 1;
    OK(create());
    disk = Disk::stopped;
    OK(write("u", layout, PENNA_F64, numbered(info_of(layout), 8, 1)));
    OK(write("v", layout, PENNA_F64, numbered(info_of(layout), 8, 2)));
    disk = Disk::working;
    OK(close());
    expect_saved(layout, 1);
}

TEST_P(File, BeyondItsBoundACallWaitsForTheDisk)
{
    const penna_layout *layout = small();
    const Bytes cells = numbered(info_of(layout), 8, 1);
    std::atomic<int> returned = 0;

    options.background = 1;
    options.background_bytes = 2 * 480 + 100; // two fields, which are each one chunk on rank 0
    OK(create());
    disk = rank == 0 ? Disk::stopped : Disk::working;

    std::thread repair([&] {
        while (returned < 2)
            std::this_thread::yield();
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
        EXPECT_TRUE(rank != 0 || returned == 2);
        disk = Disk::working;
    });
    for (const char *name : {"u", "v", "w"}) {
        EXPECT_EQ(write(name, layout, PENNA_F64, cells), PENNA_OK);
        returned++;
    }
    repair.join();
    OK(close());
    expect_saved(layout, 1);
}

TEST_P(File, ClosingReportsAFailureInTheBackground)
{
    const penna_type wide = PENNA_BYTES(1 << 16);
    const penna_layout *large = pencil(grid({8, 8, 4}, squarest()), PENNA_Z); // of two chunks
    const Array array(*this, Kind::plain, info_of(large).count * wide);
    const int unlucky = options.serial != 0 ? 0 : std::min(1, ranks - 1);

    save(small(), 1);
    options.background = 1;
    OK(create());
    disk = rank == unlucky ? Disk::stopped : Disk::working;
    OK(penna_file_write(file, "u", large, wide, array.data()));
    disk = rank == unlucky ? Disk::failing : Disk::working;
    EXPECT_ALL_FAIL(close(), PENNA_SYSTEM_ERROR,
                    "was not written: on rank " + std::to_string(unlucky) + ": Input/output error");
    disk = Disk::working;
    expect_saved(small(), 1);

    OK(create());
    OK(penna_file_write(file, "u", large, wide, array.data()));
    OK(penna_file_discard(file));
    expect_saved(small(), 1);
    options.compression = 1;
    EXPECT_ALL_FAIL(create(), PENNA_INVALID_ARGUMENT, "compression excludes");
}

} // namespace
