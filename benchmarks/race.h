/* Timing several things in one run, in turns, so that all of them meet the same machine. */
#ifndef BENCHMARKS_RACE_H
#define BENCHMARKS_RACE_H

#include <stdbool.h>
#include <stddef.h>

/** Where the work runs. */
struct track {
    void (*wait)(void *stream);
    void *stream;
    int samples;
};

struct runner {
    void (*run)(void *state);   /* does or enqueues the work once */
    void (*reset)(void *state); /* if not NULL, the work spoils its own input, and this restores it */
    void *state;
    double seconds; /* the result: the median over the samples of the slowest rank's time for one run */
};

/** Collective over MPI_COMM_WORLD. False if this rank is out of memory, and the job must then end. */
bool race(const struct track *track, struct runner runners[], int count);

/** How many runs make a sample, if one takes @p seconds. */
int race_repeats(double seconds);

/** Sorts the @p values. */
double median(double values[], size_t count);

#endif
