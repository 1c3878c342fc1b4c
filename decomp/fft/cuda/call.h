/* One batched cuFFT call, plain or with callbacks. */
#ifndef DECOMP_FFT_CUDA_CALL_H
#define DECOMP_FFT_CUDA_CALL_H

#include "decomp/fft/cuda/map.h"
#include "decomp/fft/engine.h"

#include <cufft.h>

/** Neighbouring axes that are transformed together. */
struct batch {
    long long lengths[3]; /* the slowest first, as cuFFT has them */
    int rank;
    long long inner; /* complex cells between those of a line */
    long long outer;
    bool real;
    bool single;
};

/** By their names in loads.cu and stores.cu, less the precision. */
struct callbacks {
    const char *load; /* may be NULL */
    const char *store;
    struct map *map;
};

/** Start it zeroed. A complex one serves both directions. */
struct fft_call {
    cufftHandle handle;
    bool made;
    int64_t work_bytes;
};

/** @p callbacks may be NULL. After a failure it is as if it had never been made. */
penna_status fft_call_make(struct fft_call *call, struct batch batch, bool backward,
                           const struct callbacks *callbacks);
penna_status fft_call_run(const struct fft_call *call, void *from, void *to, bool backward, void *work,
                          void *stream);
void fft_call_release(struct fft_call *call);

#endif
