/* Reads and writes that fail, on the targets that file_test.cpp lists. files.sh has a disk that is really
 * full. */
#include "tests/decomp/io/file_fixture.h"
#include "tests/support/allocations.h"

#include <csignal>
#include <fstream>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>

namespace
{

/* The arrays are addresses with nothing behind them, so a cell that is touched ends the test. */
TEST_P(File, WhatTheDiskCannotHoldIsRefusedBeforeItIsFilled)
{
    if (on_gpu())
        GTEST_SKIP() << "a GPU's array must be real";
    const int64_t planes = int64_t(std::filesystem::space(folder).capacity >> 23) + 1;
    const penna_layout *layout = pencil(grid({1024, 1024, planes}, squarest()), PENNA_X);
    const size_t bytes = 8 * size_t(info_of(layout).count) + 1;
    void *array = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    struct stat begun = {};

    ASSERT_NE(array, MAP_FAILED);
    OK(create());
    EXPECT_ALL_FAIL(penna_file_write(file, "u", layout, PENNA_F64, array), PENNA_SYSTEM_ERROR,
                    "No space left");
    on_first_rank([&] {
        EXPECT_EQ(stat(std::filesystem::directory_iterator(folder)->path().c_str(), &begun), 0);
        EXPECT_LT(512 * begun.st_blocks, 1 << 20);
    });
    EXPECT_ALL_FAIL(close(), PENNA_SYSTEM_ERROR, "was not written");
    munmap(array, bytes);
}

TEST_P(File, WhatDoesNotFitIsNamedWithBothShapes)
{
    const penna_layout *layout = small();
    const penna_layout *other = pencil(grid({3, 4, 5}, {}), PENNA_X);
    const int64_t large = 1L << 31;
    int32_t number = 5;

    OK(create());
    OK(write("in/u", layout, PENNA_F64, numbered(info_of(layout), 8, 1)));
    OK(penna_file_write_attribute(file, "large", PENNA_I64, &large));
    EXPECT_ALL_FAIL(read("in/u", layout, PENNA_F64), PENNA_INVALID_ARGUMENT, "open for writing");
    OK(close());
    OK(open());
    EXPECT_ALL_FAIL(read("in/u", other, PENNA_F64), PENNA_INVALID_ARGUMENT,
                    "cannot read \"in/u\" in " + path +
                        ": on rank 0: it is 5 x 4 x 3 f64, and the array 3 x 4 x 5 f64");
    for (const penna_type type : {+PENNA_F32, +PENNA_I64, +PENNA_C128, PENNA_BYTES(8)})
        EXPECT_ALL_FAIL(read("in/u", layout, type), PENNA_INVALID_ARGUMENT, "it is 5 x 4 x 3 f64");
    for (const char *name : {"v", "out/u", "in"})
        EXPECT_ALL_FAIL(read(name, layout, PENNA_F64), PENNA_INVALID_ARGUMENT, name + ("\" in " + path));
    EXPECT_ALL_FAIL(read(rank == 0 ? "" : "in/u", layout, PENNA_F64), PENNA_INVALID_ARGUMENT,
                    "name must have");
    EXPECT_ALL_FAIL(penna_file_read_attribute(file, "time", PENNA_I32, &number), PENNA_INVALID_ARGUMENT,
                    "\"time\"");
    EXPECT_ALL_FAIL(penna_file_read_attribute(file, "large", PENNA_I32, &number), PENNA_INVALID_ARGUMENT,
                    "2147483648");
    EXPECT_ALL_FAIL(penna_file_write_attribute(file, "n", PENNA_I32, &number), PENNA_INVALID_ARGUMENT,
                    "open for reading");
    EXPECT_EQ(number, 5);
    OK(read("in/u", layout, PENNA_F64, numbered(info_of(layout), 8, 1)));
    OK(close());
}

TEST_P(File, AMissingOrBrokenFileIsNamed)
{
    EXPECT_ALL_FAIL(open(), PENNA_SYSTEM_ERROR, "cannot read " + path + ": on rank 0: No such file");
    save(small(), 1);
    on_first_rank([&] { std::filesystem::resize_file(path, std::filesystem::file_size(path) - 1); });
    EXPECT_ALL_FAIL(open(), PENNA_SYSTEM_ERROR, "truncated");
    on_first_rank([&] { write_file(path, "not HDF5"); });
    EXPECT_ALL_FAIL(open(), PENNA_SYSTEM_ERROR, "signature");
    on_first_rank([&] { chmod(path.c_str(), 0444); });
    EXPECT_ALL_FAIL(create(), PENNA_SYSTEM_ERROR, "Permission denied");
    path = folder;
    EXPECT_ALL_FAIL(create(), PENNA_SYSTEM_ERROR, "not a regular file");
    path = folder + "no/folder.h5";
    EXPECT_ALL_FAIL(create(), PENNA_SYSTEM_ERROR, "cannot write " + path);
    options.compression = 10;
    EXPECT_ALL_FAIL(create(), PENNA_INVALID_ARGUMENT, "compression is 10");
    if (ranks > 1) {
        options.compression = 0;
        path += std::to_string(rank);
        EXPECT_ALL_FAIL(create(), PENNA_MISMATCH, "path is");
    }
    EXPECT_EQ(file, nullptr);
}

TEST_P(File, OneThatIsNeverClosedIsDroppedWithAWarning)
{
    OK(create());

    const std::string said = warnings_of([&] { reopen(); });
    EXPECT_EQ(said.find(path + " was not written, since penna_file_close()") != std::string::npos, rank == 0);
    EXPECT_EQ(read_file(path), "");
}

TEST_P(File, TheOldFileStaysUntilAllOfTheNewIsWritten)
{
    const penna_layout *layout = small();
    const Bytes cells = numbered(info_of(layout), 8, 2);

    save(layout, 1);
    OK(create());
    OK(write("u", layout, PENNA_F64, cells));
    EXPECT_EQ(warnings_of([&] { OK(penna_file_discard(file)); }), "");
    expect_saved(layout, 1);

    OK(create());
    EXPECT_ALL_FAIL(write("u", layout, PENNA_F64, rank == 0 ? Bytes() : cells), PENNA_INVALID_ARGUMENT,
                    "array is NULL");
    EXPECT_ALL_FAIL(close(), PENNA_INVALID_ARGUMENT,
                    "was not written: on rank 0: it lacks the old file's \"u\", which was refused");
    OK(create());
    OK(write("u", layout, PENNA_F64, cells));
    reopen();
    expect_saved(small(), 1);
}

TEST_P(File, ARefusedArgumentSpoilsNothing)
{
    const penna_layout *layout = small();
    const Bytes cells = numbered(info_of(layout), 8, 2);
    const std::vector<double> many(8000);
    auto beyond = sized<penna_dataset_options>();

    beyond.start[2] = 3;
    save(layout, 1);
    OK(create());
    EXPECT_ALL_FAIL(write("u", layout, PENNA_F64, rank == 0 ? Bytes() : cells), PENNA_INVALID_ARGUMENT,
                    "is NULL");
    OK(write("u", layout, PENNA_F64, cells));
    EXPECT_ALL_FAIL(write("u", layout, PENNA_F64, cells), PENNA_INVALID_ARGUMENT, "already exists");
    EXPECT_ALL_FAIL(write("u/v", layout, PENNA_F64, cells), PENNA_INVALID_ARGUMENT, "u/v");
    EXPECT_ALL_FAIL(write("v", layout, PENNA_F64, cells, Kind::plain, &beyond), PENNA_INVALID_ARGUMENT,
                    "the part reaches cell 4 of the 3 along z");
    EXPECT_ALL_FAIL(penna_file_write_rows(file, "v", PENNA_F64, -1, nullptr, nullptr), PENNA_INVALID_ARGUMENT,
                    "count is -1");
    EXPECT_ALL_FAIL(penna_file_write_attribute(file, "time", PENNA_BYTES(8), many.data()),
                    PENNA_INVALID_ARGUMENT, "type is 8");
    OK(penna_file_write_attribute(file, "time", PENNA_F64, many.data()));
    for (const char *name : {"time", "v/time", "u/", "penna_format", "u/v/time"})
        EXPECT_ALL_FAIL(penna_file_write_text(file, name, "x"), PENNA_INVALID_ARGUMENT, name);
    EXPECT_ALL_FAIL(penna_file_write_numbers(file, "many", PENNA_F64, 8000, many.data()),
                    PENNA_INVALID_ARGUMENT, "write them as rows");
    EXPECT_ALL_FAIL(penna_file_seek(file, 0), PENNA_INVALID_ARGUMENT, "only a raw file");
    OK(close());
    expect_saved(layout, 2);
}

TEST_P(File, AFileSizeLimitIsAnErrorAndNoSignal)
{
    const penna_layout *large = pencil(grid({128, 64, 128}, {}), PENNA_X);
    const Bytes cells = numbered(info_of(large), 8, 2);
    rlimit usual{};

    save(small(), 1);
    getrlimit(RLIMIT_FSIZE, &usual);
    for (const int compression : {0, 1}) {
        const rlimit low = {6 << 20, usual.rlim_max};

        options.compression = compression;
        OK(create());
        setrlimit(RLIMIT_FSIZE, &low);
        EXPECT_ALL_FAIL(write("u", large, PENNA_F64, cells), PENNA_SYSTEM_ERROR, "File too large");
        EXPECT_ALL_FAIL(close(), PENNA_SYSTEM_ERROR, "was not written");
        setrlimit(RLIMIT_FSIZE, &usual);
        expect_saved(small(), 1);
    }
}

TEST_P(File, AWriteThatFailsOnOneRankNeverReplacesTheFile)
{
    if (ranks == 1 || options.serial != 0 || !store_find()->parallel)
        GTEST_SKIP() << "it needs another rank than the first to write";
    const penna_type wide = PENNA_BYTES(1 << 16);
    const penna_layout *large = pencil(grid({8, 8, 4}, squarest()), PENNA_Z);
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    rlimit usual{};

    save(small(), 1);
    getrlimit(RLIMIT_FSIZE, &usual);
    for (const rlim_t most : {rlim_t(1) << 20, rlim_t(12) << 20}) { // all of its block fails, or half
        const rlimit low = {most, usual.rlim_max};
        const Array array(*this, Kind::plain, info_of(large).count * wide);

        OK(create());
        setrlimit(RLIMIT_FSIZE, rank == 1 ? &low : &usual);
        EXPECT_ALL_FAIL(penna_file_write(file, "u", large, wide, array.data()), PENNA_SYSTEM_ERROR,
                        "on rank 1");
        setrlimit(RLIMIT_FSIZE, &usual);
        EXPECT_ALL_FAIL(close(), PENNA_SYSTEM_ERROR, "was not written");
        expect_saved(small(), 1);
    }
    std::signal(SIGXFSZ, handler);
}

TEST_P(File, TheXdmfFileNeverCostsTheDataNorOutlivesIt)
{
    const penna_layout *layout = small();

    save(layout, 1);
    on_first_rank([&] { chmod((folder + "state.xdmf").c_str(), 0444); });
    EXPECT_EQ(warnings_of([&] { save(layout, 2); }).find("state.xdmf could not") != std::string::npos,
              rank == 0);
    expect_saved(layout, 2);
    OK(create());
    OK(write("u", layout, PENNA_C64, numbered(info_of(layout), 8, 1)));
    OK(close());
    EXPECT_EQ(listing(), "state.h5 ");
}

TEST_P(File, AnyAllocationMayFailOnOneRank)
{
    const penna_layout *layout = small();
    const Array array(*this, Kind::heap, 8 * info_of(layout).count);

    array.write(numbered(info_of(layout), 8, 1));
    save(layout, 1);
    for (const int unlucky : {0, ranks - 1}) {
        options.background ^= 1;
        for (long successes = 0, failed = 1; failed != 0; successes++) {
            if (rank == unlucky)
                fail_allocation_after(successes);
            if (create() == PENNA_OK)
                penna_file_write(file, "u", layout, PENNA_F64, array.data());
            const penna_status status = file != nullptr ? close() : PENNA_NO_MEMORY;
            failed = long(allocation_failed());
            MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_LONG, MPI_MAX, MPI_COMM_WORLD);
            if (options.background == 0 || status != PENNA_OK) { // which tries again once its queue is empty
                EXPECT_EQ(status, failed != 0 ? PENNA_NO_MEMORY : PENNA_OK);
            }
            expect_saved(layout, 1);
        }
    }
}

} // namespace
