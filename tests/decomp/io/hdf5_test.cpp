/* Beside a solver that uses HDF5 itself, on the targets that file_test.cpp lists. */
#include "tests/decomp/io/file_fixture.h"

#include <hdf5.h>

namespace
{

TEST_P(File, AfterH5closeNothingReachesTheSolversFile)
{
    const penna_layout *layout = small();
    const double time = 1;

    save(layout, 1);
    for (const bool writes : {true, false}) {
        std::array<hid_t, 3> own{};

        OK(H5close() < 0 ? PENNA_SYSTEM_ERROR
                         : (writes ? create() : open())); // so that it has the first identifier
        H5close();
        for (size_t i = 0; i < own.size(); i++)
            own[i] = H5Fcreate((own_folder / ("own" + std::to_string(i))).c_str(), H5F_ACC_TRUNC, H5P_DEFAULT,
                               H5P_DEFAULT);
        if (writes) {
            EXPECT_ALL_FAIL(write("u", layout, PENNA_F64, numbered(info_of(layout), 8, 2)),
                            PENNA_SYSTEM_ERROR, "H5close");
            EXPECT_ALL_FAIL(penna_file_write_attribute(file, "time", PENNA_F64, &time), PENNA_SYSTEM_ERROR,
                            "H5close");
            EXPECT_ALL_FAIL(close(), PENNA_SYSTEM_ERROR, "was not written");
        } else {
            EXPECT_ALL_FAIL(read("u", layout, PENNA_F64), PENNA_SYSTEM_ERROR, "H5close");
            OK(close());
        }
        for (size_t i = 0; i < own.size(); i++) {
            EXPECT_EQ(H5Lexists(own[i], "u", H5P_DEFAULT) + H5Aexists(own[i], "time"), 0);
            EXPECT_EQ(H5Fclose(own[i]), 0);
            std::filesystem::remove(own_folder / ("own" + std::to_string(i)));
        }
        expect_saved(layout, 1);
    }
}

TEST_P(File, Hdf5sOwnComplexNumbersAreRead)
{
#if H5_VERS_MAJOR < 2
    GTEST_SKIP() << "they came with HDF5 2";
#else
    const penna_layout *layout = small();

    on_first_rank([&] {
        const hsize_t shape[] = {3, 4, 5};
        const hid_t made = H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
        const hid_t space = H5Screate_simple(3, shape, nullptr);
        const hid_t type = H5Tcomplex_create(H5T_NATIVE_FLOAT);
        const hid_t dataset = H5Dcreate2(made, "u", type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
        std::vector<std::complex<float>> cells;

        for (int i = 0; i < 60; i++)
            cells.push_back(complex_place<float>({i % 5, i / 5 % 4, i / 20}));
        EXPECT_EQ(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, cells.data()), 0);
        for (const hid_t id : {dataset, type, space, made})
            H5Idec_ref(id);
    });
    OK(open());
    OK(read("u", layout, PENNA_C128, bytes_of<std::complex<double>>(info_of(layout), complex_place<double>)));
#endif
}

} // namespace
