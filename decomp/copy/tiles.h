/* A box cut into tiles, each the work of one crew of GPU threads. Kernels read these structs. */
#ifndef DECOMP_COPY_TILES_H
#define DECOMP_COPY_TILES_H

#include <stdbool.h>
#include <stdint.h>

enum {
    CREW_BITS = 8,
    CREW_THREADS = 1 << CREW_BITS,
    MOST_CREWS = 2, /* in a block: with 128 registers a thread, that is a whole multiprocessor */
    WIDEST_UNIT = 16,
    BATCH_BYTES = 128, /* that a thread loads before it stores, */
    BATCH_UNITS = 32,  /* in at most so many units */

    LINE_BYTES = 128,

    /* A crew turns a batch at once in shared memory, which has one column more against bank conflicts. It
     * stores in runs of so many bytes or, if they are ragged, of a unit for each thread. */
    TURN_BYTES = 512,
    CREW_SHARED_BYTES = CREW_THREADS * (BATCH_BYTES + WIDEST_UNIT)
};

struct tile_side {
    int64_t offset;
    int64_t field_stride;
    int64_t stride[4];
};

/** A box of *units*, the widest access that all the boxes of its list allow. Tiles cover dimensions 0 to 2,
 *  and repeat along 3.
 *
 *  If it permutes, units are adjacent along dimension 0 in the target and along 1 in the source. If not,
 *  the crew stands 2^bits[d] wide along each dimension d, and steps along the `deep` one. */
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
    uint8_t deep;
    bool permutes;
    bool ragged; /* long runs, which begin anywhere in the target's sectors */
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

/** Takes @p next into @p box, if they are two sets of short runs that differ only in where they begin. */
bool tile_pair(struct copy_box *box, const struct copy_box *next);

/** Cuts @p box, which is copied together with @p section_bytes in all. Returns how many tiles that makes. */
int64_t tile_box_of(const struct copy_box *box, int unit, int64_t section_bytes, struct tile_box *tiled);

#ifdef __cplusplus
}
#endif

#endif
