/* HDF5 files. files.sh has those that h5py writes and reads. */
#include "tests/decomp/io/file_fixture.h"

#include <fstream>
#include <sys/stat.h>

namespace
{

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
        options.background = int(options.compression == 0 && seed % 2 == 0);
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

LABELLED_TEST_P(File, ArraysOfManyBlocks, "large")
{
    const penna_type wide = PENNA_BYTES(1 << 15); // so that few cells make many blocks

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
    dataset whole = {3, {n, n, n}, {}, PENNA_I64};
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
                  : format->open_dataset(state.data(), "u", false, &found));
        for (const Index &cell : cells) {
            const hyperslab one = {{cell[2], cell[1], cell[0]}, {1, 1, 1}, {1, 1, 1, 1, 1, 1, 1, 1}};
            int64_t value = writes ? index(cell) : 0;

            OK(format->transfer(state.data(), writes, &one, PENNA_I64, &value));
            EXPECT_EQ(value, index(cell));
        }
        OK(format->close_dataset(state.data()));
        OK(format->close(state.data()));
    }
    EXPECT_EQ(cells_in(found.shape), 3623878656);

    std::ifstream raw(own, std::ios::binary);
    for (const Index &cell : cells) {
        int64_t value = 0;

        raw.seekg(8 * (index(cell) - n * n * n), std::ios::end); // the dataset ends the file
        raw.read(reinterpret_cast<char *>(&value), sizeof value);
        EXPECT_EQ(value, index(cell));
    }
}

LABELLED_TEST_P(File, Version1IsWhatItWritesAndReads, "h5py")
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

LABELLED_TEST_P(File, WhatH5pyWroteReadsToo, "h5py")
{
    if (std::getenv("TEST_FOLDER") == nullptr)
        GTEST_SKIP() << "files.sh runs it, with a file from h5py";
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
                    "it holds 2 numbers, and the call takes 1");
    const Array array(*this, Kind::plain, 8 * info.count);
    EXPECT_ALL_FAIL(penna_file_read(file, "damaged", layout, PENNA_F64, array.data()), PENNA_SYSTEM_ERROR,
                    "\"damaged\"");
    OK(close());
    path = std::getenv("TEST_FOLDER") + std::string("/future.h5");
    EXPECT_ALL_FAIL(open(), PENNA_UNSUPPORTED, "its format is version 2");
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
