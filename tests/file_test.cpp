/* HDF5 files. tests/files.sh has those that h5py writes and reads, and a disk that is really full. */
#include "tests/support/allocations.h"
#include "tests/support/shapes.h"

#include <complex>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>

namespace
{

template <typename T>
Bytes bytes_of(const penna_layout_info &info, const std::function<T(Index)> &value)
{
    Bytes made(info.count * sizeof(T), poison);

    for_each_cell(info, [&](Index cell, size_t at) {
        const T own = value(cell);

        std::memcpy(&made[at * sizeof own], &own, sizeof own);
    });
    return made;
}

/** What the stored files and h5py's have in each cell. */
template <typename T>
T place(Index cell)
{
    return T(cell[0] + 10 * cell[1] + 100 * cell[2]);
}

template <typename T>
std::complex<T> complex_place(Index cell)
{
    return {place<T>(cell), T(-0.5)};
}

/** The backend's place in the parameter has "serial", or "auto" for what the build does best. */
class File : public Fixture
{
protected:
    const Folder own_folder;
    std::string folder = own_folder / "";
    std::string path;
    penna_file_options options = sized<penna_file_options>();
    penna_file *file = nullptr;

    void SetUp() override
    {
        Fixture::SetUp();
        if (!IsSkipped() && store_find() == nullptr)
            GTEST_SKIP() << penna_error_message();
        folder.resize(PATH_MAX);
        MPI_Bcast(folder.data(), PATH_MAX, MPI_CHAR, 0, MPI_COMM_WORLD);
        folder.resize(std::strlen(folder.c_str()));
        path = folder + "state.h5";
        options.serial = int(GetParam().backend == "serial");
    }

    penna_status create() { return penna_file_create(context, path.c_str(), &options, &file); }
    penna_status open() { return penna_file_open(context, path.c_str(), &options, &file); }
    penna_status close() { return penna_file_close(std::exchange(file, nullptr)); }
    penna_layout *small() const { return pencil(grid({5, 4, 3}, squarest()), PENNA_Y, with_halo({1, 0, 2})); }

    penna_status write(const char *name, const penna_layout *layout, penna_type type, const Bytes &cells,
                       Kind kind = Kind::plain) const
    {
        const Array array(*this, kind, cells.size());

        array.write(cells);
        const penna_status status = penna_file_write(file, name, layout, type, array.data());
        EXPECT_TRUE(same_bytes(array.read(), cells));
        return status;
    }

    /** A read that fails leaves the array as it was. */
    penna_status read(const char *name, const penna_layout *layout, penna_type type,
                      const Bytes &expected = {}) const
    {
        const size_t bytes = info_of(layout).count * penna_type_size(type);
        const Array array(*this, Kind::plain, bytes);
        const penna_status status = penna_file_read(file, name, layout, type, array.data());

        EXPECT_TRUE(same_bytes(array.read(), status == PENNA_OK ? expected : Bytes(bytes, poison))) << name;
        return status;
    }

    void save(const penna_layout *layout, uint64_t seed)
    {
        OK(create());
        OK(write("u", layout, PENNA_F64, numbered(info_of(layout), 8, seed)));
        OK(close());
    }

    void expect_saved(const penna_layout *layout, uint64_t seed)
    {
        OK(open());
        OK(read("u", layout, PENNA_F64, numbered(info_of(layout), 8, seed)));
        OK(close());
        EXPECT_EQ(listing(), "state.h5 state.xdmf ");
    }

    std::string listing() const
    {
        std::set<std::string> names;
        std::string text;

        MPI_Barrier(MPI_COMM_WORLD);
        for (const auto &entry : std::filesystem::directory_iterator(folder))
            names.insert(entry.path().filename());
        for (const std::string &name : names)
            text += name + " ";
        MPI_Barrier(MPI_COMM_WORLD);
        return text;
    }

    void on_first_rank(const std::function<void()> &work) const
    {
        MPI_Barrier(MPI_COMM_WORLD);
        if (rank == 0)
            work();
        MPI_Barrier(MPI_COMM_WORLD);
    }

    template <typename T>
    T attribute(const char *name, penna_type type) const
    {
        T value{};

        OK(penna_file_read_attribute(file, name, type, &value));
        return value;
    }

    void expect_version_1()
    {
        const penna_layout *layout = small();
        const penna_layout_info info = info_of(layout);

        OK(open());
        OK(read("u", layout, PENNA_F64, bytes_of<double>(info, place<double>)));
        OK(read("flow/ρ <&> \"é\"", layout, PENNA_F32, bytes_of<float>(info, place<float>)));
        OK(read("flow/cells", layout, PENNA_I32, bytes_of<int32_t>(info, place<int32_t>)));
        OK(read("psi", layout, PENNA_C128, bytes_of<std::complex<double>>(info, complex_place<double>)));
        OK(read("raw", layout, PENNA_BYTES(2), bytes_of<int16_t>(info, place<int16_t>)));
        EXPECT_EQ(attribute<double>("time", PENNA_F64), 2.5);
        EXPECT_EQ(attribute<int64_t>("u/step", PENNA_I64), 1L << 40);
        EXPECT_EQ(attribute<std::complex<float>>("phase", PENNA_C64), std::complex<float>(1, -2));
        OK(close());
    }
};

TEST_P(File, WhatOneLayoutWritesAnyOtherReads)
{
    for (int seed = 0; seed < case_count(25); seed++) {
        SCOPED_TRACE(testing::Message() << "seed " << seed + 1000 * ranks);
        Dice dice(seed + 1000 * ranks);
        const auto type =
            dice.among<penna_type>({PENNA_F32, PENNA_F64, PENNA_C64, PENNA_C128, PENNA_I32, PENNA_I64, 3});
        const Index dims = dice.dims(14);
        const penna_layout *from = random_layout(*this, dice, dims, random_layout_options(dice, rank));
        const penna_layout *to = random_layout(*this, dice, dims, random_layout_options(dice, rank));
        auto info = sized<penna_dataset_info>();

        options.compression = dice.among({0, 0, 1});
        OK(create());
        OK(write("a", from, type, numbered(info_of(from), penna_type_size(type), 1), dice.kind()));
        OK(write("in/a group", to, type, numbered(info_of(to), penna_type_size(type), 2)));
        OK(close());
        OK(open());
        OK(penna_file_inspect(file, "a", &info));
        EXPECT_EQ(std::pair(Index{info.dims[0], info.dims[1], info.dims[2]}, info.type),
                  std::pair(dims, type));
        OK(read("/in/a group", from, type, numbered(info_of(from), penna_type_size(type), 2)));
        OK(read("a", to, type, numbered(info_of(to), penna_type_size(type), 1)));
        OK(close());
    }
}

TEST_P(File, ArraysOfManyChunks)
{
    const penna_type wide = PENNA_BYTES(1 << 15); // so that few cells make many chunks

    for (const int compression : {0, 1}) {
        const Index uncompressed = ranks < 3 ? Index{270, 2, 2} : Index{21, 7, 7};
        const Index dims = compression == 0 ? uncompressed : Index{9, 11, 3};
        penna_grid *made = grid(dims, squarest());
        const penna_layout *from = pencil(made, PENNA_X);
        const penna_layout *to = pencil(made, PENNA_Z);

        options.compression = compression;
        OK(create());
        OK(write("u", from, wide, numbered(info_of(from), wide, 1)));
        OK(close());
        OK(open());
        OK(read("u", to, wide, numbered(info_of(to), wide, 1)));
        OK(close());
    }
}

TEST_P(File, RanksThatOwnNothingPassNoArrays)
{
    for (const auto &[dims, parts] : grids_with_idle_ranks(*this)) {
        penna_grid *made = grid(dims, parts);

        save(pencil(made, PENNA_X, with_halo({1, 1, 1})), 1);
        for (int axis = 0; axis < 3; axis++)
            expect_saved(pencil(made, axis), 1);
    }
}

/* The store is given the last cell of each pencil on 2 x 2 and no other, so the file is all but a hole. */
TEST_P(File, OffsetsBeyond32Bits)
{
    const int64_t n = 1536;
    const store *format = store_find();
    const std::string own = own_folder / "sparse.h5";
    const dataset whole = {{n, n, n}, {1, 1, 1}, PENNA_I64};
    const std::vector<Index> cells = {{n - 1, n / 2 - 1, n / 2 - 1},
                                      {n - 1, n - 1, n / 2 - 1},
                                      {n - 1, n / 2 - 1, n - 1},
                                      {n - 1, n - 1, n - 1}};
    const auto index = [&](Index cell) { return cell[0] + n * (cell[1] + n * cell[2]); };
    Bytes state(format->state_bytes);
    dataset found{};

    for (const bool writes : {true, false}) {
        OK(format->open(own.c_str(), writes, MPI_COMM_NULL, state.data()));
        OK(writes ? format->create_dataset(state.data(), "u", &whole, 0)
                  : format->open_dataset(state.data(), "u", &found));
        for (const Index &cell : cells) {
            const box one = {{cell[0], cell[1], cell[2]}, {1, 1, 1}};
            int64_t value = writes ? index(cell) : 0;

            OK(format->transfer(state.data(), writes, &one, PENNA_I64, &value));
            EXPECT_EQ(value, index(cell));
        }
        OK(format->close_dataset(state.data()));
        OK(format->close(state.data()));
    }
    EXPECT_EQ(cells_in(found.dims), 3623878656);

    std::ifstream raw(own, std::ios::binary);
    for (const Index &cell : cells) {
        int64_t value = 0;

        raw.seekg(8 * (index(cell) - n * n * n), std::ios::end); // the dataset ends the file
        raw.read(reinterpret_cast<char *>(&value), sizeof value);
        EXPECT_EQ(value, index(cell));
    }
}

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

TEST_P(File, Version1IsWhatItWritesAndReads)
{
    const penna_layout *layout = small();
    const penna_layout_info info = info_of(layout);
    const double time = 2.5 + rank;
    const int64_t step = 1L << 40;
    const std::complex<float> phase(1, -2);
    const char *kept = std::getenv("TEST_FOLDER");

    path = (kept != nullptr ? kept + std::string("/") : folder) + "état <&> 1.h5";
    options.origin[0] = -1;
    options.spacing[2] = 0.25;
    OK(create());
    OK(write("u", layout, PENNA_F64, bytes_of<double>(info, place<double>)));
    OK(write("flow/ρ <&> \"é\"", layout, PENNA_F32, bytes_of<float>(info, place<float>)));
    OK(write("flow/cells", layout, PENNA_I32, bytes_of<int32_t>(info, place<int32_t>)));
    OK(write("psi", layout, PENNA_C128, bytes_of<std::complex<double>>(info, complex_place<double>)));
    OK(write("raw", layout, PENNA_BYTES(2), bytes_of<int16_t>(info, place<int16_t>)));
    OK(penna_file_write_attribute(file, "time", PENNA_F64, &time));
    OK(penna_file_write_attribute(file, "u/step", PENNA_I64, &step));
    OK(penna_file_write_attribute(file, "phase", PENNA_C64, &phase));
    OK(close());
    expect_version_1();
    path = PENNA_SOURCE_DIR "/tests/data/format-1.h5";
    expect_version_1();
}

TEST_P(File, WhatH5pyWroteReadsToo)
{
    if (std::getenv("TEST_FOLDER") == nullptr)
        GTEST_SKIP() << "tests/files.sh runs it, with a file from h5py";
    const penna_layout *layout = small();
    const penna_layout *plane = pencil(grid({5, 4, 1}, {}), PENNA_X);
    const penna_layout_info info = info_of(layout);
    auto described = sized<penna_dataset_info>();
    int32_t number = 0;

    path = std::getenv("TEST_FOLDER") + std::string("/foreign.h5");
    OK(open());
    for (const char *name : {"f4", "big-endian", "deep/in/chunked", "half", "virtual"})
        OK(read(name, layout, PENNA_F64, bytes_of<double>(info, place<double>)));
    for (const char *name : {"c8", "imag-real"})
        OK(read(name, layout, PENNA_C128, bytes_of<std::complex<double>>(info, complex_place<double>)));
    OK(read("u4", layout, PENNA_I64, bytes_of<int64_t>(info, place<int64_t>)));
    OK(read("plane", plane, PENNA_F32, bytes_of<float>(info_of(plane), place<float>)));
    EXPECT_EQ(attribute<double>("count", PENNA_F64), 7);
    EXPECT_EQ(attribute<int32_t>("count", PENNA_I32), 7);
    EXPECT_EQ(attribute<float>("deep/in/one", PENNA_F32), 1.5);

    EXPECT_ALL_FAIL(read("lzf", layout, PENNA_F64), PENNA_UNSUPPORTED, "the filter 32000 (lzf)");
    EXPECT_ALL_FAIL(penna_file_read_attribute(file, "huge", PENNA_I64, &described.dims),
                    PENNA_INVALID_ARGUMENT, "9223372036854775813");
    EXPECT_ALL_FAIL(read("u4", layout, PENNA_I32), PENNA_INVALID_ARGUMENT, "it is 5 x 4 x 3 u32");
    EXPECT_ALL_FAIL(read("pairs", layout, PENNA_C128), PENNA_INVALID_ARGUMENT, "not numbers");
    EXPECT_ALL_FAIL(read("4d", layout, PENNA_F64), PENNA_INVALID_ARGUMENT, "it is 5 x 4 x 3 x 2 f64");
    EXPECT_ALL_FAIL(penna_file_inspect(file, "text", &described), PENNA_UNSUPPORTED, "a scalar text");
    EXPECT_ALL_FAIL(penna_file_read_attribute(file, "list", PENNA_I32, &number), PENNA_INVALID_ARGUMENT,
                    "2 of i64");
    const Array array(*this, Kind::plain, 8 * info.count);
    EXPECT_ALL_FAIL(penna_file_read(file, "damaged", layout, PENNA_F64, array.data()), PENNA_SYSTEM_ERROR,
                    "\"damaged\"");
    OK(close());
    path = std::getenv("TEST_FOLDER") + std::string("/future.h5");
    EXPECT_ALL_FAIL(open(), PENNA_UNSUPPORTED, "its format is version 2");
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
    OK(write("u", layout, PENNA_F64, cells));
    EXPECT_ALL_FAIL(write("u", layout, PENNA_F64, cells), PENNA_INVALID_ARGUMENT, "already exists");
    OK(write("v", layout, PENNA_F64, cells));
    EXPECT_ALL_FAIL(close(), PENNA_INVALID_ARGUMENT, path + " was not written: cannot write \"u\"");
    expect_saved(layout, 1);

    OK(create());
    EXPECT_ALL_FAIL(write("u", layout, PENNA_F64, rank == 0 ? Bytes() : cells), PENNA_INVALID_ARGUMENT,
                    "array is NULL");
    EXPECT_ALL_FAIL(close(), PENNA_INVALID_ARGUMENT, "was not written");
    OK(create());
    OK(write("u", layout, PENNA_F64, cells));
    reopen();
    expect_saved(small(), 1);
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
    for (const rlim_t most : {rlim_t(1) << 20, rlim_t(12) << 20}) { // all of its chunk fails, or half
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
        for (long successes = 0, failed = 1; failed != 0; successes++) {
            if (rank == unlucky)
                fail_allocation_after(successes);
            if (create() == PENNA_OK)
                penna_file_write(file, "u", layout, PENNA_F64, array.data());
            const penna_status status = file != nullptr ? close() : PENNA_NO_MEMORY;
            failed = long(allocation_failed());
            MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_LONG, MPI_MAX, MPI_COMM_WORLD);
            EXPECT_EQ(status, failed != 0 ? PENNA_NO_MEMORY : PENNA_OK);
            expect_saved(layout, 1);
        }
    }
}

TEST_P(File, ALinkAndTheModeSurviveAndNoRoomIsKept)
{
    struct stat saved = {};

    on_first_rank([&] { std::filesystem::create_symlink("state.h5", folder + "latest"); });
    path = folder + "latest";
    save(small(), 1); // through a link to nothing, as yet
    on_first_rank([&] { chmod(path.c_str(), 0640); });
    save(small(), 2);
    on_first_rank([&] { EXPECT_TRUE(std::filesystem::is_symlink(path) && std::filesystem::remove(path)); });
    path = folder + "state.h5";
    expect_saved(small(), 2);
    stat(path.c_str(), &saved);
    EXPECT_EQ(saved.st_mode & 0777, 0640);
    EXPECT_LT(512 * saved.st_blocks, saved.st_size + 65536);
}

ON_TARGETS(File, (std::vector<Target>{{PENNA_MEMORY_HOST, "auto"}, {PENNA_MEMORY_HOST, "serial"}}),
           (std::vector<Target>{{PENNA_MEMORY_CUDA, "auto"}, {PENNA_MEMORY_CUDA, "serial"}}));

} // namespace
