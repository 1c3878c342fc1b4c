/* The three calls that fill an X pencil's periodic halo of width 1,
 * beside one plain copy of as many bytes. */
#include "benchmarks/cudecomp/pencil.h"

#include <stdio.h>

struct update {
    const struct bench *bench;
    cudecompGridDesc_t descriptor;
    struct pencil pencil;
    void *work;
    void *spare;
    size_t halo_bytes;
};

static const int32_t halo[] = {1, 1, 1};

static void run_updates(void *state)
{
    static const bool periods[] = {true, true, true};
    const struct update *update = state;

    for (int32_t dim = 0; dim < 3; dim++)
        must(cudecompUpdateHalosX(update->bench->handle, update->descriptor, update->pencil.array,
                                  update->work, CUDECOMP_DOUBLE, halo, periods, dim, NULL,
                                  update->bench->machine->stream));
}

static void run_copy(void *state)
{
    const struct update *update = state;

    machine_copy(update->spare, update->pencil.array, update->halo_bytes);
}

bool bench_halos(const struct bench *bench, int32_t length)
{
    struct update update = {.bench = bench, .descriptor = bench_describe(bench, length)};
    struct timed_run runs[] = {{.run = run_updates, .state = &update}, {.run = run_copy, .state = &update}};
    cudecompPencilInfo_t interior;
    int64_t work = 0;

    must(cudecompGetHaloWorkspaceSize(bench->handle, update.descriptor, 0, halo, &work));
    must(cudecompMalloc(bench->handle, update.descriptor, &update.work, (size_t)work * sizeof(double)));
    must(cudecompGetPencilInfo(bench->handle, update.descriptor, &interior, 0, NULL, NULL));
    update.pencil = pencil_create(bench, update.descriptor, 0, 1, halo);
    update.halo_bytes = update.pencil.bytes - (size_t)interior.size * sizeof(double);
    update.spare = machine_allocate(update.halo_bytes);
    pencil_fill(&update.pencil, INTERIOR);
    run_updates(&update);

    const bool right =
        bench_verify(bench, "three halo calls", interior.size ? pencil_count_wrong(&update.pencil) : 0);
    if (right)
        time_interleaved((size_t)bench->samples, runs, 2);
    if (right && bench->rank == 0)
        printf("three halo calls     %d^3 f64   verified  %.4g us  %.2fx one plain copy (%.4g us)\n", length,
               runs[0].seconds * 1e6, runs[0].seconds / runs[1].seconds, runs[1].seconds * 1e6);
    machine_release(update.spare);
    machine_release(update.pencil.array);
    must(cudecompFree(bench->handle, update.descriptor, update.work));
    must(cudecompGridDescDestroy(bench->handle, update.descriptor));
    return right;
}
