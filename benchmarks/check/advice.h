/* What to change, as a pure function of the findings. */
#ifndef BENCHMARKS_CHECK_ADVICE_H
#define BENCHMARKS_CHECK_ADVICE_H

#include "benchmarks/check/findings.h"

struct adviser {
    void (*say)(const char *text, void *data);
    void *data;
};

/** Says each thing once, of the first rank or row that it holds for. */
void advise(const struct job_findings *findings, struct adviser adviser);

#endif
