#include "benchmarks/timing.h"

#include "benchmarks/machine.h"

#include <math.h>
#include <mpi.h>
#include <stdlib.h>

/* A sample is long enough that starting and ending it do not count. */
static const double sample_seconds = 0.02;
enum { MOST_REPEATS = 2000 };

static double take_sample(const struct timed_run *timed, int repeats)
{
    if (timed->reset)
        timed->reset(timed->state);
    machine_wait();
    MPI_Barrier(MPI_COMM_WORLD);

    const double start = MPI_Wtime();
    for (int i = 0; i < repeats; i++)
        timed->run(timed->state);
    machine_wait();
    double seconds = (MPI_Wtime() - start) / repeats;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return seconds;
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double median(double values[], size_t count)
{
    qsort(values, count, sizeof *values, compare);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

int timing_repeats(double seconds)
{
    return (int)fmin(MOST_REPEATS, ceil(sample_seconds / seconds));
}

void time_interleaved(size_t samples, struct timed_run runs[], int count)
{
    double *seconds = calloc((size_t)count * samples, sizeof *seconds);
    int *repeats = calloc((size_t)count, sizeof *repeats);

    if (!seconds || !repeats)
        machine_abort("out of host memory");
    for (int i = 0; i < count; i++) {
        take_sample(&runs[i], 1); /* warms up */
        const double once = take_sample(&runs[i], 1);
        repeats[i] = runs[i].reset ? 1 : timing_repeats(once);
    }
    for (size_t sample = 0; sample < samples; sample++)
        for (int i = 0; i < count; i++)
            seconds[(size_t)i * samples + sample] = take_sample(&runs[i], repeats[i]);
    for (int i = 0; i < count; i++)
        runs[i].seconds = median(seconds + (size_t)i * samples, samples);
    free(repeats);
    free(seconds);
}
