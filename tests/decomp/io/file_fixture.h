/* The fixture of the tests of HDF5 files. */
#pragma once

#include "tests/support/shapes.h"

#include <complex>
#include <cstring>
#include <filesystem>
#include <set>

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

template <typename T>
Bytes as_bytes(const std::vector<T> &values)
{
    const auto *first = reinterpret_cast<const unsigned char *>(values.data());

    return {first, first + values.size() * sizeof(T)};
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
        if (!IsSkipped() && options.raw == 0 && store_find() == nullptr)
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
                       Kind kind = Kind::plain, const penna_dataset_options *part = nullptr) const
    {
        const Array array(*this, kind, cells.size());

        array.write(cells);
        const penna_status status = part != nullptr
                                        ? penna_file_write_part(file, name, layout, type, array.data(), part)
                                        : penna_file_write(file, name, layout, type, array.data());
        EXPECT_TRUE(same_bytes(array.read(), cells));
        return status;
    }

    /** A read that fails leaves the array as it was. */
    penna_status read(const char *name, const penna_layout *layout, penna_type type,
                      const Bytes &expected = {}, const penna_dataset_options *part = nullptr) const
    {
        const size_t bytes = info_of(layout).count * penna_type_size(type);
        const Array array(*this, Kind::plain, bytes);
        const penna_status status = part != nullptr
                                        ? penna_file_read_part(file, name, layout, type, array.data(), part)
                                        : penna_file_read(file, name, layout, type, array.data());

        EXPECT_TRUE(same_bytes(array.read(), status == PENNA_OK ? expected : Bytes(bytes, poison))) << name;
        return status;
    }

    template <typename T>
    penna_status write_rows(const char *name, penna_type type, const std::vector<T> &rows,
                            const penna_dataset_options *how = nullptr) const
    {
        const Array array(*this, Kind::plain, rows.size() * sizeof(T));

        array.write(as_bytes(rows));
        return penna_file_write_rows(file, name, type, int64_t(rows.size()), array.data(), how);
    }

    template <typename T>
    std::vector<T> read_rows(const char *name, penna_type type, int64_t first, int64_t count,
                             const penna_dataset_options *how = nullptr) const
    {
        const Array array(*this, Kind::plain, size_t(count) * sizeof(T));
        std::vector<T> rows(count);

        OK(penna_file_read_rows(file, name, type, first, count, array.data(), how));

        const Bytes found = array.read();
        std::copy(found.begin(), found.end(), reinterpret_cast<unsigned char *>(rows.data()));
        return rows;
    }

    std::string text(const char *name) const
    {
        int64_t length = -1;

        OK(penna_file_read_text(file, name, 0, nullptr, &length));

        std::string found(length, '?');
        OK(penna_file_read_text(file, name, length + 1, found.data(), nullptr));
        return found;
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
