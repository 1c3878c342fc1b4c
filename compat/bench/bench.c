#include "compat/bench/bench.h"

#include <stdio.h>
#include <stdlib.h>

/* A sample is long enough that starting and ending it do not count. */
static const double sample_seconds = 0.02;
enum { MOST_REPEATS = 2000 };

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
    config.transpose_comm_backend = CUDECOMP_TRANSPOSE_COMM_NVSHMEM;
    config.halo_comm_backend = CUDECOMP_HALO_COMM_NVSHMEM;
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

static double take_sample(const struct bench *bench, const struct runner *runner, int repeats)
{
    bench->machine->wait();
    MPI_Barrier(MPI_COMM_WORLD);

    const double start = MPI_Wtime();
    for (int i = 0; i < repeats; i++)
        runner->run(runner->state);
    bench->machine->wait();
    double seconds = (MPI_Wtime() - start) / repeats;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return seconds;
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void bench_race(const struct bench *bench, struct runner runners[2])
{
    const size_t samples = (size_t)bench->samples;
    double *seconds = calloc(2 * samples, sizeof *seconds);
    int repeats[2];

    if (!seconds)
        machine_abort("out of host memory");
    for (size_t i = 0; i < 2; i++) {
        take_sample(bench, &runners[i], 1); /* warms up */
        const double once = take_sample(bench, &runners[i], 1);
        repeats[i] = once * MOST_REPEATS < sample_seconds ? MOST_REPEATS : 1 + (int)(sample_seconds / once);
    }
    for (size_t sample = 0; sample < samples; sample++)
        for (size_t i = 0; i < 2; i++)
            seconds[i * samples + sample] = take_sample(bench, &runners[i], repeats[i]);
    for (size_t i = 0; i < 2; i++) {
        double *own = seconds + i * samples;

        qsort(own, samples, sizeof *own, compare);
        runners[i].seconds = (own[(samples - 1) / 2] + own[samples / 2]) / 2;
    }
    free(seconds);
}
