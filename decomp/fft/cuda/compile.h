/* Compiles an index map into a cuFFT callback, with NVRTC. It needs no GPU. */
#ifndef DECOMP_FFT_CUDA_COMPILE_H
#define DECOMP_FFT_CUDA_COMPILE_H

#include "decomp/fft/cuda/map.h"
#include "pgas/base/status.h"

struct callback {
    char name[48]; /* different for different maps */
    char *image;   /* LTO-IR; the caller frees it, even after a failure */
    size_t bytes;
};

/** Compiles the load callback if @p loads is set, and otherwise the store callback. */
penna_status callback_compile(const struct index_map *map, bool loads, bool single,
                              struct callback *callback);

#endif
