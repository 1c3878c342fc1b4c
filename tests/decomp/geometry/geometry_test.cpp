/* Geometry needs no ranks, so these try process grids that the other suites cannot start. */
#include "tests/support/shapes.h"

namespace
{

layout pencils(Index dims, int rows, int columns, int axis)
{
    layout made{};

    std::copy(dims.begin(), dims.end(), made.tiling.dims);
    made.tiling.parts[0] = rows;
    made.tiling.parts[1] = columns;
    made.tiling.pencil = axis;
    made.order[1] = 1;
    made.order[2] = 2;
    return made;
}

/** Counts each element that a move touches. */
void count_visits(const int64_t extent[3], const view &side, std::vector<int> &counts)
{
    for (int64_t z = 0; z < extent[2]; z++)
        for (int64_t y = 0; y < extent[1]; y++)
            for (int64_t x = 0; x < extent[0]; x++)
                counts.at(side.offset + x * side.stride[0] + y * side.stride[1] + z * side.stride[2])++;
}

TEST(Geometry, TheFirstPartsTakeTheRemainder)
{
    const layout x = pencils({7, 11, 13}, 3, 2, PENNA_X);
    const box last = tiling_box(&x.tiling, 5);
    const box second = tiling_box(&x.tiling, 2);

    EXPECT_EQ((Index{last.start[0], last.start[1], last.start[2]}), (Index{0, 8, 7}));
    EXPECT_EQ((Index{last.extent[0], last.extent[1], last.extent[2]}), (Index{7, 3, 6}));
    EXPECT_EQ((Index{second.extent[0], second.extent[1], second.extent[2]}), (Index{7, 4, 7}));
}

TEST(Geometry, EveryCellIsSentOnceAndReceivedOnce)
{
    for (const auto [rows, columns] : {std::array<int, 2>{3, 2}, {2, 3}, {5, 1}, {4, 7}, {13, 15}}) {
        for (int pair = 0; pair < 9; pair++) {
            const layout from = pencils({7, 11, 13}, rows, columns, pair / 3);
            const layout to = pencils({7, 11, 13}, rows, columns, pair % 3);
            int64_t cells = 0;

            for (int rank = 0; rank < rows * columns; rank++) {
                std::vector<int> read(layout_array(&from, rank).count);
                std::vector<int> written(layout_array(&to, rank).count);
                traffic found{};

                OK(traffic_of_transpose(&from, &to, rank, &found));
                for (const struct link *link = found.links; link < found.links + found.count; link++) {
                    for (size_t i = 0; i < link->sends.count; i++)
                        count_visits(link->sends.moves[i].extent, link->sends.moves[i].from, read);
                    for (size_t i = 0; i < link->receives.count; i++)
                        count_visits(link->receives.moves[i].extent, link->receives.moves[i].to, written);
                    cells += link->sends.cells;
                }
                traffic_release(&found);
                EXPECT_EQ(read, std::vector<int>(read.size(), 1));
                EXPECT_EQ(written, std::vector<int>(written.size(), 1));
            }
            EXPECT_EQ(cells, 1001);
        }
    }
}

TEST(Geometry, CountsBeyond32Bits)
{
    const layout x = pencils({1536, 1536, 1536}, 2, 2, PENNA_X);
    const layout y = pencils({16384, 16384, 16384}, 256, 256, PENNA_Y);
    const layout z = pencils({16384, 16384, 16384}, 256, 256, PENNA_Z);
    const layout large = pencils({2048, 2048, 1026}, 2, 1, PENNA_X);
    traffic found{};

    EXPECT_EQ(4 * layout_array(&x, 3).count, 3623878656);
    EXPECT_EQ(layout_array(&large, 1).count, 2151677952);
    OK(traffic_of_transpose(&y, &z, 40000, &found));
    EXPECT_EQ(found.count, 256);
    EXPECT_EQ(found.links[0].sends.cells, 64 * 64 * 64);
    traffic_release(&found);
}

TEST(Geometry, RoundsHoldEachCellOnceAndAreOfLikeSize)
{
    for (int seed = 0; seed < 300; seed++) {
        Dice dice(seed);
        const Index extent = dice.dims(30);
        const int rounds = dice.roll(1, 40);
        const move whole = {{extent[0], extent[1], extent[2]},
                            dense_view(extent.data(), dice.order().data()),
                            dense_view(extent.data(), dice.order().data())};
        std::vector<int> counts(cells_in(whole.extent));

        for (int round = 0; round < rounds; round++) {
            pieces rest = pieces_of_round(&whole, round, rounds);
            int64_t cells = 0;

            for (move piece{}; pieces_take(&rest, &piece); cells += cells_in(piece.extent))
                count_visits(piece.extent, piece.to, counts);
            EXPECT_LE(cells, 3 * divide_up(cells_in(whole.extent), rounds)) << "seed " << seed;
        }
        EXPECT_EQ(counts, std::vector<int>(counts.size(), 1)) << "seed " << seed;
    }
}

} // namespace
