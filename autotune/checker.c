#include "autotune/checker.h"

static penna_status host_fill_or_check(const struct probe *probe, void *array, uint64_t *wrong)
{
    const struct probe own = *probe; /* which no store to the array can change */

    for (int64_t row = 0; row < own.extent[1] * own.extent[2]; row++)
        if (probe_row(&own, array, wrong != NULL, row, 0, 1) && wrong)
            *wrong = 1;
    return PENNA_OK;
}

const struct checker checker_host = {.fill_or_check = host_fill_or_check};
