/* Where storing straight into a peer's array is worse than packing, since the rows there are short. */
#ifndef DECOMP_BACKENDS_PGAS_SHORT_ROWS_H
#define DECOMP_BACKENDS_PGAS_SHORT_ROWS_H

#include "decomp/backends/backend.h"

/** Local. On the host: whether this rank would touch far more of its peers' pages than it sends, which then
 *  count as its own resident memory. On a GPU: whether most of its stores to other GPUs would be too short
 *  to fill a link's packets. */
bool stores_short_rows(const struct exchange *exchange);

#endif
