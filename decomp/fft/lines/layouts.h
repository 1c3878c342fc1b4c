/* The arrays between the passes of the line kernel. */
#ifndef DECOMP_FFT_LINES_LAYOUTS_H
#define DECOMP_FFT_LINES_LAYOUTS_H

#include "decomp/fft/stages.h"

/** Lays out the stages' arrays with no room for zeros, with aligned rows, and in one order on both sides of
 *  each exchange. The kernel changes the order at no cost, in a pass along the old or the new fastest axis.
 */
penna_status lines_lay_out(const struct fft_problem *problem, struct stage_list *list);

#endif
