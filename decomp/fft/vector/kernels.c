#include "decomp/fft/vector/kernels.h"

#include <string.h>

enum { LARGEST_BUFFER = 16 << 20 };

extern const struct vector_kernels vector_kernels_avx512_double, vector_kernels_avx512_float,
    vector_kernels_avx2_double, vector_kernels_avx2_float, vector_kernels_portable_double,
    vector_kernels_portable_float, vector_kernels_scalar_float;

/** By precision, and the widest first. A processor that has one row's instructions has the later ones'. */
static const struct vector_kernels *const rows[][2] = {
#if PENNA_HAVE_X86
    {&vector_kernels_avx512_double, &vector_kernels_avx512_float},
    {&vector_kernels_avx2_double, &vector_kernels_avx2_float},
#endif
    {&vector_kernels_portable_double, &vector_kernels_portable_float},
    {&vector_kernels_scalar_double, &vector_kernels_scalar_float},
};

enum { SCALAR = PGAS_COUNT(rows) - 1 };

static int widest_row(const struct platform *platform)
{
    int row = 0;

    while (row < SCALAR && strcmp(rows[row][0]->name, platform->copy->name) != 0)
        row++;
    return row;
}

const struct vector_kernels *vector_kernels_for(const struct platform *platform, const struct line_plan *line,
                                                int64_t lines)
{
    const int64_t line_bytes = max64(line->numbers, line->scratch_numbers / 2) *
                               (int64_t)(line->single ? sizeof(float) : sizeof(double));
    int row = widest_row(platform);

    while (row < SCALAR && (lines <= rows[row + 1][line->single]->lanes ||
                            line_bytes * rows[row][line->single]->lanes > LARGEST_BUFFER))
        row++;
    return rows[row][line->single];
}

const char *vector_kernels_name(const struct platform *platform)
{
    return rows[widest_row(platform)][0]->name;
}
