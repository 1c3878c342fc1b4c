/* The text of the tuning cache, which docs/autotuning.md specifies. */
#ifndef AUTOTUNE_CACHE_TEXT_H
#define AUTOTUNE_CACHE_TEXT_H

#include "autotune/workload.h"

#include <stdio.h>

enum { CACHE_VERSION = 1, BACKEND_NAME_BYTES = 32 };

/** One stored choice. */
struct entry {
    uint64_t key;
    struct grid_shape shape;
    int count;
    char backends[PENNA_MAX_OPERATIONS][BACKEND_NAME_BYTES];
    int64_t heap_bytes;
    int64_t workspace_bytes;
    int64_t nanoseconds;
    int recipes[PENNA_MAX_OPERATIONS];
};

enum line_kind {
    LINE_BLANK, /* or only a comment */
    LINE_HEADING,
    LINE_ENTRY,
    LINE_DAMAGED
};

struct line {
    const char *start;
    size_t bytes; /* without its end */
    int number;   /* from 1 */
    enum line_kind kind;
    int64_t version; /* of a heading */
    struct entry entry;
};

/** Reads the line of @p text that follows @p line, which starts zeroed. False at the end. */
bool cache_next_line(const char *text, size_t bytes, struct line *line);

void cache_print_heading(FILE *file);

/** The @p remark is for people, and is never read. */
void cache_print_entry(FILE *file, const struct entry *entry, const char *remark);

#endif
