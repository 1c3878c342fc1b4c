/* A rank's part of a periodic cube, in natural order, whose values follow from their global indices. */
#ifndef BENCHMARKS_CUDECOMP_PENCIL_H
#define BENCHMARKS_CUDECOMP_PENCIL_H

#include "benchmarks/cudecomp/bench.h"

struct pencil {
    cudecompPencilInfo_t info;
    int32_t length;
    int doubles; /* in a cell */
    size_t bytes;
    void *array; /* from cudaMalloc(), or malloc() */
};

/** How much of the array holds its values. The rest is poison. */
enum filling { NOTHING, INTERIOR };

struct pencil pencil_create(const struct bench *bench, cudecompGridDesc_t descriptor, int axis, int doubles,
                            const int32_t halo[]);
void pencil_fill(const struct pencil *pencil, enum filling filling);

/** The cells, those of the halos included, that do not hold their values. */
int64_t pencil_count_wrong(const struct pencil *pencil);

#endif
