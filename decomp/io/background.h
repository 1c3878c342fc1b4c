/* Writing in the background. A rank's thread calls neither MPI nor HDF5, which the solver may be using: it
 * only puts bytes at offsets that the store has set aside, and flushes them. */
#ifndef DECOMP_IO_BACKGROUND_H
#define DECOMP_IO_BACKGROUND_H

#include "pgas/base/status.h"

struct background;

/** Starts a thread for the file at @p path, for which up to @p most_bytes may be waiting. Stop it even after
 * a failure. */
penna_status background_start(const char *path, int64_t most_bytes, struct background **background);

/** Copies @p count @p cells aside, as the @p stored type, to be written at @p offset. It first waits while
 * they would pass the bound, unless nothing else is waiting. Fails if an earlier write has. */
penna_status background_write(struct background *background, int64_t offset, penna_type stored,
                              const void *cells, penna_type type, int64_t count);

/** Returns once all is on the disk, or with the first failure. Takes NULL. */
penna_status background_wait(struct background *background);

/** Drops what is still waiting. Takes NULL. */
void background_stop(struct background *background);

#endif
