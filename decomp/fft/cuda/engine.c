/* FFTs on a GPU: a stage's Fourier axes, and then each of its cosine and sine axes in place. The last of
 * those stores the result, wherever it is bound. */
#include "decomp/fft/cuda/cosine.h"
#include "decomp/fft/cuda/fourier.h"
#include "decomp/fft/cuda/kernels.h"
#include "pgas/memory/cuda_calls.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* With fewer cells on a rank, the second or so that cuFFT takes to link callbacks is seldom won back. */
enum { FEWEST_FUSED = 1 << 21 };

struct transform {
    struct fft_shape shape;
    const struct pgas_device *device;
    int64_t scratch_bytes;
    struct fourier fourier;
    struct cosine cosines[3];
    int cosine_count;
    bool tried_fusing;
};

static penna_status cufft_prepare(const struct fft_shape *shape, const struct platform *platform,
                                  void **state, int64_t *scratch_bytes)
{
    struct transform *transform = pgas_calloc(1, sizeof *transform);

    *state = transform;
    *scratch_bytes = 0;
    if (!transform)
        return PENNA_NO_MEMORY;
    transform->shape = *shape;
    transform->device = &platform->team.device;

    penna_status status = pgas_cuda(fft_kernels_load(), "loading the kernels around cuFFT");
    if (status == PENNA_OK)
        status = fourier_prepare(&transform->fourier, &transform->shape, scratch_bytes);
    for (int axis = 0; axis < 3 && status == PENNA_OK; axis++)
        if (shape->axes[axis] && shape->kinds[axis] != PENNA_FFT_FOURIER)
            status = cosine_prepare(&transform->cosines[transform->cosine_count++], shape, axis,
                                    transform->device, scratch_bytes);
    transform->scratch_bytes = *scratch_bytes;
    return status;
}

/** In a dense array, an axis's gap is one run in each row of the slower axes. */
static penna_status zero_gaps(const struct fft_shape *shape, const struct fft_run *run)
{
    cudaError_t error = cudaSuccess;
    int64_t extent[3];

    fft_spectral_extent(shape, extent);
    for (int axis = 0; axis < 3 && error == cudaSuccess; axis++) {
        const size_t step = (size_t)run->from_view.stride[axis] * fft_element(shape, SPECTRAL);
        const size_t width = (size_t)shape->gaps.cells[axis] * step;
        const size_t rows = (size_t)(cells_in(extent) / run->from_view.stride[axis] / extent[axis]);
        char *first = run->from + (size_t)shape->gaps.index[axis] * step;

        if (width > 0 && rows == 1)
            error = cudaMemsetAsync(first, 0, width, run->stream);
        else if (width > 0)
            error = cudaMemset2DAsync(first, (size_t)extent[axis] * step, 0, width, rows, run->stream);
    }
    return pgas_cuda(error, "zeroing the modes that are not kept");
}

/** The first goes from the run's input to its output, and the last has its scale and its outlets. */
static penna_status run_cosines(const struct transform *transform, struct fft_run run)
{
    penna_status status = PENNA_OK;

    for (int i = 0; i < transform->cosine_count && status == PENNA_OK; i++) {
        struct fft_run pass = run;

        if (i < transform->cosine_count - 1) {
            pass.scale = 1;
            pass.outlets = NULL;
        }
        status = cosine_run(&transform->cosines[i], &pass);
        run.from = run.to;
        run.from_view = run.to_view;
    }
    return status;
}

static penna_status cufft_run(void *state, const struct fft_run *run)
{
    const struct transform *transform = state;
    struct fft_run fourier = *run;
    struct fft_run cosines = *run;
    penna_status status =
        run->backward && !transform->fourier.filling.made ? zero_gaps(&transform->shape, run) : PENNA_OK;

    if (status != PENNA_OK)
        return status;
    if (transform->cosine_count == 0)
        return fourier_run(&transform->fourier, run);
    if (transform->fourier.count == 0)
        return run_cosines(transform, cosines);
    fourier.scale = 1;
    fourier.outlets = NULL;
    if (run->backward && transform->shape.real_axis != NO_AXIS) {
        cosines.to = run->from;
        cosines.to_view = run->from_view;
        status = run_cosines(transform, cosines);
        return status == PENNA_OK ? fourier_run(&transform->fourier, &fourier) : status;
    }
    cosines.from = run->to;
    cosines.from_view = run->to_view;
    status = fourier_run(&transform->fourier, &fourier);
    return status == PENNA_OK ? run_cosines(transform, cosines) : status;
}

/** Transforms noise, in @p memory that has room for two arrays, the scratch and the two @p sums. */
static penna_status digest(struct transform *transform, bool backward, char *memory, double sums[2])
{
    const struct fft_shape *shape = &transform->shape;
    const size_t room = (size_t)round_up((int64_t)fft_array_bytes(shape, SPECTRAL), PGAS_ALIGNMENT);
    const int before = backward ? SPECTRAL : PHYSICAL;
    const struct pgas_device *device = transform->device;
    double *found = (double *)memory;
    int64_t extents[2][3] = {{shape->extent[0], shape->extent[1], shape->extent[2]}};

    fft_spectral_extent(shape, extents[SPECTRAL]);
    memory += PGAS_ALIGNMENT;

    const struct fft_run run = {backward,
                                memory,
                                memory + room,
                                dense_view(extents[before], shape->order),
                                dense_view(extents[!before], shape->order),
                                .scale = 0.5,
                                .scratch = memory + 2 * room,
                                .stream = device->set_up_stream};
    penna_status status = pgas_space_cuda.transfer(device, found, NULL, PGAS_ALIGNMENT + 2 * room);
    if (status == PENNA_OK)
        status = pgas_cuda(noise_launch(run.from, fft_array_bytes(shape, before), shape->single, run.stream),
                           "launching noise");
    if (status == PENNA_OK)
        status = cufft_run(transform, &run);
    if (status == PENNA_OK)
        status = pgas_cuda(
            digest_launch(run.to, fft_array_bytes(shape, !before), shape->single, found, run.stream),
            "launching a digest");
    return status == PENNA_OK ? pgas_space_cuda.transfer(device, sums, found, 2 * sizeof *sums) : status;
}

/** The workspace's size is known before this, so a call that would need more of it stays plain. */
static penna_status make_fused_calls(struct transform *transform)
{
    penna_status status = transform->cosine_count == 0 ? fourier_fuse(&transform->fourier) : PENNA_OK;

    if (transform->fourier.fused.work_bytes > transform->scratch_bytes)
        fft_call_release(&transform->fourier.fused);
    if (transform->fourier.filling.work_bytes > transform->scratch_bytes)
        fft_call_release(&transform->fourier.filling);
    for (int i = 0; i < transform->cosine_count && status == PENNA_OK; i++) {
        struct cosine *cosine = &transform->cosines[i];

        status = cosine_fuse(cosine);
        if (cosine->chunk_bytes + cosine->fused.work_bytes > transform->scratch_bytes)
            fft_call_release(&cosine->fused);
    }
    return status;
}

/** Makes the calls with callbacks, and holds each direction's result against that of the plain ones. */
static penna_status fuse_and_check(struct transform *transform, char *memory)
{
    const double tolerance = transform->shape.single ? 1e-5 : 1e-11;
    penna_status status = PENNA_OK;
    double sums[2][2][2]; /* plain and fused, by direction */

    for (int turn = 0; turn < 4 && status == PENNA_OK; turn++) {
        status = turn == 2 ? make_fused_calls(transform) : PENNA_OK;
        if (status == PENNA_OK)
            status = digest(transform, turn % 2, memory, sums[turn / 2][turn % 2]);
    }
    for (int way = 0; way < 2 && status == PENNA_OK; way++)
        if (!(fabs(sums[1][way][0] - sums[0][way][0]) <= tolerance * sqrt(sums[0][way][1])))
            status = PGAS_FAIL(PENNA_SYSTEM_ERROR, "cuFFT gave another answer with callbacks");
    return status;
}

static penna_status cufft_fuse(void *state, bool always, bool sends)
{
    struct transform *transform = state;
    const int64_t room = round_up((int64_t)fft_array_bytes(&transform->shape, SPECTRAL), PGAS_ALIGNMENT);
    void *memory = NULL;

    if (transform->tried_fusing ||
        !(sends || transform->cosine_count > 0 || has_gaps(&transform->shape.gaps)) ||
        !(always || cells_in(transform->shape.extent) >= FEWEST_FUSED))
        return PENNA_OK;
    transform->tried_fusing = true;

    penna_status status = pgas_space_cuda.allocate(
        PGAS_IN_SPACE, (size_t)(PGAS_ALIGNMENT + 2 * room + transform->scratch_bytes), &memory);
    if (status == PENNA_OK)
        status = fuse_and_check(transform, memory);
    pgas_space_cuda.release(PGAS_IN_SPACE, memory);
    if (status == PENNA_OK)
        return PENNA_OK;
    fft_call_release(&transform->fourier.fused);
    fft_call_release(&transform->fourier.filling);
    for (int i = 0; i < transform->cosine_count; i++)
        fft_call_release(&transform->cosines[i].fused);
    return status;
}

static bool cufft_fills_gaps(const void *state)
{
    const struct transform *transform = state;

    return transform->fourier.filling.made && transform->shape.real_axis == NO_AXIS;
}

static penna_status cufft_open_outlets(void *state, struct outlets *outlets)
{
    const struct transform *transform = state;
    const struct cosine *last =
        transform->cosine_count > 0 ? &transform->cosines[transform->cosine_count - 1] : NULL;
    struct course *course = NULL;
    const penna_status status =
        last ? course_create(outlets, last->extent, last->axes, transform->device, &course)
             : fourier_course(&transform->fourier, outlets, transform->device, &course);

    outlets->course = course;
    outlets->open = course != NULL;
    return status;
}

static void cufft_close_outlets(struct outlets *outlets)
{
    course_release(outlets->course);
}

static void cufft_release(void *state)
{
    struct transform *transform = state;

    fourier_release(&transform->fourier);
    for (int i = 0; i < transform->cosine_count; i++)
        cosine_release(&transform->cosines[i]);
    free(transform);
}

static void cufft_describe(char *detail, size_t bytes)
{
    int version = 0;

    cufftGetVersion(&version);
    snprintf(detail, bytes, "cuFFT %d.%d.%d", version / 1000, version / 100 % 10, version % 100);
}

const struct fft_engine fft_engine_cufft = {
    .name = "cufft",
    .space = &pgas_space_cuda,
    .describe = cufft_describe,
    .accepts = fourier_accepts,
    .prepare = cufft_prepare,
    .fuse = cufft_fuse,
    .fills_gaps = cufft_fills_gaps,
    .open_outlets = cufft_open_outlets,
    .close_outlets = cufft_close_outlets,
    .run = cufft_run,
    .release = cufft_release,
};
