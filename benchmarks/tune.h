/* What a tuning reported of its candidates, and how penna-bench prints that. */
#ifndef BENCHMARKS_TUNE_H
#define BENCHMARKS_TUNE_H

#include "benchmarks/bench.h"

enum { MOST_OPERATIONS = 6 };

struct reported {
    penna_candidate candidate;
    char reason[512];
};

struct tuning {
    const struct bench *bench;
    const char *names[MOST_OPERATIONS];
    penna_operation operations[MOST_OPERATIONS]; /* only the last may be an FFT */
    int operation_count;
    bool quiet;

    struct reported *reported; /* on rank 0 */
    size_t count;
    penna_choice choice;
    double seconds; /* that it took */
};

/** How a tuning compares with a sweep of all candidates. */
struct comparison {
    double sweep_seconds;
    double excess; /* of the choice's step over that of the sweep's, when the two are timed again in turns */
    double noise;  /* the distance between the quartiles of that, over the turns */
};

/** One line of progress. */
void tune_print_candidate(const struct tuning *tuning, const struct reported *reported);

/** The ranked table and the choice. @p comparison may be NULL. */
void tune_print_outcome(const struct tuning *tuning, const struct comparison *comparison);

#endif
