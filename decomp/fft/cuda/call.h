/* One batched cuFFT call, plain or with callbacks. */
#ifndef DECOMP_FFT_CUDA_CALL_H
#define DECOMP_FFT_CUDA_CALL_H

#include "decomp/fft/cuda/compile.h"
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

/** Start it zeroed, and leave it in place: cuFFT keeps addresses within it. A complex one serves both
 * directions. */
struct fft_call {
    cufftHandle handle;
    bool made;
    int64_t work_bytes;
    struct callback callbacks[2]; /* that stores, and that loads */
    void *bearings;
};

/** With a @p map, it has callbacks that follow it. After a failure it is as if it had never been made. */
penna_status fft_call_make(struct fft_call *call, struct batch batch, bool backward, const struct map *map,
                           struct bearings *bearings);

/** A store callback sees one element at a time, and some forms need two. */
static inline bool stores_by_callback(const struct map *map)
{
    return map->stores && map->form != FORM_SHUFFLED_IN;
}

penna_status fft_call_run(const struct fft_call *call, void *from, void *to, bool backward, void *work,
                          void *stream);
void fft_call_release(struct fft_call *call);

#endif
