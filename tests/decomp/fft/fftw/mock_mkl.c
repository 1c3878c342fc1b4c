/* FFTW's planners as MKL defines them for a problem with two loop dimensions: each makes no plan. */
#include <stddef.h>

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FAILING(name) \
    void *name(void)  \
    {                 \
        return NULL;  \
    }
// NOLINTEND(bugprone-macro-parentheses)

FAILING(fftw_plan_guru64_dft)
FAILING(fftw_plan_guru64_dft_r2c)
FAILING(fftw_plan_guru64_dft_c2r)
FAILING(fftw_plan_guru64_r2r)
FAILING(fftwf_plan_guru64_dft)
FAILING(fftwf_plan_guru64_dft_r2c)
FAILING(fftwf_plan_guru64_dft_c2r)
FAILING(fftwf_plan_guru64_r2r)
