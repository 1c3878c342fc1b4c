#include "decomp/io/precision.h"

#include <math.h>
#include <string.h>

/* A solver's array need not be aligned. */
static penna_status narrow(char *target, const char *source, size_t count)
{
    bool overflows = false;

    for (size_t i = 0; i < count; i++) {
        double wide = 0;

        memcpy(&wide, source + i * sizeof wide, sizeof wide);

        const float single = (float)wide;
        overflows |= isinf(single) && !isinf(wide);
        memcpy(target + i * sizeof single, &single, sizeof single);
    }
    return overflows ? beyond_range() : PENNA_OK;
}

static void widen(char *target, const char *source, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        float single = 0;

        memcpy(&single, source + i * sizeof single, sizeof single);

        const double wide = (double)single;
        memcpy(target + i * sizeof wide, &wide, sizeof wide);
    }
}

penna_status copy_in_precision(void *target, penna_type target_type, const void *source,
                               penna_type source_type, int64_t cells)
{
    const size_t bytes = (size_t)cells * penna_type_size(source_type);

    if (target_type == single_of(source_type))
        return narrow(target, source, bytes / sizeof(double));
    if (target_type == source_type)
        memcpy(target, source, bytes);
    else
        widen(target, source, bytes / sizeof(float));
    return PENNA_OK;
}
