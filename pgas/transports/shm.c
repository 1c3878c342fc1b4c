/* Host memory shared within a node. A memfd has no name, so nothing outlives the processes. */
#include "pgas/base/file_limit.h"
#include "pgas/memory/huge_pages.h"
#include "pgas/memory/room.h"
#include "pgas/transports/host_wait.h"
#include "pgas/transports/transport.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#ifndef MADV_POPULATE_WRITE /* of Linux 5.14, which the C library's headers may be older than */
#define MADV_POPULATE_WRITE 23
#endif

enum { RESERVE_STEP_BYTES = 16 << 20 };

_Static_assert(PGAS_MOST_ALIGNMENT % PGAS_HUGE_PAGE_BYTES == 0, "a segment is mapped at a huge page");

static size_t shm_granularity(const struct pgas_device *device)
{
    (void)device;
    return PGAS_HUGE_PAGE_BYTES;
}

/** Takes the pages now, so that running out is an error here and not a signal later. A signal undoes
 *  the call that it interrupts, so small steps let a process under a profiler's timer finish. */
static penna_status reserve(int descriptor, size_t bytes)
{
    for (size_t done = 0; done < bytes;) {
        const size_t step = bytes - done < RESERVE_STEP_BYTES ? bytes - done : RESERVE_STEP_BYTES;

        if (fallocate(descriptor, 0, (off_t)done, (off_t)step) == 0)
            done += step;
        else if (errno == EOPNOTSUPP)
            break;
        else if (errno != EINTR)
            return pgas_errno("reserving shared memory");
    }
    return PENNA_OK;
}

/** Every rank maps the segments of its whole node, so these limits are met long before memory runs out. */
static penna_status mapping_failure(size_t bytes)
{
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};

    if (errno != ENOMEM)
        return pgas_errno("mapping shared memory");
    getrlimit(RLIMIT_AS, &limit);
    if (limit.rlim_cur == RLIM_INFINITY)
        return PGAS_FAIL(PENNA_NO_MEMORY,
                         "%zu bytes of shared memory cannot be mapped: raise vm.max_map_count", bytes);
    return PGAS_FAIL(
        PENNA_NO_MEMORY,
        "mapping %zu bytes for each rank of the node passes ulimit -v, which is %llu KiB: lift it, "
        "or map fewer ranks by PENNA_NODE_SIZE",
        bytes, (unsigned long long)limit.rlim_cur >> 10);
}

/** mmap() aligns only to a page, so this reserves more than it needs, and gives back both ends. */
static penna_status shm_map(const struct pgas_device *device, int descriptor, size_t bytes, char **base)
{
    char *range = mmap(NULL, bytes + PGAS_MOST_ALIGNMENT, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    const size_t lead = -(uintptr_t)range % PGAS_MOST_ALIGNMENT;

    (void)device;
    if (range == MAP_FAILED)
        return mapping_failure(bytes);
    if (mmap(range + lead, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, descriptor, 0) ==
        MAP_FAILED) {
        const penna_status status = mapping_failure(bytes);

        munmap(range, bytes + PGAS_MOST_ALIGNMENT);
        return status;
    }
    if (lead > 0)
        munmap(range, lead);
    munmap(range + lead + bytes, PGAS_MOST_ALIGNMENT - lead);
    *base = range + lead;
    pgas_ask_for_huge_pages(*base, bytes);
    return PENNA_OK;
}

static void shm_unmap(char *base, size_t bytes)
{
    munmap(base, bytes);
}

/** fallocate() does not see a mapping's advice, and would fill the segment with small pages. So a fault on an
 *  advised mapping first takes the start of each huge page, and with it all, if Linux grants one. Unlike a
 *  store, this raises no signal if memory has run out, which is left for reserve() to report. */
static penna_status take_huge_pages(const struct pgas_device *device, int descriptor, size_t bytes)
{
    char *base = NULL;
    const penna_status status = shm_map(device, descriptor, bytes, &base);

    if (status != PENNA_OK)
        return status;
    for (size_t done = 0; done < bytes; done += PGAS_HUGE_PAGE_BYTES)
        madvise(base + done, 1, MADV_POPULATE_WRITE);
    shm_unmap(base, bytes);
    return PENNA_OK;
}

static penna_status shm_create(const struct pgas_device *device, size_t bytes, int *descriptor)
{
    *descriptor = -1;
    if (pgas_check_file_size((int64_t)bytes, "a segment of the heap, which is a memfd,", PENNA_NO_MEMORY) !=
        PENNA_OK)
        return PENNA_NO_MEMORY;
    *descriptor = memfd_create("penna-heap", MFD_CLOEXEC);
    if (*descriptor < 0)
        return pgas_errno("memfd_create");
    if (ftruncate(*descriptor, (off_t)bytes) != 0)
        return pgas_errno("sizing shared memory");

    const penna_status status = take_huge_pages(device, *descriptor, bytes);
    return status == PENNA_OK ? reserve(*descriptor, bytes) : status;
}

static penna_status shm_signal(const struct pgas_view *view, int local_rank, pgas_address flag,
                               uint64_t value, void *stream)
{
    (void)stream;
    __atomic_store_n((uint64_t *)pgas_resolve(view, local_rank, flag), value, __ATOMIC_RELEASE);
    return PENNA_OK;
}

static penna_status shm_copy(const struct pgas_view *view, void *target, const void *source, size_t bytes,
                             void *stream)
{
    (void)view;
    (void)stream;
    memcpy(target, source, bytes);
    return PENNA_OK;
}

// NOLINTNEXTLINE(readability-non-const-parameter): it does not see the built-ins write
static penna_status shm_fetch_add(const struct pgas_view *view, uint64_t *word, uint64_t value, uint64_t *old,
                                  void *stream)
{
    (void)view;
    (void)stream;
    *old = __atomic_fetch_add(word, value, __ATOMIC_ACQ_REL);
    return PENNA_OK;
}

static penna_status shm_wait(struct pgas_group *group, const struct pgas_view *view, pgas_address flag,
                             uint64_t value, int rank, void *stream)
{
    struct pgas_wait_state wait = {0};

    (void)stream;
    while (__atomic_load_n((uint64_t *)pgas_resolve(view, view->local_rank, flag), __ATOMIC_ACQUIRE) < value)
        if (pgas_group_health(group) != PENNA_OK || !pgas_wait_pause(group, view, &wait, rank))
            return pgas_wait_fail(group, view, rank);
    return PENNA_OK;
}

const struct pgas_transport pgas_transport_shm = {
    .name = "shm",
    .space = &pgas_space_host,
    .granularity = shm_granularity,
    .has_room = pgas_host_has_room,
    .create = shm_create,
    .map = shm_map,
    .unmap = shm_unmap,
    .signal = shm_signal,
    .wait = shm_wait,
    .copy = shm_copy,
    .fetch_add = shm_fetch_add,
};
