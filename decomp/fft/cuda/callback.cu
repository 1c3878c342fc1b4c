/* A callback of cuFFT's, which NVRTC compiles for one map when an FFT is planned. cuFFT links it into its own
 * kernels, and finds it by name, in no namespace. compile.c writes parameters.h. */
#include "decomp/fft/cuda/map.cuh"
#include "parameters.h"

static __device__ map constant_map()
{
    const uint32_t words[] = {WORDS};
    map constant;

    static_assert(sizeof words == sizeof constant, "the host's map is the GPU's");
    memcpy(&constant, words, sizeof constant);
    return constant;
}

#if LOADS
__device__ COMPLEX NAME(void *, unsigned long long offset, void *info, void *)
{
    return maps::follower<COMPLEX>(constant_map(), static_cast<const bearings *>(info))
        .load(uint32_t(offset));
}
#else
__device__ void NAME(void *, unsigned long long offset, COMPLEX value, void *info, void *)
{
    maps::follower<COMPLEX>(constant_map(), static_cast<const bearings *>(info))
        .store(uint32_t(offset), value);
}
#endif
