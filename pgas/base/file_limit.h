/* The limit on a file's size, which counts for a memfd too. Passing it raises SIGXFSZ, which ends the
 * process. */
#ifndef PGAS_BASE_FILE_LIMIT_H
#define PGAS_BASE_FILE_LIMIT_H

#include "pgas/base/status.h"

/** Fails with @p failure, and a message that names the limit, unless a file may have so many @p bytes. */
penna_status pgas_check_file_size(int64_t bytes, const char *what, penna_status failure);

#endif
