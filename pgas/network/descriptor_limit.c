#include "pgas/network/descriptor_limit.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/resource.h>

/* For the heap's segments, and for MPI. */
enum { SPARE = 8 };

static int64_t limit_on_descriptors(void)
{
    struct rlimit limit;

    return getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < INT32_MAX ? (int64_t)limit.rlim_cur
                                                                               : INT32_MAX;
}

/* The limit is on a new descriptor's number, so those above it take no room. */
int64_t pgas_free_descriptors(void)
{
    const int64_t limit = limit_on_descriptors();
    DIR *folder = opendir("/proc/self/fd");
    int64_t left = limit + 1; /* the folder's own is listed too */

    if (!folder)
        return errno == EMFILE ? 0 : INT64_MAX;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder))
        left -= entry->d_name[0] != '.' && strtol(entry->d_name, NULL, 10) < limit;
    closedir(folder);
    return left;
}

penna_status pgas_check_descriptors(const char *user, int64_t count)
{
    const int64_t lacking = count > 0 ? count + SPARE - pgas_free_descriptors() : 0;
    const int64_t limit = limit_on_descriptors();

    if (lacking <= 0)
        return PENNA_OK;
    return PGAS_FAIL(PENNA_UNSUPPORTED,
                     "%s may need %lld more file descriptors: raise ulimit -n from %lld to at least %lld",
                     user, (long long)count, (long long)limit, (long long)(limit + lacking));
}
