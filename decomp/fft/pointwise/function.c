/* An operation that the host has only as source. It is compiled when planning, and is no part of the library.
 */
#include "parameters.h"
#include "penna_point.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

typedef REAL penna_real;
typedef VALUE penna_value;

/* The text may use these names. */
#undef REAL
#undef VALUE

static void body(const penna_point *point, const penna_value *in, penna_value *out)
{
#include "operation"
}

void entry(const penna_point *point, const void *in, void *out)
{
    body(point, in, out);
}
