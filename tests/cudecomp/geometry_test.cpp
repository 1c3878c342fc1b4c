#include "tests/cudecomp/fixture.h"

#include <algorithm>
#include <fstream>
#include <map>
#include <sstream>

namespace
{

using List = std::vector<int64_t>;
using Row = std::map<std::string, std::string>;

std::vector<Row> recorded_rows()
{
    std::ifstream file(GEOMETRY_CSV);
    std::vector<std::string> names;
    std::vector<Row> rows;

    for (std::string line; std::getline(file, line);) {
        std::istringstream fields(line[0] == '#' ? "" : line);
        std::vector<std::string> values;

        for (std::string field; std::getline(fields, field, ',');)
            values.push_back(field);
        if (names.empty()) {
            names = values;
            continue;
        }
        rows.emplace_back();
        for (size_t i = 0; i < names.size(); i++)
            rows.back()[names[i]] = values.at(i);
    }
    return rows;
}

List list(const Row &row, const char *name)
{
    std::istringstream words(row.at(name));
    List values;

    for (int64_t value = 0; words >> value;)
        values.push_back(value);
    return values;
}

Triple three(const Row &row, const char *name, size_t first = 0)
{
    const List values = list(row, name);

    return {int32_t(values.at(first)), int32_t(values.at(first + 1)), int32_t(values.at(first + 2))};
}

int64_t round_up(int64_t elements)
{
    return (elements + 63) / 64 * 64;
}

class Geometry : public Fixture
{
protected:
    static Config config_of(const Row &row)
    {
        const List pdims = list(row, "pdims");
        Config made = config(three(row, "gdims"), {int32_t(pdims[0]), int32_t(pdims[1])});

        set(made.gdims_dist, three(row, "gdims_dist"));
        made.rank_order =
            row.at("rank_order") == "col" ? CUDECOMP_RANK_ORDER_COL_MAJOR : CUDECOMP_RANK_ORDER_DEFAULT;
        for (size_t axis = 0; axis < 3; axis++) {
            made.transpose_axis_contiguous[axis] = three(row, "axis_contiguous")[axis];
            set(made.transpose_mem_order[axis], three(row, "mem_order", 3 * axis));
        }
        return made;
    }

    List neighbours(cudecompGridDesc_t grid, int axis, bool periodic) const
    {
        List found;

        for (int side = 0; side < 6; side++)
            found.push_back(shifted(grid, axis, side / 2, side % 2 ? 1 : -1, periodic));
        return found;
    }

    int32_t shifted(cudecompGridDesc_t grid, int axis, int dim, int displacement, bool periodic) const
    {
        int32_t found = -2;

        OK(cudecompGetShiftedRank(handle, grid, axis, dim, displacement, periodic, &found));
        return found;
    }

    void expect_row(cudecompGridDesc_t grid, const Row &row) const
    {
        SCOPED_TRACE("case " + row.at("case") + ", axis " + row.at("axis"));
        const int axis = std::stoi(row.at("axis"));
        const Pencil info = pencil(grid, axis, {three(row, "halo"), three(row, "padding")});

        EXPECT_EQ(triple(info.shape), three(row, "shape"));
        EXPECT_EQ(triple(info.lo), three(row, "lo"));
        EXPECT_EQ(triple(info.hi), three(row, "hi"));
        EXPECT_EQ(triple(info.order), three(row, "order"));
        EXPECT_EQ(triple(info.halo_extents), three(row, "halo"));
        EXPECT_EQ(triple(info.padding), three(row, "padding"));
        EXPECT_EQ(List{info.size}, list(row, "size"));
        EXPECT_EQ(neighbours(grid, axis, false), list(row, "neighbours"));
        EXPECT_EQ(neighbours(grid, axis, true), list(row, "neighbours_periodic"));
    }

    /** The rows of this rank among those of @p size ranks. A case's rows stand together, from axis 0. */
    int expect_rows(const std::vector<Row> &rows, int size) const
    {
        cudecompGridDesc_t grid = nullptr;
        int checked = 0;

        for (const Row &row : rows) {
            if (list(row, "pdims")[0] * list(row, "pdims")[1] != size || std::stoi(row.at("rank")) != rank)
                continue;
            grid = row.at("axis") == "0" ? describe(config_of(row)) : grid;
            expect_row(grid, row);
            checked++;
        }
        return checked;
    }

    /** Of the y axis of X pencils, over as many rows as there are ranks. */
    List split(int32_t length, Triple dist) const
    {
        Config made = config({3, length, 3}, {ranks, 1});
        List cells(ranks);

        set(made.gdims_dist, dist);
        const Pencil info = pencil(describe(made), 0);
        const int64_t own = info.hi[1] - info.lo[1] + 1;
        EXPECT_EQ(info.size, 9 * own);
        MPI_Allgather(&own, 1, MPI_INT64_T, cells.data(), 1, MPI_INT64_T, MPI_COMM_WORLD);
        return cells;
    }
};

TEST_F(Geometry, IsAsCuDecompRecordedIt)
{
    const std::vector<Row> rows = recorded_rows();
    int checked = 0;

    ASSERT_EQ(rows.size(), 840U);
    for (int size = 1; size <= ranks; size++) {
        MPI_Comm some = MPI_COMM_NULL;

        MPI_Comm_split(MPI_COMM_WORLD, rank < size ? 0 : MPI_UNDEFINED, rank, &some);
        reopen(some);
        if (rank < size) {
            MPI_Comm_free(&some); /* the handle has its own */
            checked += expect_rows(rows, size);
        }
    }
    MPI_Allreduce(MPI_IN_PLACE, &checked, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    EXPECT_EQ(checked, std::count_if(rows.begin(), rows.end(), [&](const Row &row) {
                  return list(row, "pdims")[0] * list(row, "pdims")[1] <= ranks;
              }));
}

TEST_F(Geometry, Splits)
{
    if (ranks != 4)
        GTEST_SKIP() << "it needs 4 ranks";
    EXPECT_EQ(split(10, none), (List{3, 3, 2, 2}));
    EXPECT_EQ(split(10, {3, 8, 3}), (List{2, 2, 2, 4}));
    EXPECT_EQ(split(10, {0, 8, 3}), (List{3, 3, 2, 2})); /* not all three are set */
    EXPECT_EQ(split(10, {3, 2, 3}), (List{1, 9, 0, 0}));
    EXPECT_EQ(split(3, none), (List{1, 1, 1, 0}));
}

TEST_F(Geometry, MemoryOrderGoesBeforeContiguity)
{
    Config made = config({7, 9, 8}, squarest());

    for (int axis = 0; axis < 3; axis++) {
        made.transpose_axis_contiguous[axis] = true;
        set(made.transpose_mem_order[axis], {2, 1, 0});
    }
    EXPECT_EQ(triple(pencil(describe(made), 1).order), (Triple{2, 1, 0}));
}

TEST_F(Geometry, ShiftsOfAnyLength)
{
    cudecompGridDesc_t grid = describe(config({7, 9, 8}, {1, ranks}));

    for (int steps = -13; steps <= 13; steps++) {
        const int reached = rank + steps;

        EXPECT_EQ(shifted(grid, 0, 2, steps, true), (reached % ranks + ranks) % ranks);
        EXPECT_EQ(shifted(grid, 0, 2, steps, false), reached >= 0 && reached < ranks ? reached : -1);
        EXPECT_EQ(shifted(grid, 2, 2, steps, true), rank);
        EXPECT_EQ(shifted(grid, 2, 2, steps, false), steps == 0 ? rank : -1);
    }
}

TEST_F(Geometry, WorkspacesAreCuDecomps)
{
    const Triple halo = {1, 3, 2};

    for (const Grid pdims : grids()) {
        for (const Triple dist : {none, Triple{12, 18, 12}}) {
            Config made = config({17, 23, 19}, pdims);
            std::array<int64_t, 3> largest = {};
            int64_t expected = 0;
            int64_t found = 0;

            set(made.gdims_dist, dist);
            cudecompGridDesc_t grid = describe(made);
            for (int axis = 0; axis < 3; axis++) {
                const Pencil info = pencil(grid, axis, {halo});

                expected = 0;
                for (int dim = 0; dim < 3; dim++)
                    expected = std::max(expected, 4 * round_up(halo[dim] * info.size / info.shape[dim]));
                OK(cudecompGetHaloWorkspaceSize(handle, grid, axis, halo.data(), &found));
                EXPECT_EQ(found, expected);
                largest[axis] = pencil(grid, axis).size;
            }
            MPI_Allreduce(MPI_IN_PLACE, largest.data(), 3, MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD);
            expected = 0;
            for (int step = 0; step < 4; step++)
                expected = std::max(expected, round_up(largest[stops[step]]) + largest[stops[step + 1]]);
            OK(cudecompGetTransposeWorkspaceSize(handle, grid, &found));
            EXPECT_EQ(found, expected);
        }
    }
}

} // namespace
