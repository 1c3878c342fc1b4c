/* An operation that the host has only as source. It is compiled when planning, and is no part of the library.
 */
#include "parameters.h"
#include "penna_point.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

typedef REAL penna_real;

static void body(const penna_point *point, const VALUE *in, VALUE *out)
{
#include "operation"
}

void entry(const penna_point *point, const void *in, void *out)
{
    body(point, in, out);
}
