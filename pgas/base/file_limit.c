#include "pgas/base/file_limit.h"

#include <sys/resource.h>

penna_status pgas_check_file_size(int64_t bytes, const char *what, penna_status failure)
{
    struct rlimit limit;

    if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || (rlim_t)bytes <= limit.rlim_cur)
        return PENNA_OK;
    return PGAS_FAIL(failure,
                     "File too large: %s needs %lld bytes, and ulimit -f allows %llu; raise that limit", what,
                     (long long)bytes, (unsigned long long)limit.rlim_cur);
}
