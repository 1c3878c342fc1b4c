/* Waiting for a GPU on which another library's kernels may be waiting for a rank that has gone. */
#ifndef DECOMP_BACKENDS_WATCH_H
#define DECOMP_BACKENDS_WATCH_H

#include "decomp/backends/backend.h"

/** Waits for @p stream. An attachment that fails meanwhile fails the group, and a failed group's are aborted
 *  if the stream does not end soon. */
penna_status watch_stream(struct platform *platform, void *stream);

/** The same for the event @p latest. Then aborts the attachments of a failed group, and waits for the whole
 *  device. */
penna_status watch_device(struct platform *platform, void *latest);

#endif
