/* Other tools' files, which foreign.py writes. They run on the targets that file_test.cpp lists. */
#include "tests/decomp/io/file_fixture.h"

#include <cmath>

namespace
{

#define OPEN_FOREIGN(name)                                         \
    if (std::getenv("TEST_FOLDER") == nullptr)                     \
        GTEST_SKIP() << "files.sh runs it, with files from h5py";  \
    path = std::getenv("TEST_FOLDER") + std::string("/") + (name); \
    OK(open())

template <typename T>
Bytes places_of(const penna_layout *layout)
{
    return bytes_of<T>(info_of(layout), place<T>);
}

template <typename T>
Bytes places_after(const penna_layout *layout, T first)
{
    return bytes_of<T>(info_of(layout), [&](Index cell) { return cell == Index{} ? first : place<T>(cell); });
}

penna_dataset_options converting()
{
    auto options = sized<penna_dataset_options>();

    options.convert = 1;
    return options;
}

LABELLED_TEST_P(File, PackedValuesAreUnpacked, "h5py")
{
    OPEN_FOREIGN("packed.nc");
    const penna_layout *layout = small();
    auto as_stored = sized<penna_dataset_options>();
    auto info = sized<penna_dataset_info>();
    std::array<float, 2> levels{};

    for (const char *name : {"scaled", "short", "offset", "unsigned", "zero-fill"})
        OK(read(name, layout, PENNA_F64, places_of<double>(layout)));
    for (const char *name : {"scaled", "short"})
        OK(read(name, layout, PENNA_F32, places_of<float>(layout)));
    OK(penna_file_inspect(file, "short", &info));
    EXPECT_EQ(info.type, PENNA_F64);
    OK(penna_file_read_numbers(file, "levels", PENNA_F32, 2, levels.data(), nullptr));
    EXPECT_EQ(levels, (std::array<float, 2>{0.5, 1}));

    as_stored.keep_packed = 1;
    const auto stored = [](Index cell) { return 2 * place<int>(cell) - 200; };
    OK(read("short", layout, PENNA_I32, bytes_of<int32_t>(info_of(layout), stored)));
    OK(read("scaled", layout, PENNA_F32, bytes_of<float>(info_of(layout), stored), &as_stored));
    for (const auto &[name, words] :
         {std::pair{"wordy", "scale_factor is not applied"}, {"offset", "not marked as netCDF"}}) {
        const std::string said = warnings_of(
            [&, dataset = name] { OK(read(dataset, layout, PENNA_F64, places_of<double>(layout))); });

        EXPECT_EQ(said.find(words) != std::string::npos, rank == 0) << said;
    }
    OK(penna_file_inspect(file, "unsigned", &info));
    EXPECT_EQ(info.type, PENNA_F64);
}

LABELLED_TEST_P(File, MissingValuesAreNan, "h5py")
{
    OPEN_FOREIGN("packed.nc");
    const penna_layout *layout = small();
    const penna_dataset_options narrow = converting();

    for (const char *name : {"default", "default-f4", "default-short", "fill", "missing"}) {
        OK(read(name, layout, PENNA_F64, places_after<double>(layout, NAN)));
        OK(read(name, layout, PENNA_F32, places_after<float>(layout, NAN), &narrow));
    }
}

TEST_P(File, AScaleFactorInAFileOfPennasIsTheSolversOwn)
{
    const penna_layout *layout = small();
    const double expansion = 0.25;

    OK(create());
    OK(write("u", layout, PENNA_F64, places_of<double>(layout)));
    OK(penna_file_write_attribute(file, "u/scale_factor", PENNA_F64, &expansion));
    OK(close());
    OK(open());
    OK(read("u", layout, PENNA_F64, places_of<double>(layout)));
}

LABELLED_TEST_P(File, AMissingPartIsNamed, "h5py")
{
    OPEN_FOREIGN("gaps.h5");
    const penna_layout *layout = small();
    const penna_layout *lower = pencil(grid({5, 4, 2}, {}), PENNA_X);
    auto part = sized<penna_dataset_options>();

    EXPECT_EQ(warnings_of([&] { OK(read("whole", layout, PENNA_F64, places_of<double>(layout))); }), "");
    for (const char *name : {"gone", "nested"})
        EXPECT_ALL_FAIL(read(name, layout, PENNA_F64), PENNA_SYSTEM_ERROR,
                        "its part parts/gone.h5 is missing");
    EXPECT_ALL_FAIL(read("renamed", layout, PENNA_F64), PENNA_SYSTEM_ERROR,
                    "its part \"v\" in parts/there.h5");
    std::array<double, 60> all{};
    EXPECT_ALL_FAIL(penna_file_read_numbers(file, "gone", PENNA_F64, 60, all.data(), nullptr),
                    PENNA_SYSTEM_ERROR, "parts/gone.h5");
    part.count[2] = 2;
    OK(read("gone", lower, PENNA_F64, places_of<double>(lower), &part));
}

LABELLED_TEST_P(File, WhatWasNeverWrittenIsCounted, "h5py")
{
    OPEN_FOREIGN("gaps.h5");
    const penna_layout *layout = small();

    for (const auto &[name, planes] :
         {std::pair{"unwritten", 0}, {"begun", 2}, {"unmapped", 2}, {"hollow", 2}, {"complete", 3}}) {
        const Bytes expected = bytes_of<double>(info_of(layout), [written = planes](Index cell) {
            return cell[2] < written ? place<double>(cell) : 0;
        });
        const std::string said =
            warnings_of([&, dataset = name] { OK(read(dataset, layout, PENNA_F64, expected)); });

        if (rank == 0 && planes < 3)
            EXPECT_NE(said.find(std::to_string(60 - 20 * planes) + " of the 60 values read from \"" + name),
                      std::string::npos)
                << said;
        else
            EXPECT_EQ(said, "");
    }
}

LABELLED_TEST_P(File, TimesAndComponentsAreChosenByIndex, "h5py")
{
    OPEN_FOREIGN("axes.h5");
    const penna_layout *layout = small();
    const Bytes expected = places_of<double>(layout);
    const auto choice = [](int outer, int inner, std::array<int64_t, 2> index) {
        return penna_dataset_options{sizeof(penna_dataset_options), {}, {}, {}, 0, 0, 0, outer, inner, 0,
                                     {index[0], index[1]}};
    };
    auto info = sized<penna_dataset_info>();

    for (const char *name : {"time1", "ones"}) {
        OK(read(name, layout, PENNA_F64, expected));
        OK(penna_file_inspect(file, name, &info));
        EXPECT_EQ((Index{info.dims[0], info.dims[1], info.dims[2]}), (Index{5, 4, 3}));
    }
    for (const auto &[name, how] : {std::pair{"time3", choice(1, 0, {1})},
                                    {"vector", choice(0, 1, {2})},
                                    {"both", choice(1, 1, {1, 2})}}) {
        OK(read(name, layout, PENNA_F64, expected, &how));
        EXPECT_ALL_FAIL(read(name, layout, PENNA_F64), PENNA_INVALID_ARGUMENT, "outer_axes and index");
    }
    OK(penna_file_inspect(file, "both", &info));
    EXPECT_EQ(std::vector<int64_t>(info.shape, info.shape + info.axes),
              (std::vector<int64_t>{2, 3, 4, 5, 3}));
    OK(read("pairs", layout, PENNA_C128,
            bytes_of<std::complex<double>>(info_of(layout), complex_place<double>)));

    const penna_dataset_options late = choice(1, 0, {3});
    const penna_dataset_options column = choice(0, 1, {2});
    EXPECT_ALL_FAIL(read("time3", layout, PENNA_F64, {}, &late), PENNA_INVALID_ARGUMENT,
                    "entry 4 of an axis of 3");
    EXPECT_EQ(read_rows<double>("positions", PENNA_F64, 1, 2, &column), (std::vector<double>{12, 22}));
    EXPECT_EQ(read_rows<double>("column", PENNA_F64, 1, 2), (std::vector<double>{10, 20}));
}

LABELLED_TEST_P(File, NumbersAreConvertedWhereTheCallerAllowsIt, "h5py")
{
    OPEN_FOREIGN("types.h5");
    const penna_layout *layout = small();
    const penna_dataset_options allowed = converting();
    const Array array(*this, Kind::plain, 8 * info_of(layout).count);

    for (const char *name : {"f8", "long", "u8"}) {
        EXPECT_ALL_FAIL(read(name, layout, PENNA_F32), PENNA_INVALID_ARGUMENT, "convert");
        OK(read(name, layout, PENNA_F32, places_of<float>(layout), &allowed));
    }
    OK(read("u8", layout, PENNA_I32, places_of<int32_t>(layout), &allowed));
    OK(read("infinite", layout, PENNA_F32, places_after<float>(layout, INFINITY), &allowed));
    OK(read("c16", layout, PENNA_C64, bytes_of<std::complex<float>>(info_of(layout), complex_place<float>),
            &allowed));
    OK(read("mask", layout, PENNA_I32,
            bytes_of<int32_t>(info_of(layout), [](Index cell) { return place<int>(cell) > 100; })));
    EXPECT_ALL_FAIL(read("f8", layout, PENNA_I64, {}, &allowed), PENNA_INVALID_ARGUMENT,
                    "it is 5 x 4 x 3 f64");
    for (const auto &[name, type] : {std::pair{"huge", PENNA_F32},
                                     {"huge-big-endian", PENNA_F32},
                                     {"huge-i8", PENNA_I32},
                                     {"huge-c16", PENNA_C64}})
        EXPECT_ALL_FAIL(penna_file_read_part(file, name, layout, type, array.data(), &allowed),
                        PENNA_INVALID_ARGUMENT, "beyond the range");
}

LABELLED_TEST_P(File, ScalarsTextAndShortArraysAreRead, "h5py")
{
    OPEN_FOREIGN("attributes.h5");
    std::array<int32_t, 4> numbers{};
    int64_t count = 0;
    float single = 7;

    EXPECT_EQ(attribute<double>("scalar", PENNA_F64), 1.5);
    EXPECT_EQ(attribute<float>("digits", PENNA_F32), 1.5);
    EXPECT_EQ(attribute<double>("fortran", PENNA_F64), 0.1);
    EXPECT_EQ(attribute<int32_t>("step", PENNA_I32), 100);
    EXPECT_EQ(attribute<int64_t>("yes", PENNA_I64), 1);
    EXPECT_EQ(text("words") + text("empty") + text("full") + text("title"), "déjà vuno NULa dataset");
    OK(penna_file_read_numbers(file, "three", PENNA_I32, 4, numbers.data(), &count));
    EXPECT_EQ(std::pair(numbers, count), std::pair(std::array<int32_t, 4>{1, 2, 3, 0}, int64_t(3)));
    OK(read("scalar", pencil(grid({1, 1, 1}, {}), PENNA_X), PENNA_F64,
            rank == 0 ? as_bytes(std::vector{1.5}) : Bytes()));

    EXPECT_ALL_FAIL(penna_file_read_attribute(file, "huge", PENNA_F32, &single), PENNA_INVALID_ARGUMENT,
                    "1e+300");
    EXPECT_ALL_FAIL(penna_file_read_attribute(file, "half", PENNA_I32, &single), PENNA_INVALID_ARGUMENT,
                    "it is 0.5");
    EXPECT_ALL_FAIL(penna_file_read_attribute(file, "words", PENNA_F32, &single), PENNA_INVALID_ARGUMENT,
                    "\"déjà vu\", which is no number");
    EXPECT_ALL_FAIL(penna_file_read_text(file, "words", 4, reinterpret_cast<char *>(&single), &count),
                    PENNA_INVALID_ARGUMENT, "it has 9 bytes");
    EXPECT_EQ(single, 7);
}

LABELLED_TEST_P(File, AFormatThatHdf5CannotReadIsNamed, "h5py")
{
    OPEN_FOREIGN("newer.h5");
    EXPECT_ALL_FAIL(read("u", small(), PENNA_F64), PENNA_UNSUPPORTED, "needs a newer HDF5");
    path = std::getenv("TEST_FOLDER") + std::string("/classic.nc");
    EXPECT_ALL_FAIL(open(), PENNA_UNSUPPORTED, "it is netCDF-3");
}

} // namespace
