#include "autotune/checker.h"
#include "autotune/checker_kernel.h"
#include "pgas/memory/cuda_calls.h"

static penna_status cuda_load(void)
{
    return pgas_cuda(checker_kernels_load(), "loading the tuner's kernels");
}

static penna_status cuda_fill(struct pattern pattern, void *array, int64_t words)
{
    return pgas_cuda(fill_kernel_launch(pattern, array, words), "launching a fill");
}

static penna_status cuda_check(const struct probe *probe, const void *array, uint64_t *wrong)
{
    return pgas_cuda(check_kernel_launch(probe, array, wrong), "launching a check");
}

static int cuda_driver_version(void)
{
    int version = 0;

    cudaDriverGetVersion(&version);
    return version;
}

const struct checker checker_cuda = {
    .space = &pgas_space_cuda,
    .load = cuda_load,
    .fill = cuda_fill,
    .check = cuda_check,
    .driver_version = cuda_driver_version,
};
