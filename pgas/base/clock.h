/* The time, for deadlines. Unlike MPI_Wtime(), any thread may ask. */
#ifndef PGAS_BASE_CLOCK_H
#define PGAS_BASE_CLOCK_H

#include <time.h>

/** In seconds, from an arbitrary start. */
static inline double pgas_now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

#endif
