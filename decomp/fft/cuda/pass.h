/* A cuFFT call that loads or stores by a map. Any map can be followed by kernels before and after a plain
 * call. One that has been *fused* has a call of its own, whose callbacks follow it. */
#ifndef DECOMP_FFT_CUDA_PASS_H
#define DECOMP_FFT_CUDA_PASS_H

#include "decomp/fft/cuda/call.h"
#include "decomp/fft/cuda/course.h"

enum { MOST_FUSED = 4 }; /* each direction, with outlets and without */

struct fused_call {
    struct map map;
    struct fft_call call; /* not made if it would need too much scratch */
};

/** Start it zeroed. */
struct pass {
    struct batch batch;
    int64_t extent[3]; /* of the array on the spectral side */
    size_t element;
    struct bearings *bearings; /* on the GPU */

    struct fused_call fused[MOST_FUSED];
    int count;
    int trusted; /* so many of them are used */
};

/** One call. */
struct passage {
    const struct fft_run *run;
    struct map map;
    int axes[3]; /* of the result's coordinates */
    uint32_t first_line;
    bool backward;
    const struct fft_call *plain;
    void *in; /* cuFFT's own dense arrays */
    void *out;
    void *work;
};

/** Makes the bearings, with room for so many @p keys, and after them @p extra bytes. */
penna_status pass_allocate(struct pass *pass, int64_t keys, size_t extra);
void pass_release(struct pass *pass);

/** Makes a call for the map, unless there is one. It is not yet trusted. */
penna_status pass_fuse(struct pass *pass, const struct map *map, int64_t most_work_bytes);
void pass_drop_untrusted(struct pass *pass);

/** The trusted call for the map, or NULL. */
const struct fft_call *pass_find(const struct pass *pass, const struct map *map);

penna_status pass_run(const struct pass *pass, const struct passage *passage);

#endif
