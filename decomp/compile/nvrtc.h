/* NVRTC, for kernels and for cuFFT's callbacks. */
#ifndef DECOMP_COMPILE_NVRTC_H
#define DECOMP_COMPILE_NVRTC_H

#include "decomp/compile/compiler.h"

/** Compiles to machine code for that @p architecture, as in sm_90; or, if it is 0, to LTO-IR for any. */
penna_status nvrtc_compile(const struct program *program, int architecture, struct image *image);

#endif
