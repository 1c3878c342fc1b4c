/* The host's engine in a build without FFTW. A plan with no transformed axis needs no more. */
#include "decomp/fft/engine.h"

static penna_status probe(void)
{
    return PGAS_FAIL(PENNA_UNSUPPORTED, "Penna was built without FFTW");
}

const struct fft_engine fft_engine_fftw = {.name = "fftw", .probe = probe, .takes_any_view = true};
