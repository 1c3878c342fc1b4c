/* FFTW's functions, in Penna's private copy of each precision's library. The solver's FFTW, with its planner,
 * threads, wisdom and fftw_cleanup(), is another, and so is any library that defines FFTW's names. */
#ifndef DECOMP_FFT_FFTW_CALLS_H
#define DECOMP_FFT_FFTW_CALLS_H

#include "pgas/base/library.h"

#include <fftw3.h>

#define CALLS_OF(CALL, prefix)         \
    CALL(prefix##_plan_guru64_dft)     \
    CALL(prefix##_plan_guru64_dft_r2c) \
    CALL(prefix##_plan_guru64_dft_c2r) \
    CALL(prefix##_plan_guru64_r2r)     \
    CALL(prefix##_execute_dft)         \
    CALL(prefix##_execute_dft_r2c)     \
    CALL(prefix##_execute_dft_c2r)     \
    CALL(prefix##_execute_r2r)         \
    CALL(prefix##_alignment_of)        \
    CALL(prefix##_destroy_plan)

extern struct fftw_calls {
    CALLS_OF(PGAS_CALL_MEMBER, fftw)
    const char *fftw_version;
} fftw_calls;

extern struct fftwf_calls {
    CALLS_OF(PGAS_CALL_MEMBER, fftwf)
} fftwf_calls;

/** Fills both tables, once in a process. Thread-safe. PENNA_UNSUPPORTED, with the file and the reason, if a
 *  library cannot be loaded; the next call then tries again. */
penna_status calls_load(void);

#endif
