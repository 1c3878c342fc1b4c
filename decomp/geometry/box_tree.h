/* The ranks' boxes in a bounding volume hierarchy, which finds an owner in logarithmic time. */
#ifndef DECOMP_GEOMETRY_BOX_TREE_H
#define DECOMP_GEOMETRY_BOX_TREE_H

#include "decomp/geometry/box_node.h"
#include "decomp/geometry/tiling.h"

struct box_tree {
    struct box_node *nodes;
};

penna_status box_tree_create(const struct tiling *tiling, struct box_tree *tree);

/** Takes a zeroed tree too. */
void box_tree_release(struct box_tree *tree);

/** The first leaf after @p last, or from the start if that is NULL, that has any cells of @p region; or NULL.
 */
const struct box_node *box_tree_next(const struct box_tree *tree, const struct box *region,
                                     const struct box_node *last);

#endif
