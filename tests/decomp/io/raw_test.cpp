/* Raw files, which need no HDF5. */
#include "tests/decomp/io/file_fixture.h"

namespace
{

class RawFile : public File
{
protected:
    RawFile() { options.raw = options.no_xdmf = 1; }
};

template <typename T>
std::string global_places(Index dims)
{
    std::vector<T> cells;

    for (int64_t i = 0; i < dims[0] * dims[1] * dims[2]; i++)
        cells.push_back(place<T>({i % dims[0], i / dims[0] % dims[1], i / dims[0] / dims[1]}));
    return {reinterpret_cast<const char *>(cells.data()), cells.size() * sizeof(T)};
}

TEST_P(RawFile, ItIsTheGlobalArraysOneAfterAnother)
{
    for (int seed = 0; seed < case_count(15); seed++) {
        SCOPED_TRACE(testing::Message() << "seed " << seed + 1000 * ranks);
        Dice dice(seed + 1000 * ranks);
        const Index dims = seed == 0 ? Index{131, 101, 90} : dice.dims(12);
        const penna_layout *from = random_layout(*this, dice, dims, random_layout_options(dice, rank));
        const penna_layout *to = random_layout(*this, dice, dims, random_layout_options(dice, rank));
        const penna_dataset_options single = {sizeof single, {}, {}, {}, PENNA_F32};
        const Bytes expected = bytes_of<double>(info_of(to), place<double>);
        const int offset = dice.among({0, 3, 4096});
        const int32_t step = 0x64636261;

        options.background = seed % 2;
        OK(create());
        OK(penna_file_seek(file, offset));
        OK(write("u", from, PENNA_F64, bytes_of<double>(info_of(from), place<double>)));
        OK(write("v", from, PENNA_F64, bytes_of<double>(info_of(from), place<double>), Kind::plain, &single));
        OK(penna_file_write_attribute(file, "step", PENNA_I32, &step));
        OK(write_rows("ranks", PENNA_BYTES(1), std::vector<char>(rank % 2, 'r')));
        OK(close());
        EXPECT_TRUE(read_file(path) == std::string(offset, '\0') + global_places<double>(dims) +
                                           global_places<float>(dims) + "abcd" + std::string(ranks / 2, 'r'));
        OK(open());
        OK(penna_file_seek(file, offset));
        OK(read("u", to, PENNA_F64, expected));
        OK(read("v", to, PENNA_F64, expected, &single));
        EXPECT_EQ(attribute<int32_t>("step", PENNA_I32), step);
        EXPECT_EQ(read_rows<char>("ranks", PENNA_BYTES(1), 0, ranks / 2), std::vector<char>(ranks / 2, 'r'));
        OK(close());
    }
}

TEST_P(RawFile, OneThatIsTooShortIsRefused)
{
    const penna_layout *layout = small();
    auto info = sized<penna_dataset_info>();
    double time = 0;

    on_first_rank([&] { write_file(path, global_places<float>({5, 4, 3})); });
    OK(open());
    EXPECT_ALL_FAIL(read("u", layout, PENNA_F64), PENNA_INVALID_ARGUMENT,
                    "it takes 480 bytes from offset 0, and the file has 240");
    EXPECT_ALL_FAIL(penna_file_inspect(file, "u", &info), PENNA_UNSUPPORTED, "a raw file");
    EXPECT_ALL_FAIL(penna_file_seek(file, -1), PENNA_INVALID_ARGUMENT, "offset is -1");
    OK(read("u", layout, PENNA_F32, bytes_of<float>(info_of(layout), place<float>)));
    EXPECT_ALL_FAIL(penna_file_read_attribute(file, "time", PENNA_F64, &time), PENNA_INVALID_ARGUMENT,
                    "from offset 240");
}

TEST_P(RawFile, ALaterWriteToTheSamePlaceWins)
{
    const penna_layout *layout = small();

    options.background = 1;
    OK(create());
    OK(write("u", layout, PENNA_F32, bytes_of<float>(info_of(layout), place<float>)));
    OK(penna_file_seek(file, 1));
    OK(penna_file_write_text(file, "header", "new"));
    OK(close());
    EXPECT_EQ(read_file(path), global_places<float>({5, 4, 3}).replace(1, 3, "new"));
}

TEST_P(RawFile, OneThatLacksARefusedFieldReplacesNoOther)
{
    on_first_rank([&] { write_file(path, "old"); });
    const penna_layout *layout = small();
    const std::function<penna_status()> mistakes[] = {
        [&] { return penna_file_write(file, "u", layout, PENNA_F64, nullptr); },
        [&] { return penna_file_write(file, "", layout, PENNA_F64, nullptr); },
        [&] { return penna_file_write_attribute(file, "time", PENNA_F64, nullptr); }};

    for (const auto &mistake : mistakes) {
        OK(create());
        OK(write("u", layout, PENNA_F64, numbered(info_of(layout), 8, 1)));
        EXPECT_EQ(mistake(), PENNA_INVALID_ARGUMENT);
        EXPECT_ALL_FAIL(close(), PENNA_INVALID_ARGUMENT, "was not written");
        EXPECT_EQ(read_file(path) + listing(), "oldstate.h5 ");
    }
    OK(create());
    EXPECT_EQ(mistakes[0](), PENNA_INVALID_ARGUMENT);
    OK(write("u", layout, PENNA_F64, numbered(info_of(layout), 8, 1)));
    OK(close());
}

ON_TARGETS(RawFile, (std::vector<Target>{{PENNA_MEMORY_HOST, "auto"}, {PENNA_MEMORY_HOST, "serial"}}),
           (std::vector<Target>{{PENNA_MEMORY_CUDA, "auto"}}));

} // namespace
