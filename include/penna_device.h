/** @file
 *  The host's part of penna_device.cuh, which includes this. docs/kernels.md is the guide. */
#ifndef PENNA_DEVICE_H
#define PENNA_DEVICE_H

#include <penna.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Memory of the same size on every rank, which their kernels can put to and signal. */
typedef struct penna_window penna_window;

typedef struct {
    size_t size;
    /** By default a rank's kernels can reach all ranks. With a list they reach those in it, those that list
     *  this rank, and their own, which saves connections between nodes. */
    const int32_t *ranks;
    int64_t count;
    int64_t has_list; /**< nonzero: it is a list even if `count` is 0 */
} penna_window_options;

/** Collective. Makes a window of zeroed memory, with as many @p bytes as any rank asks for. @p options may be
 * NULL.
 *  @return PENNA_UNSUPPORTED if no transport reaches one of the ranks, or the context has no GPU. */
PENNA_API penna_status penna_window_create(penna_context *context, size_t bytes,
                                           const penna_window_options *options, penna_window **window);

/** Collective. Waits for all work on the GPU first. Takes NULL. */
PENNA_API penna_status penna_window_destroy(penna_window *window);

/** Local. This rank's part, aligned to 256 bytes. It is pinned host memory if the network cannot reach the
 *  GPU's. */
PENNA_API penna_status penna_window_memory(const penna_window *window, void **memory);

/** Local. The most blocks that a kernel may have if any of them waits, given that a multiprocessor holds
 *  @p resident of them at once. */
PENNA_API penna_status penna_context_most_blocks(const penna_context *context, int resident, int *blocks);

/* The rest is for the functions of penna_device.cuh to call. */

typedef struct {
    size_t size;
    const void *exchange;    /**< in the layout that the kernel was compiled for; NULL if it has been done */
    const uint64_t *failed;  /**< on the GPU, or NULL: nonzero if it has been done and has failed */
    int32_t blocks;          /**< the solver's, */
    int32_t exchange_blocks; /**< and those before them */
    penna_stream stream;
} penna_kernel_launch;

typedef struct {
    size_t size;
    uint64_t layout;  /**< a digest of the device code that it was compiled with */
    int32_t threads;  /**< of a block */
    int32_t resident; /**< blocks that a multiprocessor holds */
    int64_t blocks;   /**< that the solver has work for; 0 for any number */
    /** Returns NULL, or why it failed. */
    const char *(*launch)(void *data, const penna_kernel_launch *launch);
    void *data;
    const char *error; /**< why it cannot be launched, or NULL */
} penna_kernel;

PENNA_API penna_status penna_halo_launch(penna_plan *plan, int fields, void *const arrays[],
                                         const penna_kernel *kernel, penna_stream stream);
PENNA_API penna_status penna_scatter_launch(penna_plan *plan, int fields, void *const arrays[],
                                            const penna_kernel *kernel, penna_stream stream);

/** Local. Describes the window for device code of that @p layout. */
PENNA_API penna_status penna_window_describe(const penna_window *window, uint64_t layout, void *description,
                                             size_t bytes);

#ifdef __cplusplus
}
#endif

#endif
