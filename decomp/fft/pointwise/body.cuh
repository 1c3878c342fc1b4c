/* The caller's text as a function. A kernel includes this before parameters.h, so that the text may use any
 * name. */
#pragma once

#include <math.h>
#include <penna_point.h>
#include <stddef.h>

namespace operation
{

/** Converts to any pointer, as C's void * does. */
struct any_pointer {
    void *address;

    operator void *() const { return address; } // for comparisons, and as a condition

    template <typename T>
    operator T *() const
    {
        return static_cast<T *>(address);
    }
};

struct point_in_c : penna_point {
    const any_pointer *arrays;
};

/* clang-format off */
template <typename penna_real, typename penna_value>
__forceinline__ void body(const point_in_c *point, const penna_value *in, penna_value *out)
{
#include "operation"
}
/* clang-format on */

} // namespace operation
