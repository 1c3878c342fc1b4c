#include "decomp/geometry/box_tree.h"

#include <stdlib.h>

struct leaf {
    int64_t key; /* that it is being sorted by */
    struct box box;
    int rank;
};

/** Some leaves, and the node that is to be above them. */
struct subtree {
    int first;
    int count;
    int node;
};

static int compare_leaves(const void *a, const void *b)
{
    const struct leaf *first = a;
    const struct leaf *second = b;

    return first->key == second->key ? first->rank - second->rank : first->key < second->key ? -1 : 1;
}

/** Sets the box around the leaves, and returns the axis along which their starts are furthest apart. */
static int bound(const struct leaf leaves[], int count, struct box *box)
{
    int64_t widest = -1;
    int best = 0;

    for (int axis = 0; axis < 3; axis++) {
        int64_t last_start = 0;
        int64_t end = 0;

        box->start[axis] = INT64_MAX;
        for (const struct leaf *leaf = leaves; leaf < leaves + count; leaf++) {
            box->start[axis] = min64(box->start[axis], leaf->box.start[axis]);
            last_start = max64(last_start, leaf->box.start[axis]);
            end = max64(end, leaf->box.start[axis] + leaf->box.extent[axis]);
        }
        box->extent[axis] = end - box->start[axis];
        best = last_start - box->start[axis] > widest ? axis : best;
        widest = max64(widest, last_start - box->start[axis]);
    }
    return best;
}

/** Halves the leaves again and again. A subtree of n leaves has 2n - 1 nodes. */
static void build(struct leaf all[], struct subtree whole, struct box_node nodes[])
{
    struct subtree pending[32] = {whole}; /* one for each level */

    for (int count = 1; count > 0;) {
        const struct subtree subtree = pending[--count];
        struct box_node *node = &nodes[subtree.node];
        struct leaf *leaves = all + subtree.first;
        const int axis = bound(leaves, subtree.count, &node->box);
        const int half = subtree.count / 2;

        node->rank = half ? -1 : leaves->rank;
        node->end = subtree.node + 2 * subtree.count - 1;
        if (half == 0)
            continue;
        for (int i = 0; i < subtree.count; i++)
            leaves[i].key = leaves[i].box.start[axis];
        qsort(leaves, (size_t)subtree.count, sizeof *leaves, compare_leaves);
        pending[count++] =
            (struct subtree){subtree.first + half, subtree.count - half, subtree.node + 2 * half};
        pending[count++] = (struct subtree){subtree.first, half, subtree.node + 1};
    }
}

penna_status box_tree_create(const struct tiling *tiling, struct box_tree *tree)
{
    const int ranks = tiling_ranks(tiling);
    struct leaf *leaves = pgas_calloc((size_t)ranks, sizeof *leaves);
    struct subtree whole = {0};

    tree->nodes = leaves ? pgas_calloc(2 * (size_t)ranks, sizeof *tree->nodes) : NULL;
    for (int rank = 0; rank < ranks && tree->nodes; rank++) {
        leaves[whole.count] = (struct leaf){.box = tiling_box(tiling, rank), .rank = rank};
        whole.count += !box_is_empty(&leaves[whole.count].box);
    }
    if (tree->nodes)
        build(leaves, whole, tree->nodes);
    free(leaves);
    return tree->nodes ? PENNA_OK : PENNA_NO_MEMORY;
}

void box_tree_release(struct box_tree *tree)
{
    free(tree->nodes);
    tree->nodes = NULL;
}

const struct box_node *box_tree_next(const struct box_tree *tree, const struct box *region,
                                     const struct box_node *last)
{
    struct box common;

    for (int i = last ? last->end : 0; i < tree->nodes->end;) {
        const struct box_node *node = &tree->nodes[i];
        const bool meets = box_intersect(&node->box, region, &common);

        if (meets && node->rank >= 0)
            return node;
        i = meets ? i + 1 : node->end;
    }
    return NULL;
}
