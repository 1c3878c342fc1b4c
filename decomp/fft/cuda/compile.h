/* Compiling a map into a callback for cuFFT. It needs no GPU. */
#ifndef DECOMP_FFT_CUDA_COMPILE_H
#define DECOMP_FFT_CUDA_COMPILE_H

#include "decomp/fft/cuda/map.h"
#include "pgas/base/status.h"

struct callback {
    char name[48]; /* different for different maps */
    char *image;   /* for link-time optimisation; the caller frees it, even after a failure */
    size_t bytes;
};

/** The one that @p loads, or else the one that stores. */
penna_status callback_compile(const struct map *map, bool loads, bool single, struct callback *callback);

#endif
