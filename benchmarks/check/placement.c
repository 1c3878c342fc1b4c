#include "benchmarks/check/placement.h"

#include "benchmarks/machine.h"

#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#if BENCH_HAVE_CUDA
static void find_gpu(struct placement *placement, struct pgas_device *gpu)
{
    placement->visible_gpus = pgas_space_cuda.count_devices();
    if (!machine_open(true)->is_gpu)
        return;
    if (pgas_space_cuda.open(gpu) != PENNA_OK)
        machine_abort(pgas_message());
    snprintf(placement->gpu, sizeof placement->gpu, "%.50s, device %d", gpu->name, gpu->ordinal);
    memcpy(placement->gpu_id, gpu->id, sizeof gpu->id);
}
#else
static void find_gpu(struct placement *placement, struct pgas_device *gpu)
{
    (void)placement;
    (void)gpu;
}
#endif

static int find_machine(void)
{
    MPI_Comm machine = MPI_COMM_NULL;
    int lowest = 0;

    MPI_Comm_rank(MPI_COMM_WORLD, &lowest);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Bcast(&lowest, 1, MPI_INT, 0, machine);
    MPI_Comm_free(&machine);
    return lowest;
}

struct placement placement_find(bool allows_gpu, struct pgas_device *gpu)
{
    static const unsigned resources[LIMITS] = {RLIMIT_MEMLOCK, RLIMIT_NOFILE, RLIMIT_AS, RLIMIT_FSIZE};
    struct placement placement = {.machine = find_machine(), .threads = 1};

    gethostname(placement.host, sizeof placement.host - 1);
    sched_getaffinity(0, sizeof placement.cores, &placement.cores);
    for (int i = 0; i < LIMITS; i++) {
        struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};

        getrlimit(resources[i], &limit);
        placement.limits[i] = limit.rlim_cur > INT64_MAX ? UNLIMITED : (int64_t)limit.rlim_cur;
    }
    if (allows_gpu)
        find_gpu(&placement, gpu);
    return placement;
}
