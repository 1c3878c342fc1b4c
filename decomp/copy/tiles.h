/* A box cut into tiles, each the work of one crew of GPU threads. Kernels read these structs. */
#ifndef DECOMP_COPY_TILES_H
#define DECOMP_COPY_TILES_H

#include <stdbool.h>
#include <stdint.h>

enum {
    CREW_BITS = 8,
    CREW_THREADS = 1 << CREW_BITS,
    THREAD_BYTES = 64,            /* that a thread has in flight */
    MOST_IN_FLIGHT = 16,                 /* units */
    CREW_SHARED_BYTES = 64 * 33 * 8 /* for a permuting tile, with a column against bank conflicts */
};

#ifdef __CUDACC__
#define TILES_CONSTANT constexpr __host__ __device__
#else
#define TILES_CONSTANT static inline
#endif

/** The units along dimension @p d of the square that a crew turns at once. */
TILES_CONSTANT int square_side(int unit, int d)
{
    return unit == 16 || (unit == 8 && d == 1) ? 32 : 64;
}

struct tile_side {
    int64_t offset;
    int64_t field_stride;
    int64_t stride[4];
};

/** A box of *units*, the widest that its strides allow. Tiles cover dimensions 0 to 2, and repeat along 3.
 *
 *  If it permutes, units are adjacent along dimension 0 in the target and along 1 in the source. If not,
 *  the crew stands 2^bits[d] wide along each dimension d, and steps along the `deep` one. */
struct tile_box {
    struct tile_side from;
    struct tile_side to;
    int64_t extent[3];
    uint32_t span[3];  /* of a tile */
    uint32_t tiles[3]; /* along each dimension */
    uint32_t first;    /* the number of its first tile in the section */
    int32_t link;
    uint8_t unit; /* bytes */
    uint8_t bits[3];
    uint8_t deep;
    bool permutes;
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

/** Cuts @p box, which is copied together with @p section_bytes in all. Returns how many tiles that makes. */
int64_t tile_box_of(const struct copy_box *box, int64_t section_bytes, struct tile_box *tiled);

#ifdef __cplusplus
}
#endif

#endif
