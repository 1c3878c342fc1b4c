/* One batched cuFFT plan, plain or with callbacks. */
#ifndef DECOMP_FFT_CUDA_CALL_H
#define DECOMP_FFT_CUDA_CALL_H

#include "decomp/fft/cuda/compile.h"
#include "decomp/fft/engine.h"

#include <cufft.h>

/** Adjacent axes that one cuFFT plan transforms together. The batch count is `inner * outer`. */
struct batch {
    long long lengths[3]; /* the slowest first, as cuFFT has them */
    int rank;
    long long inner; /* the product of the faster axes' extents: a line's stride */
    long long outer; /* that of the slower axes' */
    bool real;
    bool single;
};

/** Start it zeroed, and never move it: cuFFT keeps pointers into it. Complex ones serve both directions. */
struct fft_call {
    cufftHandle handle;
    bool made;
    int64_t work_bytes;
    struct callback callbacks[2]; /* store, then load */
    void *args;                   /* the callbacks' callerInfo: a struct callback_args on the GPU */
};

/** Given a @p map, compiles callbacks that apply it. After a failure @p call is zeroed again. */
penna_status fft_call_make(struct fft_call *call, struct batch batch, bool backward,
                           const struct index_map *map, struct callback_args *args);

/** A store callback sees one element at a time, and FORM_SHUFFLED_IN needs two, so a kernel stores those. */
static inline bool stores_by_callback(const struct index_map *map)
{
    return map->stores && map->form != FORM_SHUFFLED_IN;
}

penna_status fft_call_run(const struct fft_call *call, void *from, void *to, bool backward, void *work,
                          void *stream);
void fft_call_release(struct fft_call *call);

#endif
