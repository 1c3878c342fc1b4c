#include "autotune/checker.h"
#include "autotune/checker_kernel.h"
#include "pgas/memory/cuda_calls.h"

static penna_status cuda_load(void)
{
    return pgas_cuda(probe_kernel_load(), "loading the tuner's kernel");
}

static penna_status cuda_fill_or_check(const struct probe *probe, void *array, uint64_t *wrong)
{
    return pgas_cuda(probe_kernel_launch(probe, array, wrong), "launching a check");
}

static int cuda_driver_version(void)
{
    int version = 0;

    cudaDriverGetVersion(&version);
    return version;
}

const struct checker checker_cuda = {
    .load = cuda_load,
    .fill_or_check = cuda_fill_or_check,
    .driver_version = cuda_driver_version,
};
