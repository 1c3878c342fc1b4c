/* The arrays of a benchmark, and the values that show where each cell belongs. */
#ifndef BENCHMARKS_FIELDS_H
#define BENCHMARKS_FIELDS_H

#include "benchmarks/bench.h"

struct fields {
    void *arrays[PENNA_MAX_FIELDS];
    size_t bytes; /* of each */
};

/** The host memory that so many @p sets of fields take, with the copy in which one is made or checked. */
double fields_host_bytes(const struct bench *bench, size_t bytes, int sets);

/** Collective. An array for each field, of the kind that the arguments ask for. */
void fields_create(const struct bench *bench, size_t bytes, struct fields *fields);
void fields_destroy(const struct bench *bench, struct fields *fields);

/** Copies between the host and the machine, and waits. */
void fields_transfer(void *to, const void *from, size_t bytes);

/** Sets every byte to one that no right answer has throughout. */
void fields_poison(const struct bench *bench, const struct fields *fields);

/** Gives each interior cell a value made from its field and global index, and poisons the rest. */
void fields_number(const struct bench *bench, const penna_layout_info *info, const struct fields *fields);

/** Whether the interior, and @p width cells of periodic halo, hold those values on this rank. */
bool fields_are_numbered(const struct bench *bench, const penna_layout_info *info, int64_t width,
                         const struct fields *fields);

/** A walk in memory order over the interior of an array, and `width` cells around it. */
struct walk {
    const penna_layout_info *info;
    int64_t width;
    int64_t cell[3]; /* global index, not wrapped */
    int64_t element;
    bool over;
};

static inline struct walk walk_begin(const penna_layout_info *info, int64_t width)
{
    struct walk walk = {.info = info, .width = width, .element = info->first, .over = info->count == 0};

    for (int axis = 0; axis < 3; axis++) {
        walk.cell[axis] = info->start[axis] - width;
        walk.element -= width * info->stride[axis];
    }
    return walk;
}

static inline void walk_on(struct walk *walk)
{
    const penna_layout_info *info = walk->info;

    for (int i = 0; i < 3; i++) {
        const int axis = info->order[i];
        const int64_t length = info->extent[axis] + 2 * walk->width;

        walk->element += info->stride[axis];
        if (++walk->cell[axis] < info->start[axis] + info->extent[axis] + walk->width)
            return;
        walk->cell[axis] -= length;
        walk->element -= length * info->stride[axis];
    }
    walk->over = true;
}

#endif
