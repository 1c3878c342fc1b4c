/* The report of `penna-bench check`, as tables or as JSON lines. Rank 0 prints it. */
#ifndef BENCHMARKS_CHECK_PRINT_H
#define BENCHMARKS_CHECK_PRINT_H

#include "benchmarks/check/warnings.h"

/** The versions and the settings. */
void print_job(bool json, int ranks, double deadline);

void print_row(bool json, const struct row *row);

/** The ranks, what to change, and the verdict. It does not call MPI. */
void print_conclusion(bool json, const struct job_findings *findings, const struct warnings *warnings);

#endif
