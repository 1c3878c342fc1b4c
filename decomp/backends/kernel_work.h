/* What the kernel of an exchange may do besides moving boxes: a scatter's copies by index, and the solver's
 * own work. Kernels read these structs. */
#ifndef DECOMP_BACKENDS_KERNEL_WORK_H
#define DECOMP_BACKENDS_KERNEL_WORK_H

#include "decomp/copy/indexed.h"

#include <penna_device.h>

enum { LINKS_WITH_PARTS = 32, MOST_INDEXED_FIELDS = 16 };

/** A *part* is what the solver can wait for: a side of a halo, or a pulse. Each of the first links has a bit
 *  for every part that it brings cells of. The other links count as bringing all. */
struct link_parts {
    uint32_t of[LINKS_WITH_PARTS];
};

struct indexed_work {
    struct index_table gather; /* from the arrays, into the exchange's inputs */
    struct index_table unpack; /* from its outputs, into the arrays' ghosts; it may be empty */
    bool is_fused;             /* the gather stores into the peers' outputs instead */
    int32_t unit;
    int64_t cell_bytes;
    int64_t ghost_offset; /* in bytes */
    char *arrays[MOST_INDEXED_FIELDS];
};

struct kernel_work {
    struct link_parts parts;
    struct indexed_work indexed; /* all zero for a halo */
};

#endif
