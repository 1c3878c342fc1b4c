/* An FFT's stages by the memory space's engine: FFTW or cuFFT. */
#ifndef DECOMP_FFT_LIBRARY_H
#define DECOMP_FFT_LIBRARY_H

#include "decomp/fft/steps.h"

extern const struct fft_method fft_method_library;

#endif
