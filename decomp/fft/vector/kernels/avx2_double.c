#define REAL_BYTES 8
#include "decomp/fft/vector/kernels/avx2.h"

const struct vector_kernels vector_kernels_avx2_double = KERNELS;
