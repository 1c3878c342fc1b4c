#include "decomp/fft/cuda/transform.h"

#include "decomp/fft/cuda/kernels.h"
#include "pgas/memory/cuda_calls.h"

penna_status transform_prepare(struct transform *transform, const struct fft_shape *shape,
                               const struct pgas_device *device)
{
    transform->shape = *shape;
    transform->device = device;

    penna_status status = pgas_cuda(fft_kernels_load(), "loading the kernels around cuFFT");
    if (status == PENNA_OK)
        status = fourier_prepare(&transform->fourier, &transform->shape, &transform->scratch_bytes);
    for (int axis = 0; axis < 3 && status == PENNA_OK; axis++)
        if (shape->axes[axis] && shape->kinds[axis] != PENNA_FFT_FOURIER)
            status = cosine_prepare(&transform->cosines[transform->cosine_count++], shape, axis, device,
                                    &transform->scratch_bytes);
    return status;
}

void transform_release(struct transform *transform)
{
    fourier_release(&transform->fourier);
    for (int i = 0; i < transform->cosine_count; i++)
        cosine_release(&transform->cosines[i]);
}

int transform_passes(struct transform *transform, struct pass *passes[4])
{
    passes[0] = &transform->fourier.pass;
    for (int i = 0; i < transform->cosine_count; i++)
        passes[1 + i] = &transform->cosines[i].pass;
    return 1 + transform->cosine_count;
}

/** Only the Fourier axes can give a real result, so in a complex-to-real transform they come last. */
static bool cosines_come_first(const struct transform *transform, const struct fft_run *run)
{
    return run->backward && transform->shape.real_axis != NO_AXIS;
}

/** The arguments for the DCT or DST at that @p position in a run. */
static struct fft_run cosine_part(const struct transform *transform, int position, struct fft_run run)
{
    if (cosines_come_first(transform, &run)) {
        run.to = run.from;
        run.to_view = run.from_view;
    } else if (position > 0 || transform->fourier.count > 0) {
        run.from = run.to;
        run.from_view = run.to_view;
    }
    if (position < transform->cosine_count - 1) {
        run.scale = 1;
        run.dests = NULL;
    }
    return run;
}

penna_status transform_fuse(struct transform *transform, const struct fft_run *run)
{
    penna_status status = PENNA_OK;

    if (transform->cosine_count == 0)
        return fourier_fuse(&transform->fourier, run, transform->scratch_bytes);
    for (int i = 0; i < transform->cosine_count && status == PENNA_OK; i++) {
        const struct fft_run part = cosine_part(transform, i, *run);

        status = cosine_fuse(&transform->cosines[i], &part, transform->scratch_bytes);
    }
    return status;
}

/** Zeroes what the input has room for and does not hold. In a dense array, an axis's gap is one run in each
 * row of the slower axes. */
static penna_status zero_gaps(const struct fft_shape *shape, const struct fft_run *run)
{
    cudaError_t error = cudaSuccess;
    struct gaps gaps = shape->gaps;
    int64_t extent[3];

    fft_spectral_extent(shape, extent);
    for (int axis = 0; axis < 3 && !run->backward; axis++) {
        extent[axis] = shape->extent[axis];
        gaps.index[axis] = shape->extent[axis] - shape->zeros[axis];
        gaps.cells[axis] = shape->zeros[axis];
    }
    for (int axis = 0; axis < 3 && error == cudaSuccess; axis++) {
        const size_t step =
            (size_t)run->from_view.stride[axis] * fft_element(shape, run->backward ? SPECTRAL : PHYSICAL);
        const size_t width = (size_t)gaps.cells[axis] * step;
        const size_t rows = (size_t)(cells_in(extent) / run->from_view.stride[axis] / extent[axis]);
        char *first = run->from + (size_t)gaps.index[axis] * step;

        if (width > 0 && rows == 1)
            error = cudaMemsetAsync(first, 0, width, run->stream);
        else if (width > 0)
            error = cudaMemset2DAsync(first, (size_t)extent[axis] * step, 0, width, rows, run->stream);
    }
    return pgas_cuda(error, "zeroing the modes that are not kept");
}

static penna_status run_with_cosines(const struct transform *transform, const struct fft_run *run)
{
    struct fft_run fourier = *run;
    penna_status status = PENNA_OK;

    fourier.scale = 1;
    fourier.dests = NULL;
    if (transform->fourier.count > 0 && !cosines_come_first(transform, run))
        status = fourier_run(&transform->fourier, &fourier);
    for (int i = 0; i < transform->cosine_count && status == PENNA_OK; i++) {
        const struct fft_run part = cosine_part(transform, i, *run);

        status = cosine_run(&transform->cosines[i], &part);
    }
    if (status == PENNA_OK && cosines_come_first(transform, run))
        status = fourier_run(&transform->fourier, &fourier);
    return status;
}

penna_status transform_run(const struct transform *transform, const struct fft_run *run)
{
    const bool has_cosines = transform->cosine_count > 0;
    const bool zeroes = !run->backward || has_cosines || !fourier_fills(&transform->fourier, run);
    const penna_status status = zeroes ? zero_gaps(&transform->shape, run) : PENNA_OK;

    if (status != PENNA_OK)
        return status;
    return has_cosines ? run_with_cosines(transform, run) : fourier_run(&transform->fourier, run);
}
