#include "decomp/copy/tiles.h"

#include "decomp/copy/box.h"

#include <string.h>

enum {
    SECTOR_BYTES = 32,
    WARP_BITS = 5,
    FEWEST_PERMUTED = 8,
    FEWEST_JOINED = 4, /* rows in a tile */
    SCATTERED_DEPTH = 4,
    BYTES_TO_FILL_GPU = 8 << 20
};

static int64_t bits_of(const struct copy_side *side)
{
    return side->offset | side->field_stride | side->stride[0] | side->stride[1] | side->stride[2];
}

int tile_unit(const struct copy_box *box, int unit)
{
    const int64_t from = bits_of(&box->from) * (box->conversion == CONVERT_TO_DOUBLE ? 2 : 1);
    const int64_t to = bits_of(&box->to) * (box->conversion == CONVERT_TO_FLOAT ? 2 : 1);
    const int64_t bits = unit | box->run | from | to;

    return (int)(bits & -bits);
}

static bool strides_match(const struct copy_side *a, const struct copy_side *b)
{
    return a->field_stride == b->field_stride && memcmp(a->stride, b->stride, sizeof a->stride) == 0;
}

static void pair_side(struct copy_side *side, const struct copy_side *next)
{
    side->stride[2] = side->stride[1];
    side->stride[1] = side->stride[0];
    side->stride[0] = next->offset - side->offset;
}

/* The two faces across an array's fastest axis are such a pair. The end of one row and the start of the
 * next share a sector, which one warp then loads and stores once. */
bool tile_pair(struct copy_box *box, const struct copy_box *next)
{
    if (box->run >= SECTOR_BYTES || box->run != next->run || box->link != next->link || box->permutes ||
        box->conversion != next->conversion || box->extent[2] != 1 ||
        memcmp(box->extent, next->extent, sizeof box->extent) != 0 ||
        !strides_match(&box->from, &next->from) || !strides_match(&box->to, &next->to))
        return false;
    box->extent[2] = box->extent[1];
    box->extent[1] = box->extent[0];
    box->extent[0] = 2;
    pair_side(&box->from, &next->from);
    pair_side(&box->to, &next->to);
    return true;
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

static int64_t shape_group(struct tile_box *tiled, int bits0, int bits1, int loop_dim, int64_t depth)
{
    tiled->bits[0] = (uint8_t)bits0;
    tiled->bits[1] = (uint8_t)bits1;
    tiled->bits[2] = (uint8_t)(GROUP_BITS - bits0 - bits1);
    tiled->loop_dim = (uint8_t)loop_dim;
    for (int d = 0; d < 3; d++)
        tiled->span[d] = (d == loop_dim ? (uint32_t)depth : 1U) << tiled->bits[d];
    return count_tiles(tiled);
}

/** Tries every shape of the group that keeps a warp on one run, the most contiguous first. Another must leave
 *  clearly fewer threads idle to win. */
static int64_t shape_rows(struct tile_box *tiled, int64_t depth)
{
    struct tile_box trial = *tiled;
    int64_t fewest = INT64_MAX;
    int narrowest = 0;

    while (narrowest < WARP_BITS && INT64_C(1) << narrowest < tiled->extent[0])
        narrowest++;
    for (int bits0 = GROUP_BITS; bits0 >= narrowest; bits0--) {
        for (int bits1 = GROUP_BITS - bits0; bits1 >= 0; bits1--) {
            for (int loop_dim = 0; loop_dim < 3; loop_dim++) {
                const int64_t count = shape_group(&trial, bits0, bits1, loop_dim, depth);

                if (count < fewest - fewest / 16) {
                    fewest = count;
                    *tiled = trial;
                }
            }
        }
    }
    return fewest;
}

/** Rows that begin anywhere in the target's 128-byte lines would each end in a part of one, and a link takes
 * over half as long for a part as for a whole. */
static bool can_join_rows(const struct copy_box *box, int unit, int64_t depth)
{
    const int64_t pitch = box->to.stride[0];
    const int64_t tile_bytes = GROUP_THREADS * depth * unit;

    return box->conversion == CONVERT_NOTHING && unit >= 4 && box->run > unit &&
           2 * box->extent[0] * pitch >= tile_bytes && (box->to.offset | pitch) % LINE_BYTES != 0 &&
           pitch >= box->run && pitch - box->run <= box->run / 4 && pitch * FEWEST_JOINED <= tile_bytes;
}

/** A tile is one batch, with room for the part of a line before its first row. */
static int64_t join_rows(struct tile_box *tiled, int unit, int64_t depth)
{
    tiled->joins_rows = true;
    tiled->span[0] = (uint32_t)tiled->extent[0];
    tiled->span[1] = (uint32_t)((GROUP_THREADS * depth * unit - LINE_BYTES) / tiled->to.stride[1]);
    tiled->span[2] = 1;
    return count_tiles(tiled);
}

int64_t tile_box_of(const struct copy_box *box, int unit, int64_t section_bytes, struct tile_box *tiled)
{
    const bool units = box->run > unit;
    const int64_t starts = box->to.offset | box->to.field_stride | box->to.stride[1] | box->to.stride[2] |
                           (units ? box->to.stride[0] : 0);
    const bool splits_sectors = starts % SECTOR_BYTES != 0;
    int64_t depth = min64(BATCH_UNITS, BATCH_BYTES / copy_source_bytes(box, unit));

    *tiled = (struct tile_box){
        .from = tile_side_of(&box->from, copy_source_bytes(box, unit), units),
        .to = tile_side_of(&box->to, copy_target_bytes(box, unit), units),
        .extent = {box->run / unit},
        .link = box->link,
        .conversion = (uint8_t)box->conversion,
        /* Floats are packed in the receiver's order, so no kernel transposes them. */
        .permutes = box->permutes && box->conversion != CONVERT_TO_DOUBLE && !units && unit >= 4 &&
                    box->extent[0] >= FEWEST_PERMUTED && box->extent[1] >= FEWEST_PERMUTED,
    };
    for (int d = units; d < 3; d++)
        tiled->extent[d] = box->extent[d - units];

    if (tiled->permutes) {
        tiled->unaligned = splits_sectors && box->extent[0] > GROUP_THREADS / 2;
        tiled->span[0] = (uint32_t)(tiled->unaligned ? GROUP_THREADS : STORE_RUN_BYTES / unit);
        /* An unaligned batch loads short runs, so a large copy takes two side by side. */
        if (tiled->unaligned && section_bytes > BYTES_TO_FILL_GPU)
            depth *= 2;
        tiled->span[1] = (uint32_t)(GROUP_THREADS * depth / tiled->span[0]);
        tiled->span[2] = 1;
        return count_tiles(tiled);
    }
    if (can_join_rows(box, unit, depth))
        return join_rows(tiled, unit, depth) * box->extent[2];
    if (box->run < SECTOR_BYTES) /* each cell costs a whole sector */
        depth = SCATTERED_DEPTH;

    const int64_t count = shape_rows(tiled, depth) * (units ? box->extent[2] : 1);
    tiled->unaligned = splits_sectors && units && tiled->bits[0] > WARP_BITS;
    return count;
}
