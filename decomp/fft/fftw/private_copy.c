#include "decomp/fft/fftw/private_copy.h"

#include "pgas/base/file_limit.h"

#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SENT_AT_ONCE = 1 << 30 };

static penna_status copy_file(const char *path, int copy)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t sent = 1;

    if (file < 0)
        return pgas_errno("opening it");
    while (sent > 0)
        sent = sendfile(copy, file, NULL, SENT_AT_ONCE);

    const penna_status status = sent == 0 ? PENNA_OK : pgas_errno("copying it");
    close(file);
    return status;
}

static bool read_at(int file, size_t offset, void *item, size_t bytes)
{
    return pread(file, item, bytes, (off_t)offset) == (ssize_t)bytes;
}

static bool find_dynamic_segment(int file, ElfW(Phdr) * segment)
{
    ElfW(Ehdr) header;

    if (!read_at(file, 0, &header, sizeof header) || memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
        return false;
    for (size_t i = 0; i < header.e_phnum; i++)
        if (read_at(file, header.e_phoff + i * sizeof *segment, segment, sizeof *segment) &&
            segment->p_type == PT_DYNAMIC)
            return true;
    return false;
}

/** Returns the offset of the DT_SONAME entry, or 0. */
static size_t find_soname(int file)
{
    ElfW(Phdr) segment;
    ElfW(Dyn) entry;

    if (!find_dynamic_segment(file, &segment))
        return 0;
    for (size_t at = segment.p_offset; read_at(file, at, &entry, sizeof entry) && entry.d_tag != DT_NULL;
         at += sizeof entry)
        if (entry.d_tag == DT_SONAME)
            return at;
    return 0;
}

static penna_status make_symbolic(int copy)
{
    const ElfW(Dyn) symbolic = {.d_tag = DT_SYMBOLIC};
    const size_t at = find_soname(copy);

    if (at == 0)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "it is not a shared library with a soname");
    if (pwrite(copy, &symbolic, sizeof symbolic, (off_t)at) != sizeof symbolic)
        return pgas_errno("writing to its copy");
    return PENNA_OK;
}

/** The path has the process's number, since a debugger would open /proc/self as itself. */
static penna_status name_copy(int copy, char path[COPY_PATH_BYTES])
{
    char process[16] = "";

    if (readlink("/proc/self", process, sizeof process - 1) < 0)
        return pgas_errno("reading /proc/self");
    snprintf(path, COPY_PATH_BYTES, "/proc/%s/fd/%d", process, copy);
    return PENNA_OK;
}

penna_status private_copy_make(const char *path, char copy_path[COPY_PATH_BYTES])
{
    struct stat library;

    if (stat(path, &library) == 0 &&
        pgas_check_file_size(library.st_size, "its copy", PENNA_SYSTEM_ERROR) != PENNA_OK)
        return PENNA_SYSTEM_ERROR;

    const int copy = memfd_create("penna-library", MFD_CLOEXEC);
    if (copy < 0)
        return pgas_errno("making a file for its copy");

    penna_status status = copy_file(path, copy);
    if (status == PENNA_OK)
        status = make_symbolic(copy);
    if (status == PENNA_OK)
        status = name_copy(copy, copy_path);
    if (status != PENNA_OK)
        close(copy);
    return status;
}
