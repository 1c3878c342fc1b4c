/* Waits on a GPU where another library's kernels (NCCL's, an attachment) may be waiting for a dead rank. */
#ifndef DECOMP_BACKENDS_WATCHDOG_H
#define DECOMP_BACKENDS_WATCHDOG_H

#include "decomp/backends/backend.h"

/** Waits for @p stream. An attachment that fails meanwhile fails the group, and a failed group's are aborted
 *  if the stream does not end soon. */
penna_status watchdog_wait(struct platform *platform, void *stream);

/** The same for the event @p latest. Then aborts a failed group's attachments, and waits for the device. */
penna_status watchdog_wait_device(struct platform *platform, void *latest);

#endif
