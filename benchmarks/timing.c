#include "benchmarks/timing.h"

#include <math.h>
#include <mpi.h>
#include <stdlib.h>

/* A sample is long enough that starting and ending it do not count. */
static const double sample_seconds = 0.02;
enum { MOST_REPEATS = 2000 };

static double take_sample(const struct timing *timing, const struct timed_run *timed, int repeats)
{
    if (timed->reset)
        timed->reset(timed->state);
    timing->wait(timing->stream);
    MPI_Barrier(MPI_COMM_WORLD);

    const double start = MPI_Wtime();
    for (int i = 0; i < repeats; i++)
        timed->run(timed->state);
    timing->wait(timing->stream);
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

bool time_interleaved(const struct timing *timing, struct timed_run runs[], int count)
{
    const size_t samples = (size_t)timing->samples;
    double *seconds = calloc((size_t)count * samples, sizeof *seconds);
    int *repeats = calloc((size_t)count, sizeof *repeats);

    if (!seconds || !repeats) {
        free(repeats);
        free(seconds);
        return false;
    }
    for (int i = 0; i < count; i++) {
        take_sample(timing, &runs[i], 1); /* warms up */
        const double once = take_sample(timing, &runs[i], 1);
        repeats[i] = runs[i].reset ? 1 : timing_repeats(once);
    }
    for (size_t sample = 0; sample < samples; sample++)
        for (int i = 0; i < count; i++)
            seconds[(size_t)i * samples + sample] = take_sample(timing, &runs[i], repeats[i]);
    for (int i = 0; i < count; i++)
        runs[i].seconds = median(seconds + (size_t)i * samples, samples);
    free(repeats);
    free(seconds);
    return true;
}
