#include "decomp/fft/cuda/call.h"

#include <cuda_runtime_api.h>
#include <cufftXt.h>

/* The build makes these from loads.cu and stores.cu. */
extern const unsigned char fft_loads[];
extern const size_t fft_loads_bytes;
extern const unsigned char fft_stores[];
extern const size_t fft_stores_bytes;

static penna_status check(cufftResult result, const char *what)
{
    if (result == CUFFT_SUCCESS)
        return PENNA_OK;
    cudaGetLastError();
    if (result == CUFFT_ALLOC_FAILED)
        return PGAS_FAIL(PENNA_NO_MEMORY, "%s: cuFFT is out of memory", what);
    return PGAS_FAIL(PENNA_SYSTEM_ERROR, "%s: cufftResult %d", what, (int)result);
}

/* cuFFT keeps the name's address, and reads it when it plans. */
static penna_status attach(struct fft_call *call, enum callback callback, bool loads, bool single)
{
    static const char *const names[][2][2] = {
        [CALLBACK_ARRAY] = {{"penna_store_array_double", "penna_store_array_single"},
                            {"penna_load_array_double", "penna_load_array_single"}},
        [CALLBACK_LINES] = {{"penna_store_lines_double", "penna_store_lines_single"},
                            {"penna_load_lines_double", "penna_load_lines_single"}},
        [CALLBACK_PAIRS] = {{"penna_store_pairs_double", "penna_store_pairs_single"},
                            {"penna_load_pairs_double", "penna_load_pairs_single"}},
    };
    static const cufftXtCallbackType types[][2] = {{CUFFT_CB_ST_COMPLEX_DOUBLE, CUFFT_CB_ST_COMPLEX},
                                                   {CUFFT_CB_LD_COMPLEX_DOUBLE, CUFFT_CB_LD_COMPLEX}};

    if (callback == CALLBACK_NONE)
        return PENNA_OK;
    return check(
        cufftXtSetJITCallback(call->handle, names[callback][loads][single], loads ? fft_loads : fft_stores,
                              loads ? fft_loads_bytes : fft_stores_bytes, types[loads][single], &call->map),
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
                           const struct callbacks *callbacks)
{
    long long *embedding = batch.inner > 1 ? batch.lengths : NULL; /* NULL: contiguous, one after another */
    size_t bytes = 0;
    penna_status status = check(cufftCreate(&call->handle), "cufftCreate");

    call->made = status == PENNA_OK;
    call->map = callbacks ? callbacks->map : NULL;
    if (status == PENNA_OK)
        status = check(cufftSetAutoAllocation(call->handle, 0), "cufftSetAutoAllocation");
    if (status == PENNA_OK && callbacks)
        status = attach(call, callbacks->load, true, batch.single);
    if (status == PENNA_OK && callbacks)
        status = attach(call, callbacks->store, false, batch.single);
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

penna_status fft_call_run(const struct fft_call *call, void *from, void *to, bool backward, void *work,
                          void *stream)
{
    penna_status status = check(cufftSetStream(call->handle, stream), "cufftSetStream");

    if (status == PENNA_OK)
        status = check(cufftSetWorkArea(call->handle, work), "cufftSetWorkArea");
    if (status == PENNA_OK)
        status = check(cufftXtExec(call->handle, from, to, backward ? CUFFT_INVERSE : CUFFT_FORWARD),
                       "cufftXtExec");
    return status;
}

void fft_call_release(struct fft_call *call)
{
    if (call->made)
        cufftDestroy(call->handle);
    *call = (struct fft_call){0};
}
