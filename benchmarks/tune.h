/* What a tuning told of its candidates, and how penna-bench prints that. */
#ifndef BENCHMARKS_TUNE_H
#define BENCHMARKS_TUNE_H

#include "benchmarks/bench.h"

enum { MOST_OPERATIONS = 6 };

struct told {
    penna_candidate candidate;
    char reason[512];
};

struct tuning {
    const struct bench *bench;
    const char *names[MOST_OPERATIONS];
    penna_operation operations[MOST_OPERATIONS];
    int operation_count;
    bool quiet;

    struct told *told; /* on rank 0 */
    size_t count;
    penna_choice choice;
    double seconds; /* that it took */
};

/** How a tuning compares with a sweep of all candidates. */
struct verdict {
    double sweep_seconds;
    double excess; /* of the choice's step over the best, both as the sweep timed them */
    double noise;  /* the mean difference between the two times of the candidates that both timed in full */
};

/** One line of progress. */
void tune_print_candidate(const struct tuning *tuning, const struct told *told);

/** The ranked table and the choice. @p verdict may be NULL. */
void tune_print_outcome(const struct tuning *tuning, const struct verdict *verdict);

/** What was told of the candidate that has the grid and backend of @p like, for @p operation; or NULL. */
const struct told *tune_find(const struct tuning *tuning, const penna_candidate *like, int operation);

#endif
