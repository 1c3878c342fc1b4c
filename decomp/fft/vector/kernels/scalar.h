/* The kernels for one line at a time. */
#ifndef DECOMP_FFT_VECTOR_KERNELS_SCALAR_H
#define DECOMP_FFT_VECTOR_KERNELS_SCALAR_H

#define NAME "scalar"
#define VECTOR_BYTES REAL_BYTES
#include "decomp/fft/vector/kernels/portable.h"

#endif
