/* Keeps the warnings that libpenna writes to standard error, for the report. */
#ifndef BENCHMARKS_CHECK_WARNINGS_H
#define BENCHMARKS_CHECK_WARNINGS_H

#include "benchmarks/check/findings.h"

enum { MOST_WARNINGS = 16 };

struct warnings {
    char texts[MOST_WARNINGS][TEXT_BYTES];
    int count;
};

/** Until warnings_end(), all output goes to a pipe, and from there to standard error. So what UCX or NCCL
 * print to standard output stays out of the report. */
void warnings_begin(void);

/** Passes on what is in the pipe. Call it often enough that the pipe does not stay full. */
void warnings_forward(void);

/** Adds the warnings since warnings_begin() to the @p list. */
void warnings_end(struct warnings *list);

/** The first of the warnings since warnings_begin() that has that @p part, or NULL. */
const char *warnings_find_recent(const char *part);

/** Adds @p text, unless the list has it or is full. */
void warnings_add(struct warnings *list, const char *text);

bool warnings_have(const struct warnings *list, const char *text);

#endif
