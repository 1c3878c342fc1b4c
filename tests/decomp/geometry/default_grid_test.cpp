/* The default process grid, for more ranks and nodes than a test can start. */
#include "tests/support/fixture.h"

#include <map>

namespace
{

using Parts = std::array<int, 2>;

constexpr nodes one_node{};

Parts chosen(Index dims, int ranks, nodes placed, bool column_major = false, Parts parts = {0, 0})
{
    default_grid_choose(dims.data(), ranks, placed, column_major, parts.data());
    return parts;
}

Index cube(int64_t length)
{
    return {length, length, length};
}

int node_of(nodes placed, int rank)
{
    return placed.stride > 1 ? rank % placed.stride : rank / placed.size;
}

struct RemoteMessages {
    int most = 0; // in one exchange
    int64_t fewest_bytes = INT64_MAX;
};

/** What the first rank really sends to other nodes, from X to Y to Z pencils of c128. */
RemoteMessages remote_messages(Index dims, Parts parts, nodes placed)
{
    RemoteMessages found;

    for (int side = 0; side < 2; side++) {
        layout from = {{{dims[0], dims[1], dims[2]}, {parts[0], parts[1]}}, {0, 1, 2}};
        layout to = from;
        traffic sent{};
        int count = 0;

        from.tiling.pencil = side;
        to.tiling.pencil = side + 1;
        OK(traffic_of_transpose(&from, &to, 0, &sent));
        for (const struct link *link = sent.links; link < sent.links + sent.count; link++) {
            if (node_of(placed, link->rank) == 0)
                continue;
            count++;
            found.fewest_bytes = std::min(found.fewest_bytes, 16 * link->sends.cells);
        }
        found.most = std::max(found.most, count);
        traffic_release(&sent);
    }
    return found;
}

/** nodes_mapped_ranks(), by looking at every rank. */
double counted_mapped_ranks(nodes placed, const tiling &grid, int side)
{
    std::map<std::pair<int, int>, int> together; // by node, and by row or column
    double pairs = 0;

    for (int rank = 0; rank < tiling_ranks(&grid); rank++) {
        Parts position{};

        tiling_position(&grid, rank, position.data());
        together[{node_of(placed, rank), position[1 - side]}]++;
    }
    for (const auto &[where, count] : together)
        pairs += count * count;
    return pairs / tiling_ranks(&grid);
}

TEST(Nodes, MappedRanksAreThoseThatACountFinds)
{
    constexpr int ranks = 360;

    for (const int size : {1, 2, 4, 6, 9, 20, 45, 120, 360}) {
        for (int rows = 1; rows <= ranks; rows++) {
            for (int variant = 0; variant < 8 && ranks % rows == 0; variant++) {
                const nodes placed = {size, variant / 4 != 0 ? ranks / size : 1};
                const tiling grid = {{}, {rows, ranks / rows}, variant / 2 % 2 != 0};
                const int side = variant % 2;

                EXPECT_NEAR(nodes_mapped_ranks(placed, grid.parts, grid.column_major, side),
                            counted_mapped_ranks(placed, grid, side), 1e-9)
                    << rows << " rows, nodes of " << size << ", variant " << variant;
            }
        }
    }
}

TEST(DefaultGrid, OneNodeHasSlabsWhileTheyKeepAllRanksBusy)
{
    for (const int ranks : {2, 4, 8, 64, 128, 512}) {
        EXPECT_EQ(chosen(cube(512), ranks, {ranks, 1}), (Parts{1, ranks}));
        EXPECT_EQ(chosen(cube(512), ranks, one_node, true), (Parts{1, ranks}));
    }
    EXPECT_EQ(chosen(cube(4), 4, one_node), (Parts{1, 4}));
    EXPECT_EQ(chosen(cube(130), 128, one_node), (Parts{8, 16}));
    EXPECT_EQ(chosen(cube(512), 4096, one_node), (Parts{64, 64}));
    EXPECT_EQ(chosen({512, 512, 1}, 6, one_node), (Parts{6, 1}));
    EXPECT_EQ(chosen(cube(512), 1, {1, 1}), (Parts{1, 1}));
}

TEST(DefaultGrid, WhatIsGivenStays)
{
    EXPECT_EQ(chosen(cube(512), 12, one_node, false, {0, 3}), (Parts{4, 3}));
    EXPECT_EQ(chosen(cube(1024), 1024, {4, 1}, false, {1, 0}), (Parts{1, 1024}));
    EXPECT_EQ(chosen(cube(1024), 1024, {4, 1}, false, {32, 32}), (Parts{32, 32}));
}

TEST(DefaultGrid, LargeRunsSendAtLeast64KiBToEachRemotePeer)
{
    struct Case {
        int64_t length;
        int ranks;
        int node_size;
        int peers;
        int64_t kibibytes;
    };

    for (const Case &one : {Case{1024, 1024, 4, 255, 64},
                            {1024, 1024, 128, 7, 2048},
                            {4096, 4096, 4, 1023, 256},
                            {4096, 4096, 128, 31, 8192},
                            {16384, 65536, 4, 4095, 256},
                            {16384, 65536, 128, 511, 2048}}) {
        const nodes placed = {one.node_size, 1};
        const Parts parts = chosen(cube(one.length), one.ranks, placed);
        const RemoteMessages sent = remote_messages(cube(one.length), parts, placed);

        EXPECT_EQ(parts, (Parts{one.peers + 1, one.ranks / (one.peers + 1)}));
        EXPECT_EQ(sent.most, one.peers);
        EXPECT_EQ(sent.fewest_bytes, one.kibibytes * 1024);
    }
}

TEST(DefaultGrid, TheSideThatSharesANodeFollowsTheOrderOfRanks)
{
    EXPECT_EQ(chosen(cube(1024), 1024, {4, 1}, true), (Parts{4, 256}));
    EXPECT_EQ(chosen(cube(1024), 1024, {4, 256}), (Parts{4, 256}));
    EXPECT_EQ(chosen(cube(1024), 1024, {4, 256}, true), (Parts{256, 4}));
}

TEST(DefaultGrid, SlabsStayUntilTheirMessagesAreSmall)
{
    EXPECT_EQ(chosen(cube(1024), 16, {4, 1}), (Parts{1, 16}));
    EXPECT_EQ(chosen(cube(32), 16, {4, 1}), (Parts{4, 4}));
    EXPECT_EQ(chosen(cube(1024), 256, {1, 1}), (Parts{1, 256}));
    EXPECT_EQ(chosen(cube(256), 256, {1, 1}), (Parts{8, 32}));
}

TEST(DefaultGrid, TheMoreRanksShareALinkTheSmallerTheirMessagesMayBe)
{
    EXPECT_EQ(chosen({256, 256, 128}, 512, {4, 1}), (Parts{32, 16}));
    EXPECT_EQ(chosen({256, 256, 128}, 512, {8, 1}), (Parts{64, 8}));
}

TEST(DefaultGrid, FlatArraysAreDividedAlongTheirLongAxes)
{
    EXPECT_EQ(chosen({8192, 8192, 1}, 4096, {4, 1}), (Parts{4096, 1}));
    EXPECT_EQ(chosen({4096, 4096, 8}, 1024, {128, 1}), (Parts{128, 8}));
    EXPECT_EQ(chosen({8, 4096, 4096}, 1024, {4, 1}), (Parts{4, 256}));
    EXPECT_EQ(chosen({1, 4096, 4096}, 1024, {4, 1}), (Parts{1, 1024}));
}

TEST(DefaultGrid, APrimeNumberOfRanksHasSlabs)
{
    EXPECT_EQ(chosen(cube(1024), 1021, {4, 1}), (Parts{1, 1021}));
    EXPECT_EQ(chosen({1024, 1024, 16}, 1021, {128, 1}), (Parts{1021, 1}));
}

TEST(DefaultGrid, MoreRanksThanPlanesAreAllKeptBusy)
{
    EXPECT_EQ(chosen(cube(512), 4096, {4, 1}), (Parts{64, 64}));
    EXPECT_EQ(chosen(cube(512), 4096, {128, 1}), (Parts{32, 128}));
    EXPECT_EQ(chosen(cube(64), 4096, {128, 1}), (Parts{64, 64}));
    EXPECT_EQ(chosen(cube(4), 16, {4, 1}), (Parts{4, 4}));
}

using NodesOfAContext = Fixture;
IN_EVERY_MEMORY(NodesOfAContext);

TEST_P(NodesOfAContext, UnevenOnesGiveAllRanksTheSameGrid)
{
    if (ranks != 4)
        GTEST_SKIP() << "its grids are those of 4 ranks";
    const Setting transport("PENNA_TRANSPORT", "none");

    /* With nodes of 3, the last rank is alone, and by itself would choose as for nodes of 1. */
    for (const auto &[size, rows] : std::map<int, int>{{1, 1}, {2, 1}, {3, 2}, {4, 1}}) {
        const Setting node_size("PENNA_NODE_SIZE", std::to_string(size));
        auto info = sized<penna_grid_info>();

        reopen();
        OK(penna_grid_query(grid(cube(32), {0, 0}), &info));
        EXPECT_EQ(context->nodes.size, size);
        EXPECT_EQ(context->nodes.stride, 1);
        EXPECT_EQ(info.ranks[0], rows) << "nodes of " << size;
    }
}

} // namespace
