/* The pass between cuFFT's two transforms in a convolution. */
#ifndef BENCHMARKS_MULTIPLY_KERNEL_H
#define BENCHMARKS_MULTIPLY_KERNEL_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Multiplies @p count complex @p values by as many @p factors. NULL, or why the launch failed. */
const char *multiply_launch(void *values, const void *factors, size_t count, bool single, void *stream);

#ifdef __cplusplus
}
#endif

#endif
