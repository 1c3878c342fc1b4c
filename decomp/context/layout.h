#ifndef DECOMP_CONTEXT_LAYOUT_H
#define DECOMP_CONTEXT_LAYOUT_H

#include "decomp/context/context.h"

struct penna_layout {
    struct object object;
    struct layout layout;
};

/** This rank's array. */
static inline struct array layout_own_array(const penna_layout *layout)
{
    return layout_array(&layout->layout, layout->object.context->platform.group.rank);
}

#endif
