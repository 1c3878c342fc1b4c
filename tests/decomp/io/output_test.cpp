/* Parts of fields, rows, attributes and XDMF, on the targets that file_test.cpp lists. */
#include "tests/decomp/io/file_fixture.h"

#include <numeric>
#include <sys/mman.h>

namespace
{

/** Sets the @p count of cells that it takes. */
penna_dataset_options random_part(Dice &dice, Index dims, Index &count)
{
    auto part = sized<penna_dataset_options>();

    for (int axis = 0; axis < 3; axis++) {
        part.start[axis] = dice.one_in(2) ? 0 : dice.roll(0, int(dims[axis]) - 1);
        part.step[axis] = dice.roll(0, 4);
        count[axis] = (dims[axis] - part.start[axis] - 1) / std::max<int64_t>(1, part.step[axis]) + 1;
        if (dice.one_in(2))
            part.count[axis] = count[axis] = dice.roll(1, int(count[axis]));
    }
    return part;
}

TEST_P(File, AnyPartIsWrittenAndRead)
{
    for (int seed = 0; seed < case_count(30); seed++) {
        SCOPED_TRACE(testing::Message() << "seed " << seed + 1000 * ranks);
        Dice dice(seed + 1000 * ranks);
        const Index dims = dice.dims(14);
        Index count{};
        penna_dataset_options part = random_part(dice, dims, count);
        const penna_layout *whole = random_layout(*this, dice, dims, random_layout_options(dice, rank));
        const penna_layout *taken = random_layout(*this, dice, count, random_layout_options(dice, rank));
        const auto value = [](Index cell) { return double(cell[0] + 20 * cell[1] + 400 * cell[2]) + 0.1; };
        const auto in_part = [&](Index cell) {
            for (int axis = 0; axis < 3; axis++)
                cell[axis] = part.start[axis] + cell[axis] * std::max<int64_t>(1, part.step[axis]);
            return value(cell);
        };
        const Bytes cells = bytes_of<double>(info_of(whole), value);

        options.compression = dice.among({0, 0, 1});
        options.background = int(options.compression == 0 && dice.one_in(2));
        OK(create());
        OK(write("whole", whole, PENNA_F64, cells));
        OK(write("part", whole, PENNA_F64, cells, dice.kind(), &part));
        part.stored = PENNA_F32;
        OK(write("single", whole, PENNA_F64, cells, Kind::plain, &part));
        OK(close());
        OK(open());
        OK(read("part", taken, PENNA_F64, bytes_of<double>(info_of(taken), in_part)));
        OK(read("single", taken, PENNA_F32, bytes_of<float>(info_of(taken), in_part)));
        OK(read("whole", taken, PENNA_F64, bytes_of<double>(info_of(taken), in_part), &part));
        OK(close());
    }
}

/* Only the plane's pages of a field of 8 GiB may be touched. */
TEST_P(File, APlaneCostsNothingOfTheRestOfTheField)
{
    if (on_gpu())
        GTEST_SKIP() << "a GPU's array must be real";
    const penna_layout *layout = pencil(grid({512, 512, 4096}, {ranks, 1}), PENNA_X);
    const size_t bytes = 8 * size_t(info_of(layout).count);
    auto *array = static_cast<char *>(mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    auto plane = sized<penna_dataset_options>();

    plane.start[2] = 1000;
    plane.count[2] = 1;
    ASSERT_EQ(mprotect(array + bytes / 4096 * 1000, bytes / 4096, PROT_READ), 0);
    OK(create());
    OK(penna_file_write_part(file, "plane", layout, PENNA_F64, array, &plane));
    OK(close());
    EXPECT_LT(std::filesystem::file_size(path), (2U << 20) + 65536);
    munmap(array, bytes);
}

TEST_P(File, AValueBeyondSinglePrecisionIsAnError)
{
    const penna_layout *layout = small();
    auto single = sized<penna_dataset_options>();
    const auto with = [&](double last) {
        return bytes_of<double>(info_of(layout), [=](Index cell) {
            return cell == Index{4, 3, 2} ? last : 1;
        });
    };

    single.stored = PENNA_F32;
    save(layout, 1);
    for (const auto &[raw, background] : {std::pair{0, 0}, {0, 1}, {1, 0}}) {
        options.raw = raw;
        options.background = background;
        OK(create());
        OK(write("infinite", layout, PENNA_F64, with(-HUGE_VAL), Kind::plain, &single));
        EXPECT_ALL_FAIL(write("u", layout, PENNA_F64, with(1e39), Kind::plain, &single),
                        PENNA_INVALID_ARGUMENT, "beyond the range");
        EXPECT_ALL_FAIL(close(), PENNA_INVALID_ARGUMENT, "was not written");
    }
    options.raw = 0;
    expect_saved(layout, 1);
}

std::vector<int64_t> numbers_from(int64_t first, int64_t count)
{
    std::vector<int64_t> numbers(count);

    std::iota(numbers.begin(), numbers.end(), first);
    return numbers;
}

TEST_P(File, RanksWriteAnyNumberOfRowsAndReadAny)
{
    for (int seed = 0; seed < case_count(20); seed++) {
        SCOPED_TRACE(testing::Message() << "seed " << seed);
        Dice dice(seed);
        Dice own(seed * ranks + rank);
        auto info = sized<penna_dataset_info>();
        std::vector<int64_t> starts = {0};

        for (int other = 0; other < ranks; other++) // the first case has none, and the second several chunks
            starts.push_back(starts.back() + (seed == 1                     ? 2500000 / ranks
                                              : seed == 0 || dice.one_in(3) ? 0
                                                                            : dice.roll(1, 50)));
        options.compression = int(seed != 1 && dice.one_in(3));
        options.background = int(options.compression == 0 && dice.one_in(2));
        OK(create());
        OK(write_rows("particles/id", PENNA_I64,
                      numbers_from(starts[rank], starts[rank + 1] - starts[rank])));
        OK(close());
        OK(open());
        OK(penna_file_inspect(file, "particles/id", &info));
        EXPECT_EQ(std::pair(info.axes, info.dims[0]), std::pair(int64_t(1), starts.back()));

        const int first = own.roll(0, int(starts.back()));
        const int count = own.roll(0, int(starts.back()) - first);
        EXPECT_EQ(read_rows<int64_t>("particles/id", PENNA_I64, first, count), numbers_from(first, count));

        const Array array(*this, Kind::plain, 8);
        EXPECT_ALL_FAIL(penna_file_read_rows(file, "particles/id", PENNA_I64, starts.back(), int(rank == 0),
                                             array.data(), nullptr),
                        PENNA_INVALID_ARGUMENT, "it has " + std::to_string(starts.back()) + " rows");
        OK(close());
    }
}

TEST_P(File, TextAndShortArraysAreRankZeros)
{
    const std::vector<std::complex<double>> phases = {{1, double(rank)}, {3, 4}};
    const std::string longest(60000, 'x');
    std::vector<std::complex<float>> found(2);
    int64_t count = -1;

    OK(create());
    OK(penna_file_write_text(file, "solver", rank == 0 ? "écoulement" : "other"));
    OK(penna_file_write_text(file, "empty", ""));
    OK(penna_file_write_text(file, std::string(1023, 'n').c_str(), longest.c_str()));
    OK(penna_file_write_numbers(file, "phases", PENNA_C128, 2, phases.data()));
    OK(penna_file_write_numbers(file, "none", PENNA_I32, 0, nullptr));
    OK(close());
    OK(open());
    EXPECT_EQ(text("solver") + text("empty"), "écoulement");
    EXPECT_EQ(text(std::string(1023, 'n').c_str()), longest);
    OK(penna_file_read_numbers(file, "phases", PENNA_C64, 2, found.data(), nullptr));
    EXPECT_EQ(found, (std::vector<std::complex<float>>{{1, 0}, {3, 4}}));
    OK(penna_file_read_numbers(file, "none", PENNA_I32, 0, nullptr, &count));
    EXPECT_EQ(count, 0);
    EXPECT_ALL_FAIL(penna_file_read_numbers(file, "phases", PENNA_C64, 1, found.data(), &count),
                    PENNA_INVALID_ARGUMENT, "it holds 2 numbers");
    EXPECT_EQ(count, 2);
}

size_t count_of(const std::string &text, const std::string &word)
{
    size_t count = 0;

    for (size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1))
        count++;
    return count;
}

/* h5py_peer.py and vtk_peer.py read these files. */
LABELLED_TEST_P(File, OtherToolsSeePartsParticlesAndTimes, "h5py")
{
    const std::string top =
        std::getenv("TEST_FOLDER") != nullptr ? std::getenv("TEST_FOLDER") + std::string("/") : folder;
    const std::string views[] = {top + "views/everything.xdmf", top + "views/run.xdmf"};
    const penna_layout *layout = small();
    const Bytes cells = bytes_of<double>(info_of(layout), place<double>);
    const penna_dataset_options plane = {sizeof plane, {0, 2, 0}, {0, 1, 0}, {}, PENNA_F32};
    const penna_dataset_options coarse = {sizeof coarse, {0, 1, 0}, {}, {2, 2, 2}};
    const double heights[] = {0, 1, 4};
    const int32_t forces[] = {1, 2, 4};
    const std::vector<int64_t> ids = numbers_from(10L * rank, rank);

    on_first_rank([&] {
        std::filesystem::create_directory(top + "run");
        std::filesystem::create_directory(top + "views");
    });
    options.origin[0] = -1;
    options.spacing[1] = 0.5;
    options.series = views[0].c_str();
    for (const bool stretched : {true, false}) {
        path = top + (stretched ? "run/all.h5" : "run/even.h5");
        options.background = int(stretched);
        OK(create());
        OK(write("u", layout, PENNA_F64, cells));
        OK(write("plane", layout, PENNA_F64, cells, Kind::plain, &plane));
        OK(write("coarse", layout, PENNA_F64, cells, Kind::plain, &coarse));
        OK(write_rows("particles/id", PENNA_I64, ids));
        for (const auto &[name, factor] : {std::pair{"x", 1.0}, {"y", -1.0}, {"z", 0.5}}) {
            std::vector<double> positions(ids.begin(), ids.end());

            for (double &position : positions)
                position *= factor;
            OK(write_rows((std::string("particles/") + name).c_str(), PENNA_F64, positions));
            OK(write_rows((std::string("none/") + name).c_str(), PENNA_F64, std::vector<double>()));
        }
        OK(penna_file_write_text(file, "solver", "Navier-Stokes à 3D"));
        OK(penna_file_write_numbers(file, "forces", PENNA_I32, 3, forces));
        OK(stretched ? penna_file_write_coordinates(file, PENNA_Z, 3, heights) : PENNA_OK);
        OK(close());
    }

    options.series = views[1].c_str();
    for (const auto &[name, time] :
         {std::pair{"b", 7.0}, {"c", 2.5}, {"a", 0.5}, {"b", 1.0}, {"again", 2.5}}) {
        const double shift = time;

        path = top + "run/" + name + ".h5";
        OK(create());
        OK(write("u", layout, PENNA_F64,
                 bytes_of<double>(info_of(layout), [=](Index cell) { return place<double>(cell) + shift; })));
        OK(shift == 1 ? write("plane", layout, PENNA_F64, cells, Kind::plain, &plane) : PENNA_OK);
        OK(penna_file_write_attribute(file, "time", PENNA_F64, &shift));
        OK(close());
    }
    const std::string series = read_file(views[1]);
    EXPECT_EQ(count_of(series, "Spatial"), 3U);
    EXPECT_TRUE(series.find("../run/a.h5") < series.find("b.h5") &&
                series.find("b.h5") < series.find("again.h5"));

    path = top + "run/raw.bin";
    options.raw = 1;
    options.series = nullptr;
    OK(create());
    OK(penna_file_seek(file, 24));
    OK(penna_file_write_coordinates(file, PENNA_Z, 3, heights));
    OK(write("u", layout, PENNA_F64, cells));
    OK(close());
}

TEST_P(File, ASeriesOrCoordinatesThatDoNotSuitCostOnlyAWarning)
{
    const std::string series = folder + "notes.xdmf";
    const double faces[] = {0, 1, 2, 3};
    const penna_layout *layout = small();

    on_first_rank([&] { write_file(series, "<Xdmf/>"); });
    options.series = series.c_str();
    OK(create());
    OK(write("u", layout, PENNA_F64, numbered(info_of(layout), 8, 1)));
    OK(penna_file_write_coordinates(file, PENNA_Z, 4, faces));

    const std::string said = warnings_of([&] { OK(close()); });
    EXPECT_EQ(count_of(said, "not a series of Penna's") + count_of(said, "has 4 cells along z"),
              rank == 0 ? 2U : 0U);
    EXPECT_EQ(read_file(series), "<Xdmf/>");
    on_first_rank([&] { std::filesystem::remove(series); });
    expect_saved(layout, 1);
}

} // namespace
