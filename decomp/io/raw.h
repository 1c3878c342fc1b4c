/* Whole reads and writes at an offset. The message of a failure is the reason alone. */
#ifndef DECOMP_IO_RAW_H
#define DECOMP_IO_RAW_H

#include "pgas/base/status.h"

/** The failure of a system call, from errno. */
penna_status raw_failure(void);

penna_status raw_transfer(int descriptor, bool writes, void *data, int64_t bytes, int64_t offset);

#endif
