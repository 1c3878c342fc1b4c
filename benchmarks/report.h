/* Results, as a table or as JSON lines. Rank 0 prints them. */
#ifndef BENCHMARKS_REPORT_H
#define BENCHMARKS_REPORT_H

#include "benchmarks/bench.h"

/** Something that was timed beside Penna. */
struct baseline_time {
    const char *name; /* NULL if there was none */
    double seconds;
};

/** The members that do not apply are zero. */
struct result {
    bool verified; /* if not, nothing was timed */
    int64_t width; /* of a halo */
    double seconds;
    double flops;
    double bytes; /* that all the ranks' outputs receive */
    double error; /* relative, in the 2-norm */
    struct baseline_time limit;
    struct baseline_time peer;
    struct baseline_time set_up; /* that a solver repeats now and then */
};

/** @p plan is one of those that were timed, or NULL. */
void report(const struct bench *bench, const penna_plan *plan, const struct result *result);

/** With --explain, prints the plan's steps. */
void report_steps(const struct bench *bench, penna_plan *plan);

/** The number takes @p width places, and its unit three more. */
void print_time(double seconds, int width);

void print_json_string(const char *text);

#endif
