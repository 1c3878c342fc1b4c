/* The kernels are written once, and compiled for each instruction set and precision. The instruction set's
 * header first defines what C's vector extensions lack: masked and non-temporal accesses. */
#ifndef DECOMP_FFT_VECTOR_KERNELS_ALL_H
#define DECOMP_FFT_VECTOR_KERNELS_ALL_H

#include "decomp/fft/vector/kernels/access.h"
#include "decomp/fft/vector/kernels/cosine.h"
#include "decomp/fft/vector/kernels/points.h"

static void transform(const struct line_plan *line, bool backward, void *in, void *out, void *scratch)
{
    if (line->kind != PENNA_FFT_FOURIER)
        transform_cosine(line, backward, in, out, scratch);
    else if (line->real_size > 0)
        (backward ? complex_to_real : real_to_complex)(line, in, out, scratch);
    else
        transform_complex(&line->fourier, backward, in, out, scratch);
}

#define KERNELS                                                                        \
    {                                                                                  \
        NAME, LANES, load_lines, store_lines, transform, gather_points, scatter_points \
    }

#endif
