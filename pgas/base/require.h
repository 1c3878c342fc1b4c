/* Checks of a caller's arguments. */
#ifndef PGAS_BASE_REQUIRE_H
#define PGAS_BASE_REQUIRE_H

#include "pgas/base/status.h"

/** Fails, naming the argument, if @p pointer is NULL. */
static inline penna_status require(const void *pointer, const char *name)
{
    return pointer ? PENNA_OK : PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%s is NULL", name);
}

/** Passes a failed @p status on, or else fails if @p value is outside its range. */
static inline penna_status require_range(penna_status status, const char *name, int64_t value, int64_t least,
                                         int64_t most)
{
    if (status != PENNA_OK || (value >= least && value <= most))
        return status;
    if (least == most)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%s is %lld, and must be %lld", name, (long long)value,
                         (long long)least);
    return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%s is %lld, and must be from %lld to %lld", name,
                     (long long)value, (long long)least, (long long)most);
}

#endif
