/* A cuFFT LTO callback, which NVRTC compiles for one index map when an FFT is planned. cuFFT links it into
 * its own kernels and finds it by name, so it is in no namespace. compile.c generates parameters.h. */
#include "decomp/fft/cuda/map.cuh"
#include "parameters.h"

static __device__ index_map constant_map()
{
    const uint32_t words[] = {WORDS};
    index_map constant;

    static_assert(sizeof words == sizeof constant, "the host's map is the GPU's");
    memcpy(&constant, words, sizeof constant);
    return constant;
}

#if LOADS
__device__ COMPLEX NAME(void *, unsigned long long offset, void *info, void *)
{
    return maps::accessor<COMPLEX>(constant_map(), static_cast<const callback_args *>(info))
        .load(uint32_t(offset));
}
#else
__device__ void NAME(void *, unsigned long long offset, COMPLEX value, void *info, void *)
{
    maps::accessor<COMPLEX>(constant_map(), static_cast<const callback_args *>(info))
        .store(uint32_t(offset), value);
}
#endif
