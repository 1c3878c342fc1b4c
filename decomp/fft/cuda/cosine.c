#include "decomp/fft/cuda/cosine.h"

#include <math.h>
#include <stdlib.h>

/* The lines of a large array go in so many chunks, which keeps the scratch small. */
enum { CHUNKS = 4, SMALLEST_CHUNK_BYTES = 16 << 20, BATCH_ALIGNMENT = 32 };

/** Each DCT or DST is a sum over j of 2 cos or 2 sin of pi (j + a)(k + b) / period. A cell at either end of
 * the period has half the weight. */
struct definition {
    bool sine;
    int halves[2]; /* 2a and 2b */
    int64_t period;
};

static struct definition define(int kind, bool backward, int64_t length)
{
    const bool sine = kind >= PENNA_FFT_SINE_1;
    const int type = (kind - PENNA_FFT_COSINE_1) % 4;
    const int halves[] = {type & 1 ? 1 : 2 * sine, type & 2 ? 1 : 2 * sine};

    return (struct definition){
        sine, {halves[backward], halves[!backward]}, type == 0 ? length + (sine ? 1 : -1) : length};
}

/** Stores exp(-i pi @p angle) as the complex number at @p index. */
static void set_twiddle(void *table, bool single, int64_t index, long double angle)
{
    const long double parts[] = {cosl(M_PIl * angle), -sinl(M_PIl * angle)};

    for (int part = 0; part < 2; part++)
        if (single)
            ((float *)table)[2 * index + part] = (float)parts[part];
        else
            ((double *)table)[2 * index + part] = (double)parts[part];
}

/** Length 1 is mirrored, since cuFFT has nothing to do at that length, and might run no callback. */
static enum form form_of(struct definition sum)
{
    if (sum.halves[0] % 2 == sum.halves[1] % 2 || sum.period == 1)
        return FORM_MIRRORED;
    return sum.halves[0] % 2 ? FORM_SHUFFLED_IN : FORM_SHUFFLED_OUT;
}

/** For FORM_MIRRORED. The image is negated for a DST, and again if b is 1/2. A DST comes out times -i. */
static void make_mirror(struct definition sum, bool single, struct lines *lines, void *table)
{
    const int odd[] = {sum.halves[0] % 2, sum.halves[1] % 2};
    const long double period = (long double)sum.period;

    lines->fold = (uint32_t)(sum.period - odd[0]);
    lines->image = (uint32_t)(2 * sum.period - odd[0] - sum.halves[0] / 2);
    lines->leads[0] = (uint32_t)sum.halves[0] / 2;
    lines->leads[1] = (uint32_t)sum.halves[1] / 2;
    lines->twiddles[1] = (uint32_t)(2 * sum.period) + lines->twiddles[0];
    for (int64_t m = 0; m < 2 * sum.period; m++)
        set_twiddle(table, single, lines->twiddles[0] + m,
                    (long double)(m * odd[1]) / (2 * period) + (m > lines->fold && sum.sine != odd[1]));
    for (int64_t k = 0; k < lines->length; k++)
        set_twiddle(table, single, lines->twiddles[1] + k,
                    (long double)(odd[0] * (2 * k + sum.halves[1])) / (4 * period) - 0.5L * sum.sine);
}

/** Sets each direction's form, and allocates the callback arguments, followed by the twiddle factors. Types I
 * and IV are their own inverses, and II and III share factors, so only length 1 needs two tables. */
static penna_status make_twiddles(struct cosine *cosine, int kind, const struct pgas_device *device)
{
    struct pass *pass = &cosine->pass;
    const int64_t length = pass->extent[cosine->axes[0]];
    const int64_t count = pass->batch.lengths[0] + length;
    const bool single = pass->batch.single;
    const size_t bytes =
        (size_t)(length == 1 ? 2 * count : count) * 2 * (single ? sizeof(float) : sizeof(double));
    void *table = pgas_calloc(1, bytes);
    penna_status status = table ? pass_allocate(pass, length, bytes) : PENNA_NO_MEMORY;

    for (int direction = 0; direction < 2 && status == PENNA_OK; direction++) {
        const struct definition sum = define(kind, direction, length);
        struct index_map *map = &cosine->maps[direction];

        map->form = form_of(sum);
        map->lines.length = (uint32_t)length;
        map->lines.is_sine = sum.sine;
        map->lines.twiddles[0] = (uint32_t)(length == 1 ? direction * count : 0);
        if (map->form == FORM_MIRRORED)
            make_mirror(sum, single, &map->lines, table);
        for (int64_t k = 0; k < length && map->form != FORM_MIRRORED; k++)
            set_twiddle(table, single, k, (long double)k / (long double)(2 * length));
    }
    if (status == PENNA_OK)
        status = pgas_transfer(device, (struct destination *)(pass->args + 1) + length, table, bytes);
    free(table);
    return status;
}

/** A chunk's lines are strided if the array's are, so that the callbacks' accesses are coalesced. */
static penna_status cut_into_chunks(struct cosine *cosine, const struct fft_shape *shape)
{
    struct pass *pass = &cosine->pass;
    const struct view dense = dense_view(pass->extent, shape->order);
    const bool strided = shape->order[0] != cosine->axes[0];
    const bool paired = shape->stays_real;
    const int64_t length = pass->batch.lengths[0];
    const int64_t width = pass->extent[cosine->axes[1]];
    const int64_t across = paired ? divide_up(width, 2) : width;
    const int64_t lines = across * pass->extent[cosine->axes[2]];
    const int64_t line_bytes = length * (int64_t)pass->element * (paired ? 2 : 1);
    int64_t chunk = max64(divide_up(lines, CHUNKS), SMALLEST_CHUNK_BYTES / line_bytes);

    chunk = min64(min64(round_up(chunk, BATCH_ALIGNMENT), lines), (MAP_LIMIT - 1) / length);
    if (chunk == 0 || lines + chunk >= MAP_LIMIT || cells_in(pass->extent) > UINT32_MAX)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "a cosine or sine transform on a GPU takes fewer than 2^32 cells "
                                            "of a rank, and 2^30 along an axis");
    pass->batch.inner = strided ? chunk : 1;
    pass->batch.outer = strided ? 1 : chunk;
    cosine->chunk_bytes = round_up(chunk * line_bytes, PGAS_ALIGNMENT);
    cosine->maps[0] = (struct index_map){
        .loads = true,
        .extents = {(uint32_t)(strided ? chunk : length), (uint32_t)across},
        .lines = {.width = (uint32_t)width,
                  .count = (uint32_t)lines,
                  .has_tail = lines % chunk != 0,
                  .is_paired = paired,
                  .is_strided = strided},
    };
    for (int i = 0; i < 3; i++)
        cosine->maps[0].strides[i] = (uint32_t)dense.stride[cosine->axes[i]];
    cosine->maps[1] = cosine->maps[0];
    return PENNA_OK;
}

penna_status cosine_prepare(struct cosine *cosine, const struct fft_shape *shape, int axis,
                            const struct pgas_device *device, int64_t *scratch_bytes)
{
    const struct definition sum = define(shape->kinds[axis], false, shape->extent[axis]);
    struct pass *pass = &cosine->pass;

    cosine->axes[0] = axis;
    for (int i = 0, placed = 1; i < 3; i++)
        if (shape->order[i] != axis)
            cosine->axes[placed++] = shape->order[i];
    fft_spectral_extent(shape, pass->extent);
    pass->element = fft_element(shape, SPECTRAL);
    pass->batch =
        (struct batch){{sum.period * (form_of(sum) == FORM_MIRRORED ? 2 : 1)}, 1, .single = shape->single};

    penna_status status = cut_into_chunks(cosine, shape);
    if (status == PENNA_OK)
        status = make_twiddles(cosine, shape->kinds[axis], device);
    if (status == PENNA_OK)
        status = fft_call_make(&cosine->plain, pass->batch, false, NULL, NULL);
    *scratch_bytes = max64(*scratch_bytes, cosine->chunk_bytes + cosine->plain.work_bytes);
    return status;
}

void cosine_release(struct cosine *cosine)
{
    fft_call_release(&cosine->plain);
    pass_release(&cosine->pass);
}

static struct index_map map_of(const struct cosine *cosine, const struct fft_run *run)
{
    struct index_map map = cosine->maps[run->backward];

    map_set_store_side(run, &map);
    return map;
}

penna_status cosine_fuse(struct cosine *cosine, const struct fft_run *run, int64_t scratch_bytes)
{
    const struct index_map map = map_of(cosine, run);

    return pass_fuse(&cosine->pass, &map, scratch_bytes - cosine->chunk_bytes);
}

penna_status cosine_run(const struct cosine *cosine, const struct fft_run *run)
{
    const struct batch *batch = &cosine->pass.batch;
    penna_status status = PENNA_OK;
    struct call_with_map chunk = {
        .run = run,
        .map = map_of(cosine, run),
        .axes = {cosine->axes[0], cosine->axes[1], cosine->axes[2]},
        .plain = &cosine->plain,
        .in = run->scratch,
        .out = run->scratch,
        .work = (char *)run->scratch + cosine->chunk_bytes,
    };

    for (; chunk.first_line < chunk.map.lines.count && status == PENNA_OK;
         chunk.first_line += (uint32_t)(batch->inner * batch->outer))
        status = pass_run(&cosine->pass, &chunk);
    return status;
}
