#ifndef DECOMP_GEOMETRY_SORT_H
#define DECOMP_GEOMETRY_SORT_H

#include "pgas/base/status.h"

/** The indices of @p count @p keys, in the order of the keys, and in their own where those are equal. The
 *  caller frees them. NULL, with a message, if memory ran out. */
uint32_t *sorted_order(const uint32_t keys[], int64_t count);

#endif
