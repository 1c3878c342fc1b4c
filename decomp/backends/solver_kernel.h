/* A solver's kernel that waits for an exchange: its checks, its grid and its launch. */
#ifndef DECOMP_BACKENDS_SOLVER_KERNEL_H
#define DECOMP_BACKENDS_SOLVER_KERNEL_H

#include "decomp/backends/backend.h"

penna_status solver_kernel_check(const struct platform *platform, const penna_kernel *kernel);

/** Local. Fails unless kernels run in the platform's memory space. */
penna_status solver_kernel_check_space(const struct platform *platform);

/** The most blocks of a kernel that waits, of which a multiprocessor holds @p resident. They must all run at
 *  once. Ranks that share a GPU must also leave whole multiprocessors to the kernels that they wait for. */
int solver_kernel_most_blocks(const struct platform *platform, int resident);

/** Whether the kernel has this library's device code. Rank 0 warns, once, if its own has not. */
bool solver_kernel_can_exchange(struct platform *platform, const penna_kernel *kernel);

/** The grid of a kernel whose exchange has work for so many threads, which are none if it has been done. */
penna_kernel_launch solver_kernel_grid(const struct platform *platform, const penna_kernel *kernel,
                                       int64_t exchange_threads, void *stream);

penna_status solver_kernel_launch(const penna_kernel *kernel, const penna_kernel_launch *launch);

#endif
