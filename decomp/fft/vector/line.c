#include "decomp/fft/vector/line.h"

#include "decomp/fft/roots.h"
#include "decomp/fft/vector/kernels.h"

#include <stdlib.h>
#include <string.h>

#define RADIX_ENTRY(radix) radix,
static const int unrolled[] = {UNROLLED_RADICES(RADIX_ENTRY)};

/** What is left of @p size without its factors from @p smallest to @p largest. */
static int64_t without_factors(int64_t size, int smallest, int largest)
{
    for (int factor = smallest; factor <= largest; factor++)
        while (size % factor == 0)
            size /= factor;
    return size;
}

/** The least size from @p least on that is mostly a power of 2: its stages are fewest and most exact. */
static int64_t smooth_size(int64_t least)
{
    static const int odd_parts[] = {1, 3, 5, 7, 9, 15, 25};
    int64_t best = INT64_MAX;

    for (int i = 0; i < PGAS_COUNT(odd_parts); i++) {
        int64_t size = odd_parts[i];

        while (size < least)
            size *= 2;
        best = min64(best, size);
    }
    return best;
}

/** Factors @p size into the unrolled radices from the @p first on: as few as can be, and then as equal.
 * Returns their cost, and ends the list with a 1. */
static int64_t choose_radices(int64_t size, int first, int radices[]) /* NOLINT(misc-no-recursion) */
{
    enum { STAGE_COST = 64 };
    int64_t least = size == 1 ? 0 : INT32_MAX;
    int rest[MOST_RADICES];

    radices[0] = 1;
    for (int i = first; unrolled[i] > 1; i++) {
        const int64_t cost = size % unrolled[i] != 0
                                 ? INT32_MAX
                                 : STAGE_COST + unrolled[i] + choose_radices(size / unrolled[i], i, rest);

        if (cost >= least)
            continue;
        least = cost;
        radices[0] = unrolled[i];
        for (int j = 0; radices[j] > 1; j++)
            radices[j + 1] = rest[j];
    }
    return least;
}

static void add_stage(struct fourier *fourier, int radix)
{
    struct radix_stage *stage = &fourier->stages[fourier->stage_count++];

    stage->radix = radix;
    stage->span = stage == fourier->stages ? 1 : stage[-1].span * stage[-1].radix;
}

static void fourier_size(struct fourier *fourier, int64_t size)
{
    int radices[MOST_RADICES];

    fourier->size = size;
    fourier->padded_size =
        without_factors(size, 2, LARGEST_PRIME_RADIX) == 1 ? size : smooth_size(2 * size - 1);

    int64_t rest = without_factors(fourier->padded_size, 2, 7);
    choose_radices(fourier->padded_size / rest, 0, radices);
    for (int i = 0; radices[i] > 1; i++)
        add_stage(fourier, radices[i]);
    for (int prime = 11; rest > 1; prime++)
        for (; rest % prime == 0; rest /= prime)
            add_stage(fourier, prime);
    if (size == 1)
        add_stage(fourier, 1);
}

static bool is_type_4(int kind)
{
    return kind == PENNA_FFT_COSINE_4 || kind == PENNA_FFT_SINE_4;
}

static bool is_type_1(int kind)
{
    return kind == PENNA_FFT_COSINE_1 || kind == PENNA_FFT_SINE_1;
}

void line_plan_size(struct line_plan *line)
{
    const int64_t n = line->length;
    const int parts = line->sides[PHYSICAL].parts;
    const bool is_fourier = line->kind == PENNA_FFT_FOURIER;

    if (is_type_1(line->kind))
        line->real_size = 2 * (line->kind == PENNA_FFT_COSINE_1 ? n - 1 : n + 1);
    else if (is_fourier ? parts == 1 : !is_type_4(line->kind))
        line->real_size = n;
    fourier_size(&line->fourier, line->real_size > 0 && line->real_size % 2 == 0 ? line->real_size / 2 : n);

    const int64_t fourier_numbers = 2 * line->fourier.size + 2;
    line->numbers = is_fourier ? fourier_numbers : n * parts;
    line->scratch_numbers =
        (is_fourier ? 0 : 2 * fourier_numbers) +
        (line->fourier.padded_size > line->fourier.size ? 4 * line->fourier.padded_size : 0);
}

int64_t line_plan_bytes(const struct line_plan *line)
{
    const struct fourier *fourier = &line->fourier;
    const int64_t tables = fourier->padded_size > fourier->size ? 7 : 2;

    return (tables * fourier->padded_size + 2 * line->length * (line->kind != PENNA_FFT_FOURIER)) *
           (int64_t)sizeof(penna_complex);
}

static penna_status allocate(bool single, int64_t count, void **table)
{
    *table = pgas_calloc((size_t)count, 2 * (single ? sizeof(float) : sizeof(double)));
    return *table ? PENNA_OK : PENNA_NO_MEMORY;
}

/** A table of the powers `first + step * k` of the root of unity of that @p order. */
static penna_status make_roots(bool single, int64_t count, int64_t first, int64_t step, int64_t order,
                               void **table)
{
    const penna_status status = allocate(single, count, table);

    for (int64_t k = 0; k < count && status == PENNA_OK; k++)
        root_store(single, *table, k, first + step * k, order);
    return status;
}

static penna_status fill_stage(bool single, struct radix_stage *stage)
{
    const int64_t odd = without_factors(stage->radix, 2, 2);
    const int64_t count = stage->span * (stage->radix - 1);
    penna_status status = make_roots(single, odd, 0, 1, odd, &stage->roots);

    if (status != PENNA_OK || stage->span == 1)
        return status;
    status = allocate(single, count, &stage->twiddles);
    for (int64_t i = 0; i < count && status == PENNA_OK; i++)
        root_store(single, stage->twiddles, i, i / (stage->radix - 1) * (i % (stage->radix - 1) + 1),
                   stage->span * stage->radix);
    return status;
}

static penna_status fill_stages(bool single, struct fourier *fourier)
{
    const int64_t butterflies = fourier->padded_size / max64(1, fourier->stages->radix);
    penna_status status = PENNA_OK;

    fourier->places = pgas_calloc((size_t)butterflies, sizeof *fourier->places);
    if (!fourier->places)
        return PENNA_NO_MEMORY;
    for (int64_t i = 0; i < butterflies; i++) { /* with the digits of i reversed */
        int64_t rest = i;

        for (int stage = fourier->stage_count - 1; stage > 0; rest /= fourier->stages[stage--].radix)
            fourier->places[i] += rest % fourier->stages[stage].radix * fourier->stages[stage].span;
    }
    for (int stage = 0; stage < fourier->stage_count && status == PENNA_OK; stage++)
        status = fill_stage(single, &fourier->stages[stage]);
    return status;
}

/** The chirp is exp(-i pi k^2 / size). Its conjugate, wrapped around, is written to @p wrapped too. */
static void fill_chirp(bool single, struct fourier *fourier, double (*wrapped)[2])
{
    for (int64_t k = 0, square = 0; k < fourier->size;
         square = (square + 2 * k++ + 1) % (2 * fourier->size)) {
        root_store(false, wrapped, k, square, 2 * fourier->size);
        table_store(single, fourier->chirp, k, (long double)wrapped[k][0], (long double)wrapped[k][1]);
        wrapped[k][1] = -wrapped[k][1];
        if (k > 0)
            memcpy(wrapped[fourier->padded_size - k], wrapped[k], sizeof *wrapped);
    }
}

/** The chirp's spectrum is taken in double precision, and has the convolution's factor in it. */
static penna_status fill_bluestein(bool single, struct fourier *fourier)
{
    const int64_t size = fourier->padded_size;
    struct line_plan padded = {
        .kind = PENNA_FFT_FOURIER, .length = size, .sides = {{.parts = 2}, {.parts = 2}}};
    double(*values)[2] = pgas_calloc(2 * (size_t)size, sizeof *values);
    penna_status status = values ? allocate(single, fourier->size, &fourier->chirp) : PENNA_NO_MEMORY;

    line_plan_size(&padded);
    if (status == PENNA_OK)
        status = allocate(single, size, &fourier->chirp_spectrum);
    if (status == PENNA_OK)
        status = fill_stages(false, &padded.fourier);
    if (status == PENNA_OK) {
        fill_chirp(single, fourier, values + size);
        vector_kernels_scalar_double.transform(&padded, false, values + size, values, NULL);
    }
    for (int64_t k = 0; k < size && status == PENNA_OK; k++)
        table_store(single, fourier->chirp_spectrum, k, (long double)(values[k][0] / (double)size),
                    (long double)(values[k][1] / (double)size));
    line_plan_release(&padded);
    free(values);
    return status;
}

penna_status line_plan_fill(struct line_plan *line)
{
    const int64_t n = line->length;
    const int64_t real = line->real_size;
    penna_status status = fill_stages(line->single, &line->fourier);

    if (status == PENNA_OK && line->fourier.padded_size > line->fourier.size)
        status = fill_bluestein(line->single, &line->fourier);
    if (status == PENNA_OK && real > line->fourier.size)
        status = make_roots(line->single, real / 4 + 1, real, 4, 4 * real, &line->real_twiddles);
    if (status != PENNA_OK || line->kind == PENNA_FFT_FOURIER || is_type_1(line->kind))
        return status;
    if (!is_type_4(line->kind))
        return make_roots(line->single, n / 2 + 1, 0, 1, 4 * n, &line->cosine_twiddles[0]);
    status = make_roots(line->single, n, 1, 2, 8 * n, &line->cosine_twiddles[0]);
    return status == PENNA_OK ? make_roots(line->single, n, 0, 1, 2 * n, &line->cosine_twiddles[1]) : status;
}

void line_plan_release(struct line_plan *line)
{
    for (int stage = 0; stage < line->fourier.stage_count; stage++) {
        free(line->fourier.stages[stage].roots);
        free(line->fourier.stages[stage].twiddles);
    }
    free(line->fourier.places);
    free(line->fourier.chirp);
    free(line->fourier.chirp_spectrum);
    free(line->real_twiddles);
    free(line->cosine_twiddles[0]);
    free(line->cosine_twiddles[1]);
}
