/* Transforms the lines of a block, by FFTW. */
#ifndef DECOMP_FFT_FFTW_LINES_H
#define DECOMP_FFT_FFTW_LINES_H

#include "decomp/fft/fftw/passes.h"

/** Plans every pass, and overwrites the first thread's buffers. lines_release() follows even a failure. */
penna_status lines_plan(struct transform *transform);

/** Whether FFTW can use a block at that address in place of a buffer. */
bool lines_are_aligned(void *block);

/** Thread-safe, if each thread has its own @p buffers. Complex-to-real overwrites the input. */
void lines_transform(const struct transform *transform, const struct pass *pass, bool backward,
                     const struct block_buffers *buffers);

void lines_release(struct transform *transform);
void lines_describe(char *detail, size_t bytes);

#endif
