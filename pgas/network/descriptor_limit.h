/* Room for a transport's sockets. UCX aborts the process where it runs out of file descriptors. */
#ifndef PGAS_NETWORK_DESCRIPTOR_LIMIT_H
#define PGAS_NETWORK_DESCRIPTOR_LIMIT_H

#include "pgas/base/status.h"

/** The file descriptors that this process may still open, or INT64_MAX if that is not known. */
int64_t pgas_free_descriptors(void);

/** PENNA_UNSUPPORTED, with the limit that would do, unless @p user can open so many and leave a few. */
penna_status pgas_check_descriptors(const char *user, int64_t count);

#endif
