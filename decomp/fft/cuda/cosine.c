#include "decomp/fft/cuda/cosine.h"

#include "decomp/fft/cuda/kernels.h"
#include "pgas/memory/cuda_calls.h"

#include <math.h>
#include <stdlib.h>

/* The long lines of a large array are twice its size, and go in so many chunks. */
enum { CHUNKS = 4, SMALLEST_CHUNK_BYTES = 16 << 20, LINES_SIDE_BY_SIDE = 32 };

/** Each kind is a sum over j of 2 cos or 2 sin of pi (j + a)(k + b) / period, with a cell at either end of
 * the period counted once. */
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

/** Stores exp(-i pi @p turn) as the complex number at @p index. */
static void set_twiddle(void *table, bool single, int64_t index, long double turn)
{
    const long double parts[] = {cosl(M_PIl * turn), -sinl(M_PIl * turn)};

    for (int part = 0; part < 2; part++)
        if (single)
            ((float *)table)[2 * index + part] = (float)parts[part];
        else
            ((double *)table)[2 * index + part] = (double)parts[part];
}

/** Fills one direction's @p table: a twiddle for each element of the long line, and then for each result. The
 *  image changes sign for a sine, and again if b is a half. A sine's sums come out times -i. */
static struct mirror make_mirror(struct definition sum, int64_t length, bool single, void *table)
{
    const int odd[] = {sum.halves[0] % 2, sum.halves[1] % 2};
    const int64_t fold = sum.period - odd[0];
    const long double period = (long double)sum.period;

    for (int64_t m = 0; m < 2 * sum.period; m++)
        set_twiddle(table, single, m,
                    (long double)(m * odd[1]) / (2 * period) + (m > fold && sum.sine != odd[1]));
    for (int64_t k = 0; k < length; k++)
        set_twiddle(table, single, 2 * sum.period + k,
                    (long double)(odd[0] * (2 * k + sum.halves[1])) / (4 * period) - 0.5L * sum.sine);
    return (struct mirror){
        .length = (uint32_t)length,
        .fold = (uint32_t)fold,
        .image = (uint32_t)(2 * sum.period - odd[0] - sum.halves[0] / 2),
        .leads = {(uint32_t)sum.halves[0] / 2, (uint32_t)sum.halves[1] / 2},
    };
}

static penna_status make_mirrors(struct cosine *cosine, int kind, const struct pgas_device *device)
{
    const int64_t length = cosine->extent[cosine->axes[0]];
    const size_t complex_bytes = cosine->element * (cosine->paired ? 2 : 1);
    const size_t first_bytes = (size_t)cosine->batch.lengths[0] * complex_bytes;
    const size_t bytes = first_bytes + (size_t)length * complex_bytes;
    char *tables = pgas_calloc(2, bytes);
    penna_status status =
        tables ? pgas_space_cuda.allocate(PGAS_IN_SPACE, 2 * bytes, &cosine->twiddles) : PENNA_NO_MEMORY;

    for (size_t way = 0; way < 2 && status == PENNA_OK; way++) {
        struct mirror *mirror = &cosine->maps[way].mirror;

        *mirror = make_mirror(define(kind, way, length), length, cosine->batch.single, tables + way * bytes);
        mirror->twiddles[0] = (char *)cosine->twiddles + way * bytes;
        mirror->twiddles[1] = (char *)cosine->twiddles + way * bytes + first_bytes;
    }
    if (status == PENNA_OK)
        status = pgas_space_cuda.transfer(device, cosine->twiddles, tables, 2 * bytes);
    free(tables);
    return status;
}

/** cuFFT's threads run along the array's fastest axis if its lines lie as the array's do. */
static penna_status cut_into_chunks(struct cosine *cosine, bool strided)
{
    const int64_t length = cosine->batch.lengths[0];
    const int64_t width = cosine->extent[cosine->axes[1]];
    const int64_t across = cosine->paired ? divide_up(width, 2) : width;
    const int64_t lines = across * cosine->extent[cosine->axes[2]];
    const int64_t line_bytes = length * (int64_t)cosine->element * (cosine->paired ? 2 : 1);
    int64_t chunk = max64(divide_up(lines, CHUNKS), SMALLEST_CHUNK_BYTES / line_bytes);

    chunk = min64(min64(round_up(chunk, LINES_SIDE_BY_SIDE), lines), (MAP_LIMIT - 1) / length);
    if (chunk == 0 || lines + chunk >= MAP_LIMIT || cells_in(cosine->extent) > UINT32_MAX)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "a cosine or sine transform on a GPU takes fewer than 2^32 cells "
                                            "of a rank, and 2^30 along an axis");
    cosine->batch.inner = strided ? chunk : 1;
    cosine->batch.outer = strided ? 1 : chunk;
    cosine->chunk_bytes = round_up(chunk * line_bytes, PGAS_ALIGNMENT);
    for (struct map *map = cosine->maps; map < cosine->maps + 2; map++) {
        map->divisors[0] = divisor_of(strided ? chunk : length);
        map->divisors[1] = divisor_of(across);
        map->mirror.width = (uint32_t)width;
        map->mirror.lines = (uint32_t)lines;
        map->mirror.is_strided = strided;
    }
    return PENNA_OK;
}

penna_status cosine_prepare(struct cosine *cosine, const struct fft_shape *shape, int axis,
                            const struct pgas_device *device, int64_t *scratch_bytes)
{
    const int kind = shape->kinds[axis];

    cosine->axes[0] = axis;
    for (int i = 0, placed = 1; i < 3; i++)
        if (shape->order[i] != axis)
            cosine->axes[placed++] = shape->order[i];
    fft_spectral_extent(shape, cosine->extent);
    cosine->paired = shape->stays_real;
    cosine->element = fft_element(shape, SPECTRAL);
    cosine->batch =
        (struct batch){{2 * define(kind, false, shape->extent[axis]).period}, 1, .single = shape->single};

    penna_status status = make_mirrors(cosine, kind, device);
    if (status == PENNA_OK)
        status = cut_into_chunks(cosine, shape->order[0] != axis);
    if (status == PENNA_OK)
        status = map_allocate(shape->extent[axis], &cosine->place);
    if (status == PENNA_OK)
        status = fft_call_make(&cosine->plain, cosine->batch, false, NULL);
    *scratch_bytes = max64(*scratch_bytes, cosine->chunk_bytes + cosine->plain.work_bytes);
    return status;
}

void cosine_release(struct cosine *cosine)
{
    fft_call_release(&cosine->plain);
    fft_call_release(&cosine->fused);
    pgas_space_cuda.release(PGAS_IN_SPACE, cosine->place);
    pgas_space_cuda.release(PGAS_IN_SPACE, cosine->twiddles);
}

penna_status cosine_fuse(struct cosine *cosine)
{
    const enum callback both = cosine->paired ? CALLBACK_PAIRS : CALLBACK_LINES;

    return fft_call_make(&cosine->fused, cosine->batch, false,
                         &(struct callbacks){both, both, cosine->place});
}

static penna_status run_chunk(const struct cosine *cosine, const struct fft_run *run)
{
    const struct batch *batch = &cosine->batch;
    char *work = (char *)run->scratch + cosine->chunk_bytes;
    struct mirror_pass pass = {
        cosine->place, run->scratch,   (uint32_t)(batch->lengths[0] * batch->inner * batch->outer),
        batch->single, cosine->paired, false};

    if (cosine->fused.made)
        return fft_call_run(&cosine->fused, run->scratch, run->scratch, false, work, run->stream);

    penna_status status = pgas_cuda(mirror_launch(&pass, run->stream), "launching the mirroring of lines");
    if (status == PENNA_OK)
        status = fft_call_run(&cosine->plain, run->scratch, run->scratch, false, work, run->stream);
    pass.stores = true;
    return status == PENNA_OK ? pgas_cuda(mirror_launch(&pass, run->stream), "launching the storing of lines")
                              : status;
}

penna_status cosine_run(const struct cosine *cosine, const struct fft_run *run)
{
    struct map map = cosine->maps[run->backward];
    penna_status status = PENNA_OK;

    for (int i = 0; i < 3; i++)
        map.strides[i] = (uint32_t)run->from_view.stride[cosine->axes[i]];
    for (; map.mirror.first_line < map.mirror.lines && status == PENNA_OK;
         map.mirror.first_line += (uint32_t)(cosine->batch.inner * cosine->batch.outer)) {
        status = map_aim(map, cosine->place, cosine->extent, cosine->axes, cosine->element, run);
        if (status == PENNA_OK)
            status = run_chunk(cosine, run);
    }
    return status;
}
