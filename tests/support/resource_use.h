/* This process's use of system resources. */
#pragma once

#include "tests/support/internal.h"

#include <cstdint>

/** But for those of FFTW's private copies, which stay from its first use to the end of the process. */
int64_t open_descriptors();
/** The same, for two counts that are to be equal while @p context lives. Its proxy thread accepts and closes
 *  a peer's sockets at any time, so with a network each peer counts as one, and no socket does. */
int64_t open_descriptors(const penna_context *context);
int64_t heap_mappings();
int64_t resident_bytes();
