#include "autotune/checker.h"

static penna_status host_fill(struct pattern pattern, void *array, int64_t words)
{
    for (int64_t word = 0; word < words; word++)
        pattern_store(pattern, array, word);
    return PENNA_OK;
}

static penna_status host_check(const struct probe *probe, const void *array, uint64_t *wrong)
{
    for (int64_t row = 0; row < probe->extent[1] * probe->extent[2]; row++)
        *wrong |= probe_row_is_wrong(probe, array, row, 0, 1);
    return PENNA_OK;
}

static const struct checker checker_host = {
    .space = &pgas_space_host, .fill = host_fill, .check = host_check};

extern const struct checker checker_cuda;

const struct checker *checker_of(const struct pgas_space *space)
{
    static const struct checker *const checkers[] = {
        &checker_host,
#if PENNA_HAVE_CUDA
        &checker_cuda,
#endif
    };
    const struct checker *const *row = checkers;

    while ((*row)->space != space)
        row++;
    return *row;
}
