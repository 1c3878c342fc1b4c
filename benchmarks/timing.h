/* The timing loop. Samples of several pieces of work are interleaved, so that all meet the same noise. */
#ifndef BENCHMARKS_TIMING_H
#define BENCHMARKS_TIMING_H

#include <stddef.h>

struct timed_run {
    void (*run)(void *state);   /* does or enqueues the work once */
    void (*reset)(void *state); /* if not NULL, restores an input that the work overwrites */
    void *state;
    double seconds; /* the result: the median over the samples of the slowest rank's time for one run */
};

/** Collective over MPI_COMM_WORLD. */
void time_interleaved(size_t samples, struct timed_run runs[], int count);

/** How many runs make a sample, if one takes @p seconds. */
int timing_repeats(double seconds);

/** Sorts the @p values. */
double median(double values[], size_t count);

#endif
