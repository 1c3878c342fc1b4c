/* Arrays of floats or doubles, worked on in doubles. Where `is_float` is a constant, the test is compiled
 * out. */
#ifndef DECOMP_KERNELS_NUMBERS_H
#define DECOMP_KERNELS_NUMBERS_H

#include "pgas/device/numbers.h"

#include <penna.h>

/** For a function that its callers give constants to. */
#define SPECIALISED_ANYWHERE PGAS_ANYWHERE __attribute__((always_inline))

SPECIALISED_ANYWHERE double number_at(const void *numbers, bool is_float, int64_t index)
{
    return is_float ? (double)((const float *)numbers)[index] : ((const double *)numbers)[index];
}

SPECIALISED_ANYWHERE void set_number(void *numbers, bool is_float, int64_t index, double value)
{
    if (is_float)
        ((float *)numbers)[index] = (float)value;
    else
        ((double *)numbers)[index] = value;
}

#endif
