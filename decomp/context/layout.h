#ifndef DECOMP_CONTEXT_LAYOUT_H
#define DECOMP_CONTEXT_LAYOUT_H

#include "decomp/context/context.h"
#include "decomp/geometry/box_tree.h"

struct penna_layout {
    struct object object;
    struct layout layout;
    struct box_tree bricks; /* empty for pencils */
};

/** This rank's array. */
static inline struct array layout_own_array(const penna_layout *layout)
{
    return layout_array(&layout->layout, layout->object.context->platform.group.rank);
}

#endif
