/* Preloaded into penna-bench, it plants the fault that TEST_FAULT names on rank 1:
 *
 *   lost-stores   its mappings of its peers' heaps are private, so its stores to them vanish
 *   lost-data     the same in every other 64 KiB after a segment's first MiB, where no flag lies
 *   ucx-*         it loads FAULTY_UCX in place of UCX: see faulty_ucx.c */
#include <dlfcn.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { STRIPE_BYTES = 64 << 10, INTACT_BYTES = 1 << 20, MOST_SEGMENTS = 1024 };

static ino_t own_segments[MOST_SEGMENTS];
static int own_count;

static bool is_planted(const char *fault)
{
    const char *named = getenv("TEST_FAULT");
    int running = 0;
    int rank = 0;

    if (!named || strncmp(named, fault, strlen(fault)) != 0)
        return false;
    MPI_Initialized(&running);
    if (running)
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank == 1;
}

static ino_t inode_of(int descriptor)
{
    struct stat status = {0};

    fstat(descriptor, &status);
    return status.st_ino;
}

int memfd_create(const char *name, unsigned flags)
{
    const int descriptor = (int)syscall(SYS_memfd_create, name, flags);

    own_segments[own_count++ % MOST_SEGMENTS] = inode_of(descriptor);
    return descriptor;
}

static bool is_peers_segment(int descriptor)
{
    char path[64];
    char target[64] = "";

    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    if (readlink(path, target, sizeof target - 1) < 0 || !strstr(target, "memfd:penna"))
        return false;
    for (int i = 0; i < MOST_SEGMENTS; i++)
        if (own_segments[i] == inode_of(descriptor))
            return false;
    return true;
}

static char *map(void *address, size_t bytes, int protection, int flags, int descriptor, off_t offset)
{
    return (char *)syscall(SYS_mmap, address, bytes, protection, flags, descriptor, offset);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
void *mmap(void *address, size_t bytes, int protection, int flags, int descriptor, off_t offset)
{
    char *base = map(address, bytes, protection, flags, descriptor, offset);

    if (base == MAP_FAILED || descriptor < 0 || !is_peers_segment(descriptor))
        return base;
    if (is_planted("lost-stores"))
        map(base, bytes, protection, MAP_PRIVATE | MAP_FIXED, descriptor, offset);
    for (size_t at = INTACT_BYTES; at < bytes && is_planted("lost-data"); at += 2 * STRIPE_BYTES)
        map(base + at, STRIPE_BYTES, protection, MAP_PRIVATE | MAP_FIXED, descriptor, offset + (off_t)at);
    return base;
}

void *dlopen(const char *file, int mode)
{
    void *(*next)(const char *, int) = NULL;

    *(void **)&next = dlsym(RTLD_NEXT, "dlopen");
    return next(file && strcmp(file, "libucp.so.0") == 0 && is_planted("ucx-") ? getenv("FAULTY_UCX") : file,
                mode);
}
