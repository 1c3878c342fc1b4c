/* penna-cudecomp-bench is a cuDecomp program: it knows nothing of penna.h. */
#ifndef BENCHMARKS_CUDECOMP_BENCH_H
#define BENCHMARKS_CUDECOMP_BENCH_H

#include "benchmarks/machine.h"
#include "benchmarks/timing.h"

#include <cudecomp.h>

struct bench {
    const struct machine *machine;
    cudecompHandle_t handle;
    int rank;
    int ranks;
    cudecompTransposeCommBackend_t transpose_backend;
    cudecompHaloCommBackend_t halo_backend;
    int32_t pdims[2];
    int32_t samples;
};

/** Ends the job on a failure, which the library has described. */
void must(cudecompResult_t result);

/** Of a cube. */
cudecompGridDesc_t bench_describe(const struct bench *bench, int32_t length);

/** Collective. Each checks every cell, and prints a line. False if a cell was wrong on any rank. */
bool bench_transposes(const struct bench *bench, int32_t length);
bool bench_registering(const struct bench *bench, int32_t length); /* the first, under that setting */
bool bench_in_place(const struct bench *bench, int32_t length);
bool bench_halos(const struct bench *bench, int32_t length);

/** Collective. Whether no rank has any @p wrong cells; else it says how many there are. */
bool bench_verify(const struct bench *bench, const char *what, int64_t wrong);

#endif
