#define REAL_BYTES 4
#include "decomp/fft/vector/kernels/scalar.h"

const struct vector_kernels vector_kernels_scalar_float = KERNELS;
