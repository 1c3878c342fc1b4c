/* The plainest copy, which says what all the others must do. */
#include "decomp/copy/host.h"
#include "decomp/copy/host_numbers.h"

#include <string.h>

static int64_t place(const struct copy_side *side, int64_t i, int64_t j, int64_t k)
{
    return side->offset + i * side->stride[0] + j * side->stride[1] + k * side->stride[2];
}

static void copy_run(const struct copy_box *box, char *to, const char *from)
{
    if (box->conversion == CONVERT_NOTHING)
        memcpy(to, from, (size_t)box->run);
    else
        convert_numbers(box->conversion, to, from, box->run / (int64_t)sizeof(double));
}

static void reference_copy(const struct copy_box *box, const char *from, char *to, bool streaming)
{
    (void)streaming;
    for (int64_t k = 0; k < box->extent[2]; k++)
        for (int64_t j = 0; j < box->extent[1]; j++)
            for (int64_t i = 0; i < box->extent[0]; i++)
                copy_run(box, to + place(&box->to, i, j, k), from + place(&box->from, i, j, k));
}

/* These three do in turn what the threads of the GPU's kernels do. */

static penna_status reference_copy_indexed(const struct indexed_copy *run, void *stream)
{
    (void)stream;
    for (int field = 0; field < run->fields; field++)
        for (int64_t i = 0; i < indexed_copy_units(run); i++)
            indexed_copy_one(run, field, i);
    return PENNA_OK;
}

static penna_status reference_add_indexed(const struct indexed_sums *run, void *stream)
{
    (void)stream;
    for (int field = 0; field < run->fields; field++)
        for (int64_t i = 0; i < indexed_sums_numbers(run); i++)
            indexed_sum_one(run, field, i);
    return PENNA_OK;
}

/** From the last, since a kernel too finds them in no order. */
static penna_status reference_find_outside(const struct outside_search *run, void *stream)
{
    (void)stream;
    for (int64_t i = run->count - 1; i >= 0; i--)
        if (is_outside(run, i))
            run->found[1 + run->found[0]++] = (uint32_t)i;
    return PENNA_OK;
}

static const struct index_kernels index_kernels_reference = {
    .copy = reference_copy_indexed,
    .add = reference_add_indexed,
    .find_outside = reference_find_outside,
};

const struct copy_engine copy_engine_reference = {
    .name = "reference",
    .needs = "nothing: plain loops",
    .run = host_run,
    .add = host_add,
    .indexed = &index_kernels_reference,
    .copy = reference_copy,
};
