/* Tables of roots of unity, each rounded once from `long double`. */
#ifndef DECOMP_FFT_ROOTS_H
#define DECOMP_FFT_ROOTS_H

#include <stdbool.h>
#include <stdint.h>

/** Sets the complex number at that @p index of a @p table, in @p single precision or double. */
void table_store(bool single, void *table, int64_t index, long double re, long double im);

/** Sets it to exp(-2 pi i power / order), for a @p power of 0 or more. */
void root_store(bool single, void *table, int64_t index, int64_t power, int64_t order);

#endif
