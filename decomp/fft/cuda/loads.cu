/* cuFFT's load callbacks. It links them into its own kernels when it plans, and finds them by name, in no
 * namespace. It links an image for each callback, so the stores have another. */
#include "decomp/fft/cuda/map.cuh"

#define LOAD(name, Complex, load)                                                          \
    __device__ Complex penna_##name(void *, unsigned long long offset, void *info, void *) \
    {                                                                                      \
        return load(maps::constant(static_cast<const map *>(info)), uint32_t(offset));     \
    }

LOAD(load_array_single, float2, maps::gather<float2>)
LOAD(load_array_double, double2, maps::gather<double2>)
LOAD(load_lines_single, float2, (maps::load_mirrored<float2, false>))
LOAD(load_lines_double, double2, (maps::load_mirrored<double2, false>))
LOAD(load_pairs_single, float2, (maps::load_mirrored<float2, true>))
LOAD(load_pairs_double, double2, (maps::load_mirrored<double2, true>))
