#include "decomp/copy/tiles.h"

#include "decomp/copy/box.h"

#include <stdlib.h>

enum { WIDEST_UNIT = 16, SECTOR_BYTES = 32, WARP_BITS = 5, FEWEST_PERMUTED = 8 };

static int64_t bits_of(const struct copy_side *side)
{
    return side->offset | side->field_stride | side->stride[0] | side->stride[1] | side->stride[2];
}

static int64_t widest_unit(const struct copy_box *box)
{
    const int64_t bits = WIDEST_UNIT | box->run | bits_of(&box->from) | bits_of(&box->to);

    return bits & -bits;
}

/** If @p units, dimension 0 is the run, and the box's axes follow. */
static struct tile_side tile_side_of(const struct copy_side *side, int64_t unit, bool units)
{
    struct tile_side tiled = {.offset = side->offset, .field_stride = side->field_stride, .stride = {unit}};

    for (int axis = 0; axis < 3; axis++)
        tiled.stride[axis + units] = side->stride[axis];
    return tiled;
}

static int64_t count_tiles(struct tile_box *tiled)
{
    int64_t count = 1;

    for (int d = 0; d < 3; d++) {
        const int64_t along = divide_up(tiled->extent[d], tiled->span[d]);

        tiled->tiles[d] = (uint32_t)along;
        count *= along;
    }
    return count;
}

static int64_t stand_crew(struct tile_box *tiled, int bits0, int bits1, int deep, int64_t depth)
{
    tiled->bits[0] = (uint8_t)bits0;
    tiled->bits[1] = (uint8_t)bits1;
    tiled->bits[2] = (uint8_t)(CREW_BITS - bits0 - bits1);
    tiled->deep = (uint8_t)deep;
    for (int d = 0; d < 3; d++)
        tiled->span[d] = (d == deep ? (uint32_t)depth : 1U) << tiled->bits[d];
    return count_tiles(tiled);
}

/** Tries every way for the crew to stand that keeps a warp on one run, the most contiguous first. Another
 *  must leave clearly fewer threads idle to win. */
static int64_t shape_rows(struct tile_box *tiled, int64_t depth)
{
    struct tile_box trial = *tiled;
    int64_t fewest = INT64_MAX;
    int narrowest = 0;

    while (narrowest < WARP_BITS && INT64_C(1) << narrowest < tiled->extent[0])
        narrowest++;
    for (int bits0 = CREW_BITS; bits0 >= narrowest; bits0--) {
        for (int bits1 = CREW_BITS - bits0; bits1 >= 0; bits1--) {
            for (int deep = 0; deep < 3; deep++) {
                const int64_t count = stand_crew(&trial, bits0, bits1, deep, depth);

                if (count < fewest - fewest / 16) {
                    fewest = count;
                    *tiled = trial;
                }
            }
        }
    }
    return fewest;
}

int64_t tile_box_of(const struct copy_box *box, int64_t section_bytes, struct tile_box *tiled)
{
    /* Finding a tile costs about as much as one batch of loads, so a large copy has several to a tile. */
    int64_t batches = 1;
    while (batches < (getenv("K_BATCH") ? atoi(getenv("K_BATCH")) : 8) && section_bytes / batches > (getenv("K_SB") ? atoi(getenv("K_SB")) : 8) << 20)
        batches *= 2;

    const int64_t unit = widest_unit(box);
    const bool permutes = box->permutes && unit == box->run && unit >= 4 &&
                          box->extent[0] >= FEWEST_PERMUTED && box->extent[1] >= FEWEST_PERMUTED;

    *tiled = (struct tile_box){
        .from = tile_side_of(&box->from, unit, !permutes),
        .to = tile_side_of(&box->to, unit, !permutes),
        .extent = {box->run / unit, box->extent[0], box->extent[1]},
        .link = box->link,
        .unit = (uint8_t)unit,
        .permutes = permutes,
    };
    if (permutes) {
        for (int d = 0; d < 3; d++)
            tiled->extent[d] = box->extent[d];
        tiled->span[0] = (uint32_t)square_side((int)unit, 0);
        tiled->span[1] = (uint32_t)(square_side((int)unit, 1) * batches);
        tiled->span[2] = 1;
        return count_tiles(tiled);
    }
    /* Scattered cells cost a sector each, so more crews should share them. */
    const int64_t depth = box->run < SECTOR_BYTES ? (getenv("K_DEPTH") ? atoi(getenv("K_DEPTH")) : 2) : min64(MOST_IN_FLIGHT, THREAD_BYTES / unit);
    return shape_rows(tiled, depth * batches) * box->extent[2];
}
