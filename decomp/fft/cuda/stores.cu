/* cuFFT's store callbacks. See loads.cu. */
#include "decomp/fft/cuda/map.cuh"

#define STORE(name, Complex, store)                                                                    \
    __device__ void penna_##name(void *, unsigned long long offset, Complex value, void *info, void *) \
    {                                                                                                  \
        store(maps::constant(static_cast<const map *>(info)), uint32_t(offset), value);                \
    }

STORE(store_array_single, float2, maps::scatter<float2>)
STORE(store_array_double, double2, maps::scatter<double2>)
STORE(store_lines_single, float2, (maps::store_mirrored<float2, false>))
STORE(store_lines_double, double2, (maps::store_mirrored<double2, false>))
STORE(store_pairs_single, float2, (maps::store_mirrored<float2, true>))
STORE(store_pairs_double, double2, (maps::store_mirrored<double2, true>))
