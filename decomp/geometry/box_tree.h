/* The ranks' boxes in a bounding volume hierarchy, which finds an owner in logarithmic time. */
#ifndef DECOMP_GEOMETRY_BOX_TREE_H
#define DECOMP_GEOMETRY_BOX_TREE_H

#include "decomp/geometry/tiling.h"

/** Nodes lie in depth-first order, so a node's children follow it. */
struct box_node {
    struct box box; /* that holds all the leaves below it */
    int rank;       /* of a leaf; otherwise -1 */
    int end;        /* the first node that is not below it */
};

struct box_tree {
    struct box_node *nodes;
};

penna_status box_tree_create(const struct tiling *tiling, struct box_tree *tree);

/** Takes a zeroed tree too. */
void box_tree_release(struct box_tree *tree);

/** The owner of a cell within the array. */
int box_tree_owner(const struct box_tree *tree, const int64_t cell[3]);

/** The first leaf after @p last, or from the start if that is NULL, that has any cells of @p region; or NULL.
 */
const struct box_node *box_tree_next(const struct box_tree *tree, const struct box *region,
                                     const struct box_node *last);

#endif
