/* A box cut into tiles, each copied by a tile group: GROUP_THREADS threads of a block. Kernels read these. */
#ifndef DECOMP_COPY_TILES_H
#define DECOMP_COPY_TILES_H

#include "decomp/copy/conversion.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    GROUP_BITS = 8,
    GROUP_THREADS = 1 << GROUP_BITS,
    MOST_GROUPS = 2, /* in a block: with 128 registers a thread, that is a whole multiprocessor */
    WIDEST_UNIT = 16,
    BATCH_BYTES = 128, /* that a thread loads before it stores, */
    BATCH_UNITS = 32,  /* in at most so many units */

    LINE_BYTES = 128,

    /* A group transposes a batch at once in shared memory, which has one column more against bank conflicts.
     * It stores in runs of so many bytes or, if they are unaligned, of a unit for each thread. */
    STORE_RUN_BYTES = 512,
    GROUP_SHARED_BYTES = GROUP_THREADS * (BATCH_BYTES + WIDEST_UNIT)
};

struct tile_side {
    int64_t offset;
    int64_t field_stride;
    int64_t stride[4];
};

/** A box of *units*, the widest access that all the boxes of its list allow. Tiles cover dimensions 0 to 2,
 *  and repeat along 3. If it permutes, units are adjacent along dimension 0 in the target and along 1 in the
 *  source. If not, the group is 2^bits[d] threads wide along each dimension d, and loops along `loop_dim`.
 *  If it converts, a unit is one or two doubles, and takes half as many bytes on the side of the floats. */
struct tile_box {
    struct tile_side from;
    struct tile_side to;
    int64_t extent[3];
    uint32_t span[3];  /* of a tile */
    uint32_t tiles[3]; /* along each dimension */
    uint32_t first;    /* its tiles' numbers in the section */
    uint32_t end;
    int32_t link;
    uint8_t bits[3];
    uint8_t loop_dim;
    bool permutes;
    bool unaligned;  /* long runs, which begin anywhere in the target's sectors */
    bool joins_rows; /* they nearly adjoin in the target, so a group stores a tile's rows as one long one */
    uint8_t conversion; /* an enum conversion */
};

struct tile_section {
    const struct tile_box *boxes;
    uint32_t count;
    uint32_t tiles; /* for one field */
};

#ifdef __cplusplus
extern "C" {
#endif

struct copy_box;

/** The widest unit, up to @p unit, in which @p box can be copied. */
int tile_unit(const struct copy_box *box, int unit);

/** Merges @p next into @p box, if they are two sets of short runs that differ only in where they begin. */
bool tile_pair(struct copy_box *box, const struct copy_box *next);

/** Cuts @p box, which is copied together with @p section_bytes in all. Returns how many tiles that makes. */
int64_t tile_box_of(const struct copy_box *box, int unit, int64_t section_bytes, struct tile_box *tiled);

#ifdef __cplusplus
}
#endif

#endif
