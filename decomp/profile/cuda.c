/* The GPU's clock: pairs of events, and NVTX ranges. */
#include "decomp/profile/stopwatch.h"
#include "pgas/memory/cuda_calls.h"

#include <nvtx3/nvToolsExt.h>
#include <stdlib.h>

/* A prime, so that it falls on each of the calls that a time step makes of one plan. */
enum { PERIOD = 127 };

static void cuda_destroy(void *timer)
{
    cudaEvent_t *events = timer;

    for (int end = 0; end < 2; end++)
        pgas_space_cuda.destroy_event(events[end]);
    free(timer);
}

static penna_status cuda_create(void **timer)
{
    cudaEvent_t *events = pgas_calloc(2, sizeof(cudaEvent_t));
    penna_status status = events ? PENNA_OK : PENNA_NO_MEMORY;

    for (int end = 0; end < 2 && status == PENNA_OK; end++)
        status = pgas_cuda(cudaEventCreate(&events[end]), "cudaEventCreate");
    *timer = events;
    return status;
}

static bool cuda_mark(void *timer, bool end, void *stream)
{
    return pgas_space_cuda.record(((cudaEvent_t *)timer)[end], stream) == PENNA_OK;
}

static bool cuda_read(void *timer, bool wait, double *seconds)
{
    cudaEvent_t *events = timer;
    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    float milliseconds = 0;

    /* Otherwise this would invalidate a graph that the solver is capturing on another stream. */
    cudaThreadExchangeStreamCaptureMode(&mode);
    const bool ended = (wait ? cudaEventSynchronize(events[1]) : cudaEventQuery(events[1])) == cudaSuccess &&
                       cudaEventElapsedTime(&milliseconds, events[0], events[1]) == cudaSuccess;
    cudaThreadExchangeStreamCaptureMode(&mode);
    *seconds = (double)milliseconds / 1e3;
    return ended;
}

static void cuda_push_range(const char *name)
{
    nvtxRangePushA(name);
}

static void cuda_pop_range(void)
{
    nvtxRangePop();
}

const struct clock clock_cuda = {
    .space = &pgas_space_cuda,
    .period = PERIOD,
    .create = cuda_create,
    .destroy = cuda_destroy,
    .mark = cuda_mark,
    .read = cuda_read,
    .push_range = cuda_push_range,
    .pop_range = cuda_pop_range,
};
