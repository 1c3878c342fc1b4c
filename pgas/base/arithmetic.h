/* Small sums that C leaves out. */
#ifndef PGAS_BASE_ARITHMETIC_H
#define PGAS_BASE_ARITHMETIC_H

#include <stdint.h>

#define PGAS_COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

static inline int64_t min64(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t max64(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/** For a >= 0 and b > 0. */
static inline int64_t divide_up(int64_t a, int64_t b)
{
    return (a + b - 1) / b;
}

static inline int64_t round_up(int64_t a, int64_t multiple)
{
    return divide_up(a, multiple) * multiple;
}

/** For any a, and b > 0. */
static inline int64_t divide_down(int64_t a, int64_t b)
{
    return a / b - (a % b < 0);
}

#endif
