#include "benchmarks/race.h"

#include <math.h>
#include <stdlib.h>

/* A sample is long enough that starting and ending it do not count. */
static const double sample_seconds = 0.02;
enum { MOST_REPEATS = 2000 };

static double take_sample(const struct bench *bench, const struct runner *runner, int repeats)
{
    if (runner->reset)
        runner->reset(runner->state);
    bench->machine->wait(bench->stream);
    MPI_Barrier(MPI_COMM_WORLD);

    const double start = MPI_Wtime();
    for (int i = 0; i < repeats; i++)
        runner->run(runner->state);
    bench->machine->wait(bench->stream);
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

void race(const struct bench *bench, struct runner runners[], int count)
{
    const size_t samples = (size_t)bench->arguments.samples;
    double *seconds = must_allocate((size_t)count * samples, sizeof *seconds);
    int *repeats = must_allocate((size_t)count, sizeof *repeats);

    for (int i = 0; i < count; i++) {
        take_sample(bench, &runners[i], 1); /* warms up */
        const double once = take_sample(bench, &runners[i], 1);
        repeats[i] = runners[i].reset ? 1 : race_repeats(once);
    }
    for (size_t sample = 0; sample < samples; sample++)
        for (int i = 0; i < count; i++)
            seconds[(size_t)i * samples + sample] = take_sample(bench, &runners[i], repeats[i]);
    for (int i = 0; i < count; i++)
        runners[i].seconds = median(seconds + (size_t)i * samples, samples);
    set_up(penna_context_synchronize(bench->context, bench->stream));
    free(repeats);
    free(seconds);
}
