#include "benchmarks/cudecomp/bench.h"

#include <stdio.h>

void must(cudecompResult_t result)
{
    if (result != CUDECOMP_RESULT_SUCCESS)
        machine_abort("penna-cudecomp-bench: a call failed");
}

cudecompGridDesc_t bench_describe(const struct bench *bench, int32_t length)
{
    cudecompGridDescConfig_t config;
    cudecompGridDesc_t descriptor = NULL;

    must(cudecompGridDescConfigSetDefaults(&config));
    config.gdims[0] = config.gdims[1] = config.gdims[2] = length;
    config.pdims[0] = bench->pdims[0];
    config.pdims[1] = bench->pdims[1];
    config.transpose_comm_backend = bench->transpose_backend;
    config.halo_comm_backend = bench->halo_backend;
    must(cudecompGridDescCreate(bench->handle, &descriptor, &config, NULL));
    return descriptor;
}

bool bench_verify(const struct bench *bench, const char *what, int64_t wrong)
{
    MPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    if (wrong > 0 && bench->rank == 0)
        printf("%s: WRONG in %lld cells\n", what, (long long)wrong);
    return wrong == 0;
}
