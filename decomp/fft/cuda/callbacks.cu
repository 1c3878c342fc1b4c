/* cuFFT's callbacks. They are compiled to a form that it links into its own kernels when it plans, and it
 * finds them by name, in no namespace. */
#include "decomp/fft/cuda/map.cuh"

#define MAP maps::constant(static_cast<const map *>(info))

#define CALLBACKS(precision, Complex)                                                                       \
    __device__ void penna_scatter_##precision(void *, unsigned long long offset, Complex value, void *info, \
                                              void *)                                                       \
    {                                                                                                       \
        maps::scatter(MAP, uint32_t(offset), value);                                                        \
    }                                                                                                       \
    MIRROR_CALLBACKS(lines_##precision, Complex, false)                                                     \
    MIRROR_CALLBACKS(pairs_##precision, Complex, true)

#define MIRROR_CALLBACKS(name, Complex, paired)                                                              \
    __device__ Complex penna_load_##name(void *, unsigned long long offset, void *info, void *)              \
    {                                                                                                        \
        return maps::load_mirrored<Complex, paired>(MAP, uint32_t(offset));                                  \
    }                                                                                                        \
    __device__ void penna_store_##name(void *, unsigned long long offset, Complex value, void *info, void *) \
    {                                                                                                        \
        maps::store_mirrored<Complex, paired>(MAP, uint32_t(offset), value);                                 \
    }

CALLBACKS(single, float2)
CALLBACKS(double, double2)
