/* FFTs on a GPU. cuFFT batches along one dimension, so a call takes a dense array's fastest axes, or its
 * slowest ones. A stage is one such call, or one of each. */
#include "decomp/fft/engine.h"
#include "decomp/fft/scale.h"
#include "pgas/memory/cuda_calls.h"

#include <cufftXt.h>
#include <stdio.h>
#include <stdlib.h>

/** Neighbouring axes that are transformed together. */
struct batch {
    long long lengths[3]; /* the slowest first, as cuFFT has them */
    int rank;
    long long inner; /* complex cells between those of a line */
    long long outer;
    bool real;
};

struct batch_plans {
    cufftHandle handles[2]; /* a complex transform has one for both directions */
    int count;
};

struct transform {
    struct fft_shape shape;
    struct batch_plans batches[2];
    int count;
};

static penna_status check(cufftResult result, const char *what)
{
    if (result == CUFFT_SUCCESS)
        return PENNA_OK;
    cudaGetLastError();
    if (result == CUFFT_ALLOC_FAILED)
        return PGAS_FAIL(PENNA_NO_MEMORY, "%s: cuFFT is out of memory", what);
    return PGAS_FAIL(PENNA_SYSTEM_ERROR, "%s: cufftResult %d", what, (int)result);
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
        if (shape->axes[axis]) {
            if (!adjoins)
                batches[count++] = (struct batch){.inner = inner, .real = axis == shape->real_axis};
            struct batch *batch = &batches[count - 1];
            batch->lengths[2] = batch->lengths[1];
            batch->lengths[1] = batch->lengths[0];
            batch->lengths[0] = shape->extent[axis];
            batch->rank++;
            batch->outer = cells_in(extent) / inner / extent[axis];
        }
        adjoins = shape->axes[axis];
        inner *= extent[axis];
    }
    return count;
}

static bool cufft_accepts(const struct fft_shape *shape)
{
    struct batch batches[2];
    const int count = list_batches(shape, batches);

    if (shape->real_axis != NO_AXIS && !(count > 0 && batches[0].real && batches[0].inner == 1))
        return false;
    return count != 1 || batches[0].inner == 1 || batches[0].outer == 1;
}

static penna_status plan_batch(struct batch batch, cufftType type, struct batch_plans *plans,
                               int64_t *scratch_bytes)
{
    cufftHandle *handle = &plans->handles[plans->count];
    long long *embedding = batch.inner > 1 ? batch.lengths : NULL; /* NULL: contiguous, one after another */
    size_t bytes = 0;
    penna_status status = check(cufftCreate(handle), "cufftCreate");

    if (status != PENNA_OK)
        return status;
    plans->count++;
    status = check(cufftSetAutoAllocation(*handle, 0), "cufftSetAutoAllocation");
    if (status == PENNA_OK)
        status =
            check(cufftMakePlanMany64(*handle, batch.rank, batch.lengths, embedding, batch.inner, 1,
                                      embedding, batch.inner, 1, type, batch.inner * batch.outer, &bytes),
                  "cufftMakePlanMany64");
    *scratch_bytes = max64(*scratch_bytes, (int64_t)bytes);
    return status;
}

static penna_status cufft_prepare(const struct fft_shape *shape, const struct copy_engine *copy, void **state,
                                  int64_t *scratch_bytes)
{
    struct transform *transform = pgas_calloc(1, sizeof *transform);
    struct batch batches[2];

    (void)copy;
    *state = transform;
    *scratch_bytes = 0;
    if (!transform)
        return PENNA_NO_MEMORY;
    transform->shape = *shape;
    transform->count = list_batches(shape, batches);

    penna_status status = pgas_cuda(scale_kernels_load(), "loading the scaling kernels");
    for (int i = 0; i < transform->count && status == PENNA_OK; i++) {
        struct batch_plans *plans = &transform->batches[i];

        if (!batches[i].real) {
            status = plan_batch(batches[i], shape->single ? CUFFT_C2C : CUFFT_Z2Z, plans, scratch_bytes);
            continue;
        }
        status = plan_batch(batches[i], shape->single ? CUFFT_R2C : CUFFT_D2Z, plans, scratch_bytes);
        if (status == PENNA_OK)
            status = plan_batch(batches[i], shape->single ? CUFFT_C2R : CUFFT_Z2D, plans, scratch_bytes);
    }
    return status;
}

static penna_status run_batch(const struct batch_plans *plans, void *from, void *to,
                              const struct fft_run *run)
{
    const cufftHandle handle = plans->handles[run->backward ? plans->count - 1 : 0];
    penna_status status = check(cufftSetStream(handle, run->stream), "cufftSetStream");

    if (status == PENNA_OK)
        status = check(cufftSetWorkArea(handle, run->scratch), "cufftSetWorkArea");
    if (status == PENNA_OK)
        status = check(cufftXtExec(handle, from, to, run->backward ? CUFFT_INVERSE : CUFFT_FORWARD),
                       "cufftXtExec");
    return status;
}

/** In a dense array, an axis's gap is one run in each row of the slower axes. */
static penna_status zero_gaps(const struct fft_shape *shape, const int64_t extent[3],
                              const struct fft_run *run)
{
    cudaError_t error = cudaSuccess;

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

static penna_status cufft_run(void *state, const struct fft_run *run)
{
    const struct transform *transform = state;
    const struct fft_shape *shape = &transform->shape;
    const bool to_real = run->backward && shape->real_axis != NO_AXIS;
    char *from = run->from;
    char *to = run->to;
    penna_status status = PENNA_OK;
    int64_t extent[3];

    fft_spectral_extent(shape, extent);
    const size_t bytes = to_real ? (size_t)cells_in(shape->extent) * fft_element(shape, PHYSICAL)
                                 : (size_t)cells_in(extent) * fft_element(shape, SPECTRAL);
    if (run->backward)
        status = zero_gaps(shape, extent, run);
    if (transform->count == 0 && from != to && status == PENNA_OK)
        status =
            pgas_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, run->stream), "cudaMemcpyAsync");
    if (transform->count == 2 && to_real && status == PENNA_OK)
        status = run_batch(&transform->batches[1], from, from, run);
    if (transform->count > 0 && status == PENNA_OK)
        status = run_batch(&transform->batches[0], from, to, run);
    if (transform->count == 2 && !to_real && status == PENNA_OK)
        status = run_batch(&transform->batches[1], to, to, run);
    if (run->scale != 1 && status == PENNA_OK)
        status =
            pgas_cuda(scale_launch(to, bytes, shape->single, run->scale, run->stream), "launching a scaling");
    return status;
}

static void cufft_release(void *state)
{
    struct transform *transform = state;

    for (int i = 0; i < transform->count; i++)
        for (int j = 0; j < transform->batches[i].count; j++)
            cufftDestroy(transform->batches[i].handles[j]);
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
    .accepts = cufft_accepts,
    .prepare = cufft_prepare,
    .run = cufft_run,
    .release = cufft_release,
};
