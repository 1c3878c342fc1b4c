/* Arithmetic on numbers whose kind is known only at run time, the same on the host and in kernels. */
#ifndef PGAS_DEVICE_NUMBERS_H
#define PGAS_DEVICE_NUMBERS_H

#include "pgas/device/view.h"

#include <stddef.h>

enum pgas_number { PGAS_FLOAT, PGAS_INT32, PGAS_DOUBLE, PGAS_INT64 };
enum pgas_op { PGAS_SUM, PGAS_MIN, PGAS_MAX };

PGAS_ANYWHERE size_t pgas_number_bytes(enum pgas_number number)
{
    return number >= PGAS_DOUBLE ? 8 : 4;
}

/** Whether the least or greatest of two is @p b. It is, if it is not a number. */
PGAS_ANYWHERE bool pgas_prefers_real(enum pgas_op op, double a, double b)
{
    return b != b || (op == PGAS_MIN ? b < a : b > a); // NOLINT(misc-redundant-expression)
}

/** Sets @p result, which may be @p a or @p b, to the two combined. */
PGAS_ANYWHERE void pgas_combine(enum pgas_number number, enum pgas_op op, void *result, const void *a,
                                const void *b)
{
    if (number == PGAS_FLOAT) {
        const float x = *(const float *)a;
        const float y = *(const float *)b;

        *(float *)result = op == PGAS_SUM ? x + y : pgas_prefers_real(op, (double)x, (double)y) ? y : x;
    } else if (number == PGAS_DOUBLE) {
        const double x = *(const double *)a;
        const double y = *(const double *)b;

        *(double *)result = op == PGAS_SUM ? x + y : pgas_prefers_real(op, x, y) ? y : x;
    } else {
        const int64_t x = number == PGAS_INT32 ? *(const int32_t *)a : *(const int64_t *)a;
        const int64_t y = number == PGAS_INT32 ? *(const int32_t *)b : *(const int64_t *)b;
        const int64_t chosen = (op == PGAS_MIN) == (y < x) ? y : x;
        const uint64_t bits = op == PGAS_SUM ? (uint64_t)x + (uint64_t)y : (uint64_t)chosen;

        if (number == PGAS_INT32)
            *(uint32_t *)result = (uint32_t)bits;
        else
            *(uint64_t *)result = bits;
    }
}

#endif
