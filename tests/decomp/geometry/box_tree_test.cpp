#include "tests/support/shapes.h"

extern "C" {
#include "decomp/geometry/box_tree.h"
}

namespace
{

/** Cuts a random one of the bricks in two, again and again. Some are empty. */
std::vector<box> random_bricks(Dice &dice, int count, int64_t length)
{
    std::vector<box> bricks = {{{}, {length, length, length}}};

    while (int(bricks.size()) < count) {
        box &low = bricks[dice.roll(0, int(bricks.size()) - 1)];
        box high = low;
        const int axis = dice.roll(0, 2);

        low.extent[axis] = dice.roll(0, int(low.extent[axis]));
        high.start[axis] += low.extent[axis];
        high.extent[axis] -= low.extent[axis];
        bricks.push_back(high);
    }
    return bricks;
}

TEST(BoxTree, ItFindsTheOwnersThatASearchOfAllRanksFinds)
{
    for (const int ranks : {1, 2, 3, 17, 1000}) {
        Dice dice(ranks);
        std::vector<box> bricks = random_bricks(dice, ranks, 500);
        tiling tiles = {{500, 500, 500}, {1, ranks}};
        box_tree tree{};

        tiles.bricks = bricks.data();
        OK(box_tree_create(&tiles, &tree));
        for (int turn = 0; turn < 300; turn++) {
            const box region = {{dice.roll(0, 499), dice.roll(0, 499), dice.roll(0, 499)},
                                {dice.roll(1, 90), dice.roll(1, 90), dice.roll(1, 90)}};
            rank_list expected{};
            std::vector<int> found;

            for (const box_node *leaf = nullptr; (leaf = box_tree_next(&tree, &region, leaf)) != nullptr;)
                found.push_back(leaf->rank);
            std::sort(found.begin(), found.end());
            OK(tiling_find_owners(&tiles, &region, &expected));
            EXPECT_EQ(found, std::vector(expected.ranks, expected.ranks + expected.count));
            EXPECT_EQ(box_nodes_owner(tree.nodes, region.start), tiling_owner(&tiles, region.start));
            free(expected.ranks);
        }
        box_tree_release(&tree);
    }
}

TEST(BoxTree, FewOfItsNodesHoldAnyOneCell)
{
    const tiling pencils = {{8, 640, 640}, {64, 64}};
    const box cell = {{3, 333, 111}, {1, 1, 1}};
    box_tree tree{};
    box common{};

    OK(box_tree_create(&pencils, &tree));
    EXPECT_EQ(std::count_if(tree.nodes, tree.nodes + tree.nodes->end,
                            [&](const box_node &node) { return box_intersect(&node.box, &cell, &common); }),
              13);
    box_tree_release(&tree);
}

} // namespace
