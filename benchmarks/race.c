#include "benchmarks/race.h"

#include <math.h>
#include <mpi.h>
#include <stdlib.h>

/* A sample is long enough that starting and ending it do not count. */
static const double sample_seconds = 0.02;
enum { MOST_REPEATS = 2000 };

static double take_sample(const struct track *track, const struct runner *runner, int repeats)
{
    if (runner->reset)
        runner->reset(runner->state);
    track->wait(track->stream);
    MPI_Barrier(MPI_COMM_WORLD);

    const double start = MPI_Wtime();
    for (int i = 0; i < repeats; i++)
        runner->run(runner->state);
    track->wait(track->stream);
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

int race_repeats(double seconds)
{
    return (int)fmin(MOST_REPEATS, ceil(sample_seconds / seconds));
}

bool race(const struct track *track, struct runner runners[], int count)
{
    const size_t samples = (size_t)track->samples;
    double *seconds = calloc((size_t)count * samples, sizeof *seconds);
    int *repeats = calloc((size_t)count, sizeof *repeats);

    if (!seconds || !repeats) {
        free(repeats);
        free(seconds);
        return false;
    }
    for (int i = 0; i < count; i++) {
        take_sample(track, &runners[i], 1); /* warms up */
        const double once = take_sample(track, &runners[i], 1);
        repeats[i] = runners[i].reset ? 1 : race_repeats(once);
    }
    for (size_t sample = 0; sample < samples; sample++)
        for (int i = 0; i < count; i++)
            seconds[(size_t)i * samples + sample] = take_sample(track, &runners[i], repeats[i]);
    for (int i = 0; i < count; i++)
        runners[i].seconds = median(seconds + (size_t)i * samples, samples);
    free(repeats);
    free(seconds);
    return true;
}
