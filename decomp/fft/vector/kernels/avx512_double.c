#define REAL_BYTES 8
#include "decomp/fft/vector/kernels/avx512.h"

const struct vector_kernels vector_kernels_avx512_double = KERNELS;
