#include "decomp/copy/box.h"

struct axis {
    int64_t extent;
    int64_t from;
    int64_t to;
};

/** The axes longer than one cell, by the target's stride. Returns how many there are. */
static int list_axes(const struct move *move, int64_t element, struct axis axes[3])
{
    int count = 0;

    for (int i = 0; i < 3; i++) {
        const struct axis axis = {move->extent[i], move->from.stride[i] * element,
                                  move->to.stride[i] * element};
        int place = count;

        if (axis.extent == 1)
            continue;
        for (count++; place > 0 && axes[place - 1].to > axis.to; place--)
            axes[place] = axes[place - 1];
        axes[place] = axis;
    }
    return count;
}

struct copy_box copy_box_of(const struct move *move, size_t element)
{
    const int64_t bytes = (int64_t)element;
    struct axis axes[3];
    const int count = list_axes(move, bytes, axes);

    /* The first of the merged axes is the run, counted in bytes. */
    struct axis merged[4] = {{bytes, 1, 1}, {1, 0, 0}, {1, 0, 0}, {1, 0, 0}};
    struct axis *last = merged;
    for (int i = 0; i < count; i++) {
        if (axes[i].from == last->from * last->extent && axes[i].to == last->to * last->extent)
            last->extent *= axes[i].extent;
        else
            *++last = axes[i];
    }

    struct copy_box box = {.run = merged[0].extent};
    if (merged[1].to == box.run && merged[3].from == box.run) {
        const struct axis slowest = merged[2];

        merged[2] = merged[3];
        merged[3] = slowest;
    }
    box.permutes = merged[1].to == box.run && merged[2].from == box.run;
    box.from.offset = move->from.offset * bytes;
    box.to.offset = move->to.offset * bytes;
    for (int i = 0; i < 3; i++) {
        box.extent[i] = merged[i + 1].extent;
        box.from.stride[i] = merged[i + 1].from;
        box.to.stride[i] = merged[i + 1].to;
    }
    return box;
}

struct copy_box copy_box_converting(const struct move *move, size_t element, enum conversion conversion)
{
    struct copy_box box = copy_box_of(move, element);

    box.conversion = conversion;
    box.from.offset = copy_source_bytes(&box, box.from.offset);
    box.to.offset = copy_target_bytes(&box, box.to.offset);
    for (int i = 0; i < 3; i++) {
        box.from.stride[i] = copy_source_bytes(&box, box.from.stride[i]);
        box.to.stride[i] = copy_target_bytes(&box, box.to.stride[i]);
    }
    return box;
}
