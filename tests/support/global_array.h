/* A whole array that every rank holds, with x fastest, and the way between it and a layout's arrays. */
#pragma once

#include "tests/support/numbers.h"
#include "tests/support/shapes.h"

#include <cmath>

class GlobalArray
{
public:
    Index dims;
    int parts; // numbers in a cell
    std::vector<double> values;

    explicit GlobalArray(Index dims, int parts = 1)
        : dims(dims), parts(parts), values(cells_in(dims.data()) * parts)
    {
    }

    /** The numbers are floats, so that either precision holds them. */
    GlobalArray(Dice &dice, Index dims, int parts = 1) : GlobalArray(dims, parts)
    {
        for (double &value : values)
            value = float(dice.real());
    }

    double &operator()(Index cell, int part = 0) { return values[place(cell) + part]; }
    double operator()(Index cell, int part = 0) const { return values[place(cell) + part]; }

    void for_each(const std::function<void(Index)> &visit) const
    {
        for (int64_t i = 0; i < cells_in(dims.data()); i++)
            visit({i % dims[0], i / dims[0] % dims[1], i / dims[0] / dims[1]});
    }

    /** This rank's array, poisoned but for its interior. */
    Bytes local(const penna_layout_info &info, bool is_float) const
    {
        return is_float ? local_of<float>(info) : local_of<double>(info);
    }

    /** Collective. Takes the interiors of the ranks' arrays, and expects the rest of them to be poisoned. */
    void gather(const Bytes &array, const penna_layout_info &info, bool is_float)
    {
        const std::vector<float> floats = numbers_of<float>(is_float ? array : Bytes());
        const std::vector<double> doubles = numbers_of<double>(is_float ? Bytes() : array);

        std::fill(values.begin(), values.end(), -0.0);
        for_each_cell(info, [&](Index cell, size_t at) {
            for (int part = 0; part < parts; part++)
                (*this)(cell, part) = is_float ? floats[at * parts + part] : doubles[at * parts + part];
        });
        EXPECT_TRUE(same_bytes(array, local(info, is_float))) << "a halo or padding was written";
        MPI_Allreduce(MPI_IN_PLACE, values.data(), int(values.size()), MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }

    /** Of any number; NaN if one is. */
    double largest() const
    {
        double most = 0;

        for (const double value : values)
            most = std::abs(value) > most || std::isnan(value) ? std::abs(value) : most;
        return most;
    }

private:
    size_t place(Index cell) const { return (cell[0] + dims[0] * (cell[1] + dims[1] * cell[2])) * parts; }

    template <typename Real>
    Bytes local_of(const penna_layout_info &info) const
    {
        std::vector<Real> array = numbers_of<Real>(Bytes(info.count * parts * sizeof(Real), poison));

        for_each_cell(info, [&](Index cell, size_t at) {
            for (int part = 0; part < parts; part++)
                array[at * parts + part] = Real((*this)(cell, part));
        });
        return bytes_of(array);
    }
};
