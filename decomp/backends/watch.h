/* Waiting for a GPU on which another library's kernels may be waiting for a rank that has gone. */
#ifndef DECOMP_BACKENDS_WATCH_H
#define DECOMP_BACKENDS_WATCH_H

#include "decomp/backends/backend.h"

/** Waits for @p stream. An attachment that fails meanwhile fails the group, and a failed group's are aborted
 *  if the stream does not end soon. */
penna_status watch_stream(struct platform *platform, void *stream);

/** Waits for the whole device, after aborting the attachments of a failed group. */
penna_status watch_device(struct platform *platform);

#endif
