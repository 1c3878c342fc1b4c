#include "decomp/fft/cuda/call.h"

#include <cuda_runtime_api.h>
#include <cufftXt.h>
#include <stdlib.h>

static penna_status check(cufftResult result, const char *what)
{
    if (result == CUFFT_SUCCESS)
        return PENNA_OK;
    cudaGetLastError();
    if (result == CUFFT_ALLOC_FAILED)
        return PGAS_FAIL(PENNA_NO_MEMORY, "%s: cuFFT is out of memory", what);
    return PGAS_FAIL(PENNA_SYSTEM_ERROR, "%s: cufftResult %d", what, (int)result);
}

static penna_status attach(struct fft_call *call, const struct index_map *map, bool loads, bool single)
{
    static const cufftXtCallbackType types[][2] = {{CUFFT_CB_ST_COMPLEX_DOUBLE, CUFFT_CB_ST_COMPLEX},
                                                   {CUFFT_CB_LD_COMPLEX_DOUBLE, CUFFT_CB_LD_COMPLEX}};
    struct callback *callback = &call->callbacks[loads];
    const penna_status status = callback_compile(map, loads, single, callback);

    if (status != PENNA_OK)
        return status;
    return check(cufftXtSetJITCallback(call->handle, callback->name, callback->image, callback->bytes,
                                       types[loads][single], &call->args),
                 "cufftXtSetJITCallback");
}

static cufftType type_of(const struct batch *batch, bool backward)
{
    if (!batch->real)
        return batch->single ? CUFFT_C2C : CUFFT_Z2Z;
    if (backward)
        return batch->single ? CUFFT_C2R : CUFFT_Z2D;
    return batch->single ? CUFFT_R2C : CUFFT_D2Z;
}

penna_status fft_call_make(struct fft_call *call, struct batch batch, bool backward,
                           const struct index_map *map, struct callback_args *args)
{
    long long *embedding = batch.inner > 1 ? batch.lengths : NULL; /* NULL: contiguous, one after another */
    size_t bytes = 0;
    penna_status status = check(cufftCreate(&call->handle), "cufftCreate");

    call->made = status == PENNA_OK;
    call->args = args;
    if (status == PENNA_OK)
        status = check(cufftSetAutoAllocation(call->handle, 0), "cufftSetAutoAllocation");
    if (status == PENNA_OK && map && map->loads)
        status = attach(call, map, true, batch.single);
    if (status == PENNA_OK && map && stores_by_callback(map))
        status = attach(call, map, false, batch.single);
    if (status == PENNA_OK)
        status = check(cufftMakePlanMany64(call->handle, batch.rank, batch.lengths, embedding, batch.inner, 1,
                                           embedding, batch.inner, 1, type_of(&batch, backward),
                                           batch.inner * batch.outer, &bytes),
                       "cufftMakePlanMany64");
    call->work_bytes = (int64_t)bytes;
    if (status != PENNA_OK)
        fft_call_release(call);
    return status;
}

/* Empty scratch may have the address of the next array, and cuFFT refuses a work area that is its input. */
penna_status fft_call_run(const struct fft_call *call, void *from, void *to, bool backward, void *work,
                          void *stream)
{
    penna_status status = check(cufftSetStream(call->handle, stream), "cufftSetStream");

    if (status == PENNA_OK)
        status =
            check(cufftSetWorkArea(call->handle, call->work_bytes > 0 ? work : NULL), "cufftSetWorkArea");
    if (status == PENNA_OK)
        status = check(cufftXtExec(call->handle, from, to, backward ? CUFFT_INVERSE : CUFFT_FORWARD),
                       "cufftXtExec");
    return status;
}

void fft_call_release(struct fft_call *call)
{
    if (call->made)
        cufftDestroy(call->handle);
    free(call->callbacks[0].image);
    free(call->callbacks[1].image);
    *call = (struct fft_call){0};
}
