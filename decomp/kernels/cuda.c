#include "decomp/kernels/cuda.h"

#include "pgas/memory/cuda_calls.h"

static penna_status load(void)
{
    return pgas_cuda(local_kernels_load(), "loading kernels");
}

static penna_status fill_walls(const struct wall_run *run, void *stream)
{
    return pgas_cuda(wall_kernel_launch(run, stream), "launching the walls");
}

static penna_status fold(const struct fold_run *run, void *stream)
{
    return pgas_cuda(fold_kernel_launch(run, stream), "launching a reduction");
}

static penna_status solve_lines(const struct line_run *run, void *stream)
{
    return pgas_cuda(lines_kernel_launch(run, stream), "launching a tridiagonal solve");
}

const struct local_kernels local_kernels_cuda = {load, fill_walls, fold, solve_lines, true};
