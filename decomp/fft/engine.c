#include "decomp/fft/engine.h"

extern const struct fft_engine fft_engine_fftw;
extern const struct fft_engine fft_engine_cufft;

static const struct fft_engine *const engines[] = {
#if PENNA_HAVE_FFTW
    &fft_engine_fftw,
#endif
#if PENNA_HAVE_CUDA
    &fft_engine_cufft,
#endif
    NULL,
};

const struct fft_engine *fft_engine_find(const struct pgas_space *space)
{
    const struct fft_engine *const *row = engines;

    while (*row && (*row)->space != space)
        row++;
    if (!*row)
        pgas_describe("Penna was built without FFTW, so it has no FFT in host memory");
    return *row;
}
