/* The nodes of box_tree.h, which kernels can search too. */
#ifndef DECOMP_GEOMETRY_BOX_NODE_H
#define DECOMP_GEOMETRY_BOX_NODE_H

#include "decomp/geometry/box.h"
#include "pgas/device/view.h"

/** Nodes lie in depth-first order, so a node's children follow it. */
struct box_node {
    struct box box; /* that holds all the leaves below it */
    int rank;       /* of a leaf; otherwise -1 */
    int end;        /* the first node that is not below it */
};

/** The owner of a cell within the array. */
PGAS_ANYWHERE int box_nodes_owner(const struct box_node nodes[], const int64_t cell[3])
{
    for (int i = 0, end = nodes->end; i < end;) {
        const struct box_node node = nodes[i];
        bool holds = true;

        for (int axis = 0; axis < 3; axis++)
            holds &= (uint64_t)(cell[axis] - node.box.start[axis]) < (uint64_t)node.box.extent[axis];
        if (holds && node.rank >= 0)
            return node.rank;
        i = holds ? i + 1 : node.end;
    }
    return -1;
}

#endif
