/* The copies of an exchange: straight between arrays, into a buffer, and out of it. */
#ifndef DECOMP_BACKENDS_PACKING_H
#define DECOMP_BACKENDS_PACKING_H

#include "decomp/copy/engine.h"

/** Where one round of a link's moves lies in a buffer. */
struct packing {
    int link;
    size_t element; /* in the arrays */
    int round;
    int rounds;
    int64_t offset;       /* bytes, for the first field */
    int64_t field_stride; /* bytes */
    bool narrows;         /* the arrays hold doubles, and the buffer floats */
};

enum packing_direction { PACK, UNPACK };

/** The bytes of one field in one of @p rounds, at @p element bytes for a packed cell. */
int64_t packed_bytes(const struct move_list *moves, size_t element, int round, int rounds);

/** Adds the copies to the list's last section. */
penna_status add_direct_copies(struct copy_list *list, const struct move_list *moves, size_t element,
                               int link);
penna_status add_packed_copies(struct copy_list *list, const struct move_list *moves,
                               const struct packing *packing, enum packing_direction direction);

#endif
