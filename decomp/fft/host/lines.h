/* Transforms the lines of a block, by FFTW. */
#ifndef DECOMP_FFT_HOST_LINES_H
#define DECOMP_FFT_HOST_LINES_H

#include "decomp/fft/host/passes.h"

/** Plans every pass, and overwrites the first thread's buffers. lines_release() follows even a failure. */
penna_status lines_plan(struct transform *transform);

/** Whether a block there can stand in for a buffer. */
bool lines_are_aligned(void *block);

/** Any number of threads may call it at once, each with its own @p buffers. From complex to real it spoils
 *  the input. */
void lines_transform(const struct transform *transform, const struct pass *pass, bool backward,
                     const struct block_buffers *buffers);

void lines_release(struct transform *transform);
void lines_describe(char *detail, size_t bytes);

#endif
