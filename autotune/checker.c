#include "autotune/checker.h"

static penna_status host_visit(const struct probe *probe, void *array, uint64_t *wrong)
{
    const struct probe own = *probe; /* which no store to the array can change */

    for (int64_t row = 0; row < own.extent[1] * own.extent[2]; row++)
        if (probe_row(&own, array, wrong != NULL, row, 0, 1) && wrong)
            *wrong = 1;
    return PENNA_OK;
}

static const struct checker checker_host = {.space = &pgas_space_host, .visit = host_visit};

extern const struct checker checker_cuda;

const struct checker *checker_of(const struct pgas_space *space)
{
    static const struct checker *const checkers[] = {
        &checker_host,
#if PENNA_HAVE_CUDA
        &checker_cuda,
#endif
        NULL,
    };
    const struct checker *const *row = checkers;

    while (*row && (*row)->space != space)
        row++;
    return *row;
}
