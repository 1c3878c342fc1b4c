/* Boxes differ widely in their cost per byte, as a halo's faces do. So each large box is cut into a part for
 * every thread, and the parts and small boxes are dealt out in turn. */
#include "decomp/copy/host_share.h"

#include "decomp/copy/host.h"
#include "decomp/platform/threads.h"
#include "pgas/base/shares.h"

enum {
    LEAST_PART_BYTES = 16 << 10,
    RUN_AXIS = -1,
    RUN_UNIT = 16 * CACHE_LINE,
    TRANSPOSED_UNIT = CACHE_LINE / 4 /* cells: whole squares for every host_transposer */
};

struct shared_copy {
    const struct section_copy *copy;
    int shares;
};

/** Cuts along an axis fall on multiples of this. */
static int64_t unit_along(const struct copy_box *box, int axis)
{
    if (axis == RUN_AXIS)
        return RUN_UNIT;
    return axis < 2 && host_transposes(box) ? TRANSPOSED_UNIT : 1;
}

static int64_t units_along(const struct copy_box *box, int axis)
{
    return divide_up(axis == RUN_AXIS ? box->run : box->extent[axis], unit_along(box, axis));
}

/** The slowest axis that gives even parts, or else the one with the most units. */
static int axis_to_cut(const struct copy_box *box, int64_t parts)
{
    int best = 2;

    for (int axis = 1; axis >= RUN_AXIS && units_along(box, best) < UNITS_TO_BALANCE * parts; axis--)
        if (units_along(box, axis) > units_along(box, best))
            best = axis;
    return best;
}

/** It may be empty. */
static struct copy_box part_of(const struct copy_box *box, int64_t index, int64_t parts)
{
    const int axis = axis_to_cut(box, parts);
    const int64_t units = units_along(box, axis);
    const int64_t first = units * index / parts * unit_along(box, axis);
    const int64_t end = units * (index + 1) / parts * unit_along(box, axis);
    struct copy_box part = *box;
    int64_t *extent = axis == RUN_AXIS ? &part.run : &part.extent[axis];

    *extent = min64(end, *extent) - first;
    part.from.offset += axis == RUN_AXIS ? copy_source_bytes(box, first) : first * box->from.stride[axis];
    part.to.offset += axis == RUN_AXIS ? copy_target_bytes(box, first) : first * box->to.stride[axis];
    part.permutes = box->permutes && part.run == box->run;
    return part;
}

/** The engine fences its non-temporal stores, so each thread fences its own. */
static void copy_field(const struct section_copy *copy, const struct copy_box *box, int field)
{
    const struct box_ends ends = copy->locate(copy->data, box, field);

    if (ends.to)
        copy->list->engine->copy(box, (const char *)ends.from + field * box->from.field_stride,
                                 (char *)ends.to + field * box->to.field_stride, copy->streaming);
}

static void copy_share(const void *data, int thread, int64_t share)
{
    const struct shared_copy *shared = data;
    const struct section_copy *copy = shared->copy;
    int64_t index = share; /* of this share's part, if the next box has so many */

    (void)thread;
    for (int field = 0; field < copy->fields; field++) {
        for (size_t i = copy->section->first; i < copy->section->end; i++) {
            const struct copy_box *box = &copy->list->boxes[i];
            const int64_t parts = max64(1, min64(shared->shares, copy_box_bytes(box) / LEAST_PART_BYTES));

            if (index < parts) {
                const struct copy_box part = parts > 1 ? part_of(box, index, parts) : *box;

                if (copy_box_bytes(&part) > 0)
                    copy_field(copy, &part, field);
                index += shared->shares;
            }
            index -= parts;
        }
    }
}

void host_copy_section(const struct section_copy *copy)
{
    const int threads = copy->list->threads;
    const struct shared_copy shared = {copy, pgas_shares(threads, copy->section->bytes * copy->fields)};

    if (shared.shares > 1) {
        threads_parallel_for(threads, shared.shares, copy_share, &shared);
        return;
    }
    for (int field = 0; field < copy->fields; field++)
        for (size_t i = copy->section->first; i < copy->section->end; i++)
            copy_field(copy, &copy->list->boxes[i], field);
}
