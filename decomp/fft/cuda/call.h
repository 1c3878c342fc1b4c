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

/** What a callback takes an element to be of: a dense array, a mirrored line, or a pair of real ones. */
enum callback { CALLBACK_NONE, CALLBACK_ARRAY, CALLBACK_LINES, CALLBACK_PAIRS };

struct callbacks {
    enum callback load;
    enum callback store;
    struct map *map;
};

/** Start it zeroed. A complex one serves both directions. */
struct fft_call {
    cufftHandle handle;
    bool made;
    int64_t work_bytes;
    void *map; /* cuFFT is given the address of this */
};

/** @p callbacks may be NULL. After a failure it is as if it had never been made. */
penna_status fft_call_make(struct fft_call *call, struct batch batch, bool backward,
                           const struct callbacks *callbacks);
penna_status fft_call_run(const struct fft_call *call, void *from, void *to, bool backward, void *work,
                          void *stream);
void fft_call_release(struct fft_call *call);

#endif
