#include "decomp/fft/cuda/fourier.h"

#include "decomp/fft/cuda/kernels.h"
#include "pgas/memory/cuda_calls.h"

static bool is_fourier(const struct fft_shape *shape, int axis)
{
    return shape->axes[axis] && shape->kinds[axis] == PENNA_FFT_FOURIER;
}

/** Returns how many batches there are. An axis of one cell is in nobody's way, and needs no transform. */
static int list_batches(const struct fft_shape *shape, struct batch batches[2])
{
    int64_t extent[3];
    int64_t inner = 1;
    bool adjoins = false;
    int count = 0;

    fft_spectral_extent(shape, extent);
    for (int i = 0; i < 3; i++) {
        const int axis = shape->order[i];

        if (extent[axis] == 1 && axis != shape->real_axis)
            continue;
        if (is_fourier(shape, axis)) {
            if (!adjoins)
                batches[count++] =
                    (struct batch){.inner = inner, .real = axis == shape->real_axis, .single = shape->single};
            struct batch *batch = &batches[count - 1];
            batch->lengths[2] = batch->lengths[1];
            batch->lengths[1] = batch->lengths[0];
            batch->lengths[0] = shape->extent[axis];
            batch->rank++;
            batch->outer = cells_in(extent) / inner / extent[axis];
        }
        adjoins = is_fourier(shape, axis);
        inner *= extent[axis];
    }
    return count;
}

bool fourier_accepts(const struct fft_shape *shape)
{
    struct batch batches[2];
    const int count = list_batches(shape, batches);

    if (shape->real_axis != NO_AXIS && !(count > 0 && batches[0].real && batches[0].inner == 1))
        return false;
    return count != 1 || batches[0].inner == 1 || batches[0].outer == 1;
}

penna_status fourier_prepare(struct fourier *fourier, const struct fft_shape *shape, int64_t *scratch_bytes)
{
    penna_status status = PENNA_OK;

    fourier->shape = shape;
    fourier->count = list_batches(shape, fourier->batches);
    for (int i = 0; i < fourier->count && status == PENNA_OK; i++) {
        status = fft_call_make(&fourier->calls[i], fourier->batches[i], false, NULL);
        if (status == PENNA_OK && fourier->batches[i].real)
            status = fft_call_make(&fourier->to_real, fourier->batches[i], true, NULL);
        *scratch_bytes =
            max64(*scratch_bytes, max64(fourier->calls[i].work_bytes, fourier->to_real.work_bytes));
    }
    return status;
}

void fourier_release(struct fourier *fourier)
{
    for (int i = 0; i < fourier->count; i++)
        fft_call_release(&fourier->calls[i]);
    fft_call_release(&fourier->to_real);
    fft_call_release(&fourier->fused);
    fft_call_release(&fourier->filling);
    pgas_space_cuda.release(PGAS_IN_SPACE, fourier->map);
}

penna_status fourier_fuse(struct fourier *fourier)
{
    int64_t extent[3];

    fft_spectral_extent(fourier->shape, extent);
    if (fourier->count == 0 || cells_in(extent) >= MAP_LIMIT)
        return PENNA_OK;

    const struct batch last = fourier->batches[fourier->count - 1];
    penna_status status = map_allocate(max64(extent[0], max64(extent[1], extent[2])), &fourier->map);
    if (status == PENNA_OK)
        status = fft_call_make(&fourier->fused, last, false,
                               &(struct callbacks){CALLBACK_NONE, CALLBACK_ARRAY, fourier->map});
    if (status == PENNA_OK && fourier->count == 1 && has_gaps(&fourier->shape->gaps))
        status = fft_call_make(
            &fourier->filling, last, true,
            &(struct callbacks){CALLBACK_ARRAY, last.real ? CALLBACK_NONE : CALLBACK_ARRAY, fourier->map});
    return status;
}

/** The axis at that place in the order, and then the other two. */
static void key_by(const struct fft_shape *shape, int key, int axes[3])
{
    axes[0] = shape->order[key];
    axes[1] = shape->order[key == 0 ? 1 : 0];
    axes[2] = shape->order[key == 2 ? 1 : 2];
}

/* The slower the key, the more of a warp shares a destination. */
penna_status fourier_course(const struct fourier *fourier, const struct outlets *outlets,
                            const struct pgas_device *device, struct course **course)
{
    penna_status status = PENNA_OK;
    int64_t extent[3];
    int axes[3];

    *course = NULL;
    fft_spectral_extent(fourier->shape, extent);
    for (int key = 2; key >= 0 && fourier->fused.made && !*course && status == PENNA_OK; key--) {
        key_by(fourier->shape, key, axes);
        status = course_create(outlets, extent, axes, device, course);
    }
    return status;
}

static penna_status run_mapped(const struct fourier *fourier, const struct fft_call *call, void *from,
                               const struct fft_run *run)
{
    const struct fft_shape *shape = fourier->shape;
    const struct course *course = run->outlets ? run->outlets->course : NULL;
    int64_t extent[3];
    int axes[3];
    int key = 2;

    while (course && shape->order[key] != course->axes[0])
        key--;
    key_by(shape, key, axes);
    fft_spectral_extent(shape, extent);

    struct map map = {{divisor_of(extent[shape->order[0]]), divisor_of(extent[shape->order[1]])},
                      .key = (uint32_t)key};
    for (int i = 0; i < 3; i++) {
        const int axis = shape->order[i];
        const int32_t gap = (int32_t)shape->gaps.cells[axis];

        map.strides[i] = (uint32_t)run->from_view.stride[axis];
        map.gaps[i] =
            (struct bend){(uint32_t)shape->gaps.index[axis], (uint32_t)gap, run->lacks_gaps ? -gap : 0};
    }

    const penna_status status = map_aim(map, fourier->map, extent, axes, fft_element(shape, SPECTRAL), run);
    return status == PENNA_OK ? fft_call_run(call, from, run->to, run->backward, run->scratch, run->stream)
                              : status;
}

static penna_status run_to_real(const struct fourier *fourier, const struct fft_run *run)
{
    if (fourier->filling.made)
        return run_mapped(fourier, &fourier->filling, run->from, run);

    const penna_status status = fourier->count == 2 ? fft_call_run(&fourier->calls[1], run->from, run->from,
                                                                   true, run->scratch, run->stream)
                                                    : PENNA_OK;

    return status == PENNA_OK
               ? fft_call_run(&fourier->to_real, run->from, run->to, true, run->scratch, run->stream)
               : status;
}

penna_status fourier_run(const struct fourier *fourier, const struct fft_run *run)
{
    const struct fft_shape *shape = fourier->shape;
    const size_t bytes = fft_array_bytes(shape, run->backward ? PHYSICAL : SPECTRAL);
    const bool to_real = run->backward && shape->real_axis != NO_AXIS;
    const bool fuses = !to_real && fourier->fused.made && (run->outlets || run->scale != 1);
    void *from = run->from;

    /* cuFFT may work in the input that it is given, which must be the whole dense array. */
    if (run->backward && !to_real && fourier->filling.made)
        return run_mapped(fourier, &fourier->filling, run->to, run);

    penna_status status = to_real ? run_to_real(fourier, run) : PENNA_OK;
    if (fourier->count == 0 && run->from != run->to)
        status = pgas_cuda(cudaMemcpyAsync(run->to, from, bytes, cudaMemcpyDefault, run->stream),
                           "cudaMemcpyAsync");
    for (int i = 0; i < fourier->count && !to_real && status == PENNA_OK; i++, from = run->to)
        status = fuses && i == fourier->count - 1 ? run_mapped(fourier, &fourier->fused, from, run)
                                                  : fft_call_run(&fourier->calls[i], from, run->to,
                                                                 run->backward, run->scratch, run->stream);
    if (run->scale != 1 && !fuses && status == PENNA_OK)
        status = pgas_cuda(scale_launch(run->to, bytes, shape->single, run->scale, run->stream),
                           "launching a scaling");
    return status;
}
