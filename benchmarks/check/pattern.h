/* Who sends what to whom in a row. The array has a line of words for each rank, in the order of the nodes,
 * and each rank starts with its own. No rank has more peers than a node has ranks, so a larger job takes no
 * longer. */
#ifndef BENCHMARKS_CHECK_PATTERN_H
#define BENCHMARKS_CHECK_PATTERN_H

#include <stdint.h>

enum pattern_kind {
    PATTERN_ALL_PAIRS, /* each rank gets a part of every line of its node */
    PATTERN_NEXT_RANK, /* it gets the line of the next rank of its node */
    PATTERN_NEXT_NODE  /* the ranks of a node share out the lines of the next node */
};

struct pattern {
    int64_t dims[3];
    int64_t line;     /* this rank's own */
    int64_t start[3]; /* of what it ends with */
    int64_t extent[3];
};

/** @p nodes has the lowest rank in each rank's node. A line has so many @p words. */
struct pattern pattern_make(enum pattern_kind kind, const int nodes[], int ranks, int rank, int64_t words);

int pattern_owner(const int nodes[], int ranks, int64_t line);

#endif
