/* What the CUDA fragments of the documents take for granted. */
#include <penna_device.cuh>

constexpr int64_t inner_cells = 1;
constexpr int64_t outer_cells = 1;

__device__ void update_inner(const double *, double *, int64_t) {}
__device__ void update_outer(const double *, double *, int64_t) {}
__device__ void use(const double *) {}
