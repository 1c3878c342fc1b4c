#include "pgas/base/replacement.h"

#include "pgas/base/arithmetic.h"
#include "pgas/base/file_limit.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

static penna_status failure(int error)
{
    return PGAS_FAIL(PENNA_SYSTEM_ERROR, "%s", strerror(error));
}

/** Not mkstemp(), whose files ignore the umask. */
static int create_temporary(struct pgas_replacement *replacement)
{
    char name[PATH_MAX];
    struct timespec now;
    int descriptor = -1;

    do {
        clock_gettime(CLOCK_REALTIME, &now);
        errno = ENAMETOOLONG;
        if (snprintf(name, sizeof name, "%s.%x%08lx.part", replacement->target, (unsigned)getpid(),
                     (unsigned long)now.tv_nsec) < PATH_MAX)
            descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (descriptor < 0 && errno == EEXIST);
    if (descriptor >= 0)
        memcpy(replacement->temporary, name, strlen(name) + 1);
    return descriptor;
}

/** Follows links, to a file that may not be there yet. Absolute, in case the program changes its folder. */
static bool find_target(const char *path, char target[PATH_MAX])
{
    enum { MOST_LINKS = 40 };
    char next[PATH_MAX];

    if (*path != '/' && !getcwd(target, PATH_MAX))
        return false;
    size_t folder = *path == '/' ? 0 : strlen(target);
    for (int links = 0; links < MOST_LINKS; links++) {
        folder = *path == '/' ? 0 : folder;
        errno = ENAMETOOLONG;
        if (snprintf(target + folder, PATH_MAX - folder, "%s%s", *path == '/' ? "" : "/", path) >=
            (int)(PATH_MAX - folder))
            return false;

        const ssize_t length = readlink(target, next, sizeof next - 1);
        if (length < 0)
            return true;
        next[length] = '\0';
        path = next;
        folder = (size_t)(strrchr(target, '/') - target);
    }
    errno = ELOOP;
    return false;
}

penna_status pgas_replacement_begin(struct pgas_replacement *replacement, const char *path)
{
    struct stat old;
    const bool exists = stat(path, &old) == 0;

    if (exists && !S_ISREG(old.st_mode))
        return PGAS_FAIL(PENNA_SYSTEM_ERROR, "it is not a regular file");
    if (exists && (!(old.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) || access(path, W_OK) != 0))
        return failure(EACCES);

    const int descriptor = find_target(path, replacement->target) ? create_temporary(replacement) : -1;
    if (descriptor < 0)
        return failure(errno);
    if (exists)
        fchmod(descriptor, (old.st_mode & 0777) | S_IRUSR | S_IWUSR);
    replacement->file = fdopen(descriptor, "w");
    if (replacement->file)
        return PENNA_OK;
    close(descriptor);
    return failure(ENOMEM);
}

/** A reservation that fails may first take all that is free, and keep it. Some file systems give no sizes. */
static bool is_beyond_the_disk(int descriptor, int64_t bytes)
{
    struct statvfs disk;

    return fstatvfs(descriptor, &disk) == 0 && disk.f_blocks > 0 &&
           (double)bytes > (double)disk.f_bfree * (double)disk.f_frsize;
}

penna_status pgas_replacement_check_room(const struct pgas_replacement *replacement, int64_t bytes)
{
    const int descriptor = fileno(replacement->file);
    struct stat written = {0};

    if (pgas_check_file_size(bytes, "it", PENNA_SYSTEM_ERROR) != PENNA_OK)
        return PENNA_SYSTEM_ERROR;
    fstat(descriptor, &written);

    const int64_t held = max64(replacement->reserved, 512 * written.st_blocks);
    return is_beyond_the_disk(descriptor, bytes - held) ? failure(ENOSPC) : PENNA_OK;
}

penna_status pgas_replacement_reserve(struct pgas_replacement *replacement, int64_t bytes)
{
    if (bytes <= replacement->reserved)
        return PENNA_OK;
    if (pgas_replacement_check_room(replacement, bytes) != PENNA_OK)
        return PENNA_SYSTEM_ERROR;
    if (fallocate(fileno(replacement->file), FALLOC_FL_KEEP_SIZE, replacement->reserved,
                  bytes - replacement->reserved) != 0 &&
        (errno == ENOSPC || errno == EDQUOT || errno == EFBIG))
        return failure(errno);
    replacement->reserved = bytes;
    return PENNA_OK;
}

penna_status pgas_replacement_flush(struct pgas_replacement *replacement)
{
    const int descriptor = fileno(replacement->file);
    struct stat written;

    if (fflush(replacement->file) != 0 || ferror(replacement->file) || fsync(descriptor) != 0)
        return failure(errno);
    /* Gives back what was reserved beyond the end. */
    if (replacement->reserved > 0 &&
        (fstat(descriptor, &written) != 0 || ftruncate(descriptor, written.st_size) != 0))
        return failure(errno);
    return PENNA_OK;
}

penna_status pgas_replacement_commit(struct pgas_replacement *replacement)
{
    if (rename(replacement->temporary, replacement->target) != 0)
        return failure(errno);

    const int folder = open(dirname(replacement->temporary), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    *replacement->temporary = '\0';
    if (folder >= 0) {
        fsync(folder); /* if this fails, a crash may bring back the old file, whole */
        close(folder);
    }
    return PENNA_OK;
}

void pgas_replacement_end(struct pgas_replacement *replacement)
{
    if (*replacement->temporary)
        unlink(replacement->temporary);
    if (replacement->file)
        fclose(replacement->file);
    *replacement = (struct pgas_replacement){0};
}
