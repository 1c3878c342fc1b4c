/* Turning a list of outlets into the tables of a map. Pure geometry. */
#ifndef DECOMP_FFT_CUDA_LANDINGS_H
#define DECOMP_FFT_CUDA_LANDINGS_H

#include "decomp/fft/cuda/map.h"
#include "decomp/fft/engine.h"

/** Sets the @p bends, and a landing for each key, for a result of that @p extent whose coordinates are along
 * the three @p axes. False if the outlets cannot be told so. */
bool landings_find(const struct outlets *outlets, const int64_t extent[3], const int axes[3],
                   struct bend bends[2], struct landing landings[]);

#endif
