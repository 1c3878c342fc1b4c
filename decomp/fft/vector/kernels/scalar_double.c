#define REAL_BYTES 8
#include "decomp/fft/vector/kernels/scalar.h"

const struct vector_kernels vector_kernels_scalar_double = KERNELS;
