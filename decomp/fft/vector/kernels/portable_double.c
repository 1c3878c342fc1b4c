#define REAL_BYTES 8
#include "decomp/fft/vector/kernels/portable.h"

const struct vector_kernels vector_kernels_portable_double = KERNELS;
