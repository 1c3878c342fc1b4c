/* Grids, layouts and their queries. The other suites trust what these check. */
#include "tests/support/shapes.h"

#include <cstddef>
#include <cstring>

namespace
{

class Layout : public Fixture
{
};

Index triple(const int64_t values[3])
{
    return {values[0], values[1], values[2]};
}

TEST_P(Layout, EveryCellHasOneOwnerAndOnePlace)
{
    for (int seed = 0; seed < case_count(40); seed++) {
        Dice dice(seed);
        const Index dims = dice.dims(12);
        penna_layout *layout = random_layout(*this, dice, dims, random_layout_options(dice, rank));
        const penna_layout_info own = info_of(layout);
        std::vector<int> owners(cells_in(dims.data()));
        std::vector<int> places(own.count);
        std::vector<penna_layout_info> all(ranks);

        for_each_cell(own, [&](Index cell, size_t at) {
            int owner = -1;

            OK(penna_layout_owner(layout, cell.data(), &owner));
            EXPECT_EQ(owner, rank);
            EXPECT_EQ(places.at(at)++, 0);
            owners.at(cell[0] + dims[0] * (cell[1] + dims[1] * cell[2]))++;
        });
        MPI_Allreduce(MPI_IN_PLACE, owners.data(), int(owners.size()), MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        EXPECT_EQ(owners, std::vector<int>(owners.size(), 1)) << "seed " << seed;

        MPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, MPI_COMM_WORLD);
        for (int other = 0; other < ranks; other++) {
            const penna_layout_info asked = info_of(layout, other);

            EXPECT_EQ(std::memcmp(&asked, &all[other], sizeof asked), 0) << "seed " << seed;
        }
        OK(penna_layout_destroy(layout));
    }
}

TEST_P(Layout, HalosAndPaddingLieAroundTheInterior)
{
    auto grid_options = sized<penna_grid_options>();
    std::vector<int64_t> split(ranks);
    penna_grid *made = nullptr;

    split.back() = 7;
    grid_options.dims[0] = 5;
    grid_options.dims[1] = 6;
    grid_options.dims[2] = 7;
    grid_options.ranks[1] = ranks;
    grid_options.z_over_columns = split.data();
    OK(penna_grid_create(context, &grid_options, &made));

    const penna_layout_options options = {
        sizeof options, {PENNA_Y, PENNA_Z, PENNA_X}, 0, {1, 2, 0}, {1, 0, 3}, {0, 4, 0}};
    const penna_layout *layout = pencil(made, PENNA_X, options);
    const penna_layout_info last = info_of(layout, ranks - 1);
    EXPECT_EQ(triple(last.extent), (Index{5, 6, 7}));
    EXPECT_EQ(triple(last.shape), (Index{7, 12, 10}));
    EXPECT_EQ(triple(last.stride), (Index{120, 1, 12}));
    EXPECT_EQ(last.first, 122);
    EXPECT_EQ(last.count, 840);
    EXPECT_EQ(info_of(layout).count, rank == ranks - 1 ? 840 : 0);
}

TEST_P(Layout, RanksKnowTheirRowColumnAndNeighbours)
{
    const auto [rows, columns] = squarest();

    for (const int order : {PENNA_ROW_MAJOR, PENNA_COLUMN_MAJOR}) {
        const penna_grid_options options = {
            sizeof options, {12, 12, 12}, {rows, 0}, order, 0, {}, {}, {}, {}};
        const int row = order == PENNA_ROW_MAJOR ? rank / columns : rank % rows;
        const int column = order == PENNA_ROW_MAJOR ? rank % columns : rank / rows;
        auto info = sized<penna_grid_info>();
        penna_grid *made = nullptr;
        std::array<MPI_Comm, 2> lines{};
        std::array<int, 2> places{};

        OK(penna_grid_create(context, &options, &made));
        OK(penna_grid_query(made, &info));
        OK(penna_grid_communicators(made, lines.data(), &lines[1]));
        MPI_Comm_rank(lines[0], &places[1]);
        MPI_Comm_rank(lines[1], places.data());
        EXPECT_EQ(info.ranks[1], columns);
        EXPECT_EQ((std::array<int, 2>{info.position[0], info.position[1]}),
                  (std::array<int, 2>{row, column}));
        EXPECT_EQ(places, (std::array<int, 2>{row, column}));

        const std::array<const penna_layout *, 3> pencils = {pencil(made, 0), pencil(made, 1),
                                                             pencil(made, 2)};
        for (int test = 0; test < 3 * 3 * 7 * 2; test++) {
            const int axis = test % 3;
            const int whole = test / 3 % 3;
            const int steps = test / 9 % 7 - 3;
            const int periodic = test / 63;
            const penna_layout *layout = pencils[whole];
            const penna_layout_info own = info_of(layout);
            Index cell = triple(own.start);
            int expected = -1;
            int found = -2;

            cell[axis] += steps * own.extent[axis];
            if (periodic != 0)
                cell[axis] = (cell[axis] + 120) % 12;
            if (cell[axis] >= 0 && cell[axis] < 12)
                OK(penna_layout_owner(layout, cell.data(), &expected));
            OK(penna_grid_neighbour(made, whole, axis, steps, periodic, &found));
            EXPECT_EQ(found, expected) << "test " << test;
        }
    }
}

TEST_P(Layout, StructsOfOtherReleasesWork)
{
    struct {
        penna_layout_options known = sized<penna_layout_options>();
        int64_t later = 0;
    } newer;
    penna_grid *made = grid({4, 6, 6}, squarest());
    penna_layout *layout = nullptr;
    auto older = sized<penna_layout_options>();
    auto info = sized<penna_layout_info>();

    older.size = offsetof(penna_layout_options, halo_low);
    older.halo_low[0] = -7;
    OK(penna_layout_pencil(made, PENNA_X, &older, &layout));
    info.size = offsetof(penna_layout_info, start);
    info.start[0] = -7;
    OK(penna_layout_query(layout, 0, &info));
    EXPECT_EQ(triple(info.dims), (Index{4, 6, 6}));
    EXPECT_EQ(info.start[0], -7);

    newer.known.size = sizeof newer;
    OK(penna_layout_pencil(made, PENNA_X, &newer.known, &layout));
    newer.later = 1;
    EXPECT_ALL_FAIL(penna_layout_pencil(made, PENNA_X, &newer.known, &layout), PENNA_UNSUPPORTED,
                    "does not have");
}

IN_EVERY_MEMORY(Layout);

} // namespace
