/* The cycle X to Y to Z to Y to X in double complex, beside four plain copies of each pencil. */
#include "benchmarks/cudecomp/pencil.h"

#include <stdio.h>

struct cycle {
    const struct bench *bench;
    cudecompGridDesc_t descriptor;
    struct pencil pencils[3];
    struct pencil
        copied[3]; /* the arrays of the plain copies, which are apart even if the pencils share one */
    void *work;
};

static const int stops[] = {0, 1, 2, 1, 0};

static void transpose(const struct cycle *cycle, int step)
{
    static cudecompResult_t (*const calls[])(cudecompHandle_t, cudecompGridDesc_t, void *, void *, void *,
                                             cudecompDataType_t, const int32_t[], const int32_t[],
                                             const int32_t[], const int32_t[], cudaStream_t) = {
        cudecompTransposeXToY, cudecompTransposeYToZ, cudecompTransposeZToY, cudecompTransposeYToX};

    must(calls[step](cycle->bench->handle, cycle->descriptor, cycle->pencils[stops[step]].array,
                     cycle->pencils[stops[step + 1]].array, cycle->work, CUDECOMP_DOUBLE_COMPLEX, NULL, NULL,
                     NULL, NULL, cycle->bench->machine->stream));
}

static void run_transposes(void *cycle)
{
    for (int step = 0; step < 4; step++)
        transpose(cycle, step);
}

static void run_copies(void *state)
{
    const struct cycle *cycle = state;

    for (int step = 0; step < 4; step++) {
        const struct pencil *from = &cycle->copied[stops[step]];
        const struct pencil *to = &cycle->copied[stops[step + 1]];

        machine_copy(to->array, from->array, from->bytes < to->bytes ? from->bytes : to->bytes);
    }
}

static int64_t count_wrong(const struct cycle *cycle)
{
    int64_t wrong = 0;

    pencil_fill(&cycle->pencils[0], INTERIOR);
    for (int step = 0; step < 4; step++) {
        if (cycle->pencils[stops[step + 1]].array != cycle->pencils[stops[step]].array)
            pencil_fill(&cycle->pencils[stops[step + 1]], NOTHING);
        transpose(cycle, step);
        wrong += pencil_count_wrong(&cycle->pencils[stops[step + 1]]);
    }
    return wrong;
}

/** Gives the pencils their arrays: each its own, or in place all the largest. */
static void make_pencils(struct cycle *cycle, bool in_place)
{
    int largest = 0;

    for (int axis = 0; axis < 3; axis++) {
        cycle->pencils[axis] = cycle->copied[axis] =
            pencil_create(cycle->bench, cycle->descriptor, axis, 2, NULL);
        largest = cycle->copied[axis].bytes > cycle->copied[largest].bytes ? axis : largest;
    }
    for (int axis = 0; axis < 3 && in_place; axis++)
        cycle->pencils[axis].array = cycle->copied[largest].array;
}

static bool bench_cycle(const struct bench *bench, int32_t length, const char *name, bool in_place)
{
    struct cycle cycle = {.bench = bench, .descriptor = bench_describe(bench, length)};
    struct timed_run runs[] = {{.run = run_transposes, .state = &cycle},
                               {.run = run_copies, .state = &cycle}};
    int64_t work = 0;

    must(cudecompGetTransposeWorkspaceSize(bench->handle, cycle.descriptor, &work));
    must(cudecompMalloc(bench->handle, cycle.descriptor, &cycle.work, (size_t)work * 2 * sizeof(double)));
    make_pencils(&cycle, in_place);

    const bool right = bench_verify(bench, name, count_wrong(&cycle));
    if (right)
        time_interleaved((size_t)bench->samples, runs, 2);
    if (right && bench->rank == 0)
        printf("%-20s %d^3 c128  verified  %.4g ms  %.2fx plain copies (%.4g ms)\n", name, length,
               runs[0].seconds * 1e3, runs[0].seconds / runs[1].seconds, runs[1].seconds * 1e3);
    for (int axis = 0; axis < 3; axis++)
        machine_release(cycle.copied[axis].array);
    must(cudecompFree(bench->handle, cycle.descriptor, cycle.work));
    must(cudecompGridDescDestroy(bench->handle, cycle.descriptor));
    return right;
}

bool bench_transposes(const struct bench *bench, int32_t length)
{
    return bench_cycle(bench, length, "transpose cycle", false);
}

bool bench_registering(const struct bench *bench, int32_t length)
{
    return bench_cycle(bench, length, "cycle, registering", false);
}

bool bench_in_place(const struct bench *bench, int32_t length)
{
    char name[48];

    snprintf(name, sizeof name, "cycle in place, %dx%d", bench->pdims[0], bench->pdims[1]);
    return bench_cycle(bench, length, name, true);
}
