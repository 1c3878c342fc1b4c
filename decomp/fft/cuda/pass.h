/* A cuFFT call that loads or stores through an index map. Kernels before and after a plain call can apply any
 * map. A map that has been *fused* has a cuFFT plan of its own, whose callbacks apply it. */
#ifndef DECOMP_FFT_CUDA_PASS_H
#define DECOMP_FFT_CUDA_PASS_H

#include "decomp/fft/cuda/call.h"
#include "decomp/fft/cuda/scatter_map.h"

enum { MOST_FUSED = 4 }; /* each direction, with destination boxes and without */

struct fused_call {
    struct index_map map;
    struct fft_call call; /* not made if it would need too much scratch */
};

/** Start it zeroed. */
struct pass {
    struct batch batch;
    int64_t extent[3]; /* of the array on the spectral side */
    size_t element;
    struct callback_args *args; /* on the GPU */

    struct fused_call fused[MOST_FUSED];
    int count;
    int verified; /* the first so many have passed the self-test, and only those are used */
};

/** The arguments of one call of a pass. */
struct call_with_map {
    const struct fft_run *run;
    struct index_map map;
    int axes[3]; /* of the result's coordinates */
    uint32_t first_line;
    bool backward;
    const struct fft_call *plain; /* used if the map has no verified plan */
    void *in;                     /* cuFFT's own dense arrays */
    void *out;
    void *work;
};

/** Allocates the callback arguments, with room for so many @p keys, and then @p extra bytes. */
penna_status pass_allocate(struct pass *pass, int64_t keys, size_t extra);
void pass_release(struct pass *pass);

/** Makes a cuFFT plan with callbacks for the map, unless there is one. It is not yet verified. */
penna_status pass_fuse(struct pass *pass, const struct index_map *map, int64_t most_work_bytes);
void pass_drop_unverified(struct pass *pass);

/** The verified plan for the map, or NULL. */
const struct fft_call *pass_find(const struct pass *pass, const struct index_map *map);

penna_status pass_run(const struct pass *pass, const struct call_with_map *call);

#endif
