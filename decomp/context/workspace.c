#include "decomp/context/workspace.h"

#include "decomp/backends/fallback.h"
#include "decomp/backends/mpi/device_pointers.h"
#include "pgas/memory/room.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum {
    FOR_MPI = WORKSPACE_MESSAGES + BUFFERS_FOR_MPI,
    FOR_NETWORK = WORKSPACE_MESSAGES + BUFFERS_FOR_NETWORK
};

enum { LARGE_MESSAGES = 1 << 20 }; /* bytes; below that, the time is mostly latency */

static bool is_on_heap(int kind)
{
    return kind == WORKSPACE_HEAP || kind == WORKSPACE_MESSAGES + BUFFERS_ON_HEAP || kind == FOR_NETWORK;
}

void footprint_add(struct footprint *total, const struct footprint *part)
{
    total->mailboxes += part->mailboxes;
    for (int kind = 0; kind < WORKSPACE_KINDS; kind++)
        total->bytes[kind] = max64(total->bytes[kind], part->bytes[kind]);
}

int64_t footprint_bytes(const struct footprint *footprint, bool on_heap)
{
    int64_t bytes = on_heap ? footprint->mailboxes : 0;

    for (int kind = 0; kind < WORKSPACE_KINDS; kind++)
        bytes += is_on_heap(kind) == on_heap ? round_up(footprint->bytes[kind], PGAS_ALIGNMENT) : 0;
    return bytes;
}

enum pgas_placement workspace_placement(const struct platform *platform, int kind)
{
    return kind == FOR_MPI && platform->team.space->asynchronous &&
                   mpi_check_device_pointers(&platform->settings) != PENNA_OK
               ? PGAS_ON_HOST
               : PGAS_IN_SPACE;
}

static void release_memory(struct platform *platform, int kind, struct buffer *buffer)
{
    if (is_on_heap(kind))
        pgas_heap_free(&platform->team.heap, buffer->block);
    else if (buffer->by_allocator)
        platform->allocator->release(platform, buffer->memory);
    else if (buffer->memory && !(kind == FOR_MPI && platform->messages_abandoned) &&
             !platform->team.windows.keep_mapped)
        platform->team.space->release(buffer->placement, buffer->memory);
    *buffer = (struct buffer){.retired = buffer->retired};
}

static void release_all(struct platform *platform, int kind, struct buffer *buffer)
{
    release_memory(platform, kind, buffer);
    while (buffer->retired) {
        struct buffer *retired = buffer->retired;

        buffer->retired = retired->retired;
        release_memory(platform, kind, retired);
        free(retired);
    }
}

/** Adds to a failure to allocate what may be its cause. */
static penna_status name_address_limit(penna_status status)
{
    struct rlimit limit;

    if (status != PENNA_NO_MEMORY || getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return status;
    return PGAS_FAIL(status, "%s; ulimit -v is %llu KiB: lift it, or use more ranks", pgas_message(),
                     (unsigned long long)limit.rlim_cur >> 10);
}

/* Linux promises memory that it does not have, so all of a node's ranks look first, and then touch their
 * pages, so that the next look counts them. */
penna_status allocate_ordinary(struct platform *platform, enum pgas_placement where, size_t bytes,
                               void **memory)
{
    const struct pgas_team *team = &platform->team;
    const bool on_host = where == PGAS_ON_HOST || team->space == &pgas_space_host;
    penna_status status =
        pgas_agree(&platform->group, on_host ? pgas_host_has_room(bytes, &team->node.sharers) : PENNA_OK);

    if (status == PENNA_OK)
        status = name_address_limit(team->space->allocate(where, bytes, memory));
    if (status == PENNA_OK && on_host)
        memset(*memory, 0, bytes);
    return pgas_agree(&platform->group, status);
}

/** Collective. MPI's buffers go to the host if the GPU has no room for them. */
static penna_status place_ordinary(struct platform *platform, int kind, size_t bytes, struct buffer *buffer,
                                   void **memory)
{
    const struct pgas_space *space = platform->team.space;

    buffer->placement = workspace_placement(platform, kind);
    const penna_status status = allocate_ordinary(platform, buffer->placement, bytes, memory);
    int64_t tried_gpu = buffer->placement == PGAS_IN_SPACE;

    if (status != PENNA_NO_MEMORY || kind != FOR_MPI || !space->asynchronous ||
        pgas_agree_on_largest(&platform->group, PENNA_OK, &tried_gpu, 1) != PENNA_OK || !tried_gpu)
        return status;
    space->release(buffer->placement, *memory);
    *memory = NULL;
    buffer->placement = PGAS_ON_HOST;
    return allocate_ordinary(platform, PGAS_ON_HOST, bytes, memory);
}

/** Collective. */
static penna_status allocate(struct platform *platform, int kind, int64_t bytes, struct buffer *buffer)
{
    penna_status status = PENNA_OK;
    void *memory = NULL;

    if (kind == WORKSPACE_MESSAGES + BUFFERS_IN_SPACE && platform->allocator)
        status = platform->allocator->allocate(platform, (size_t)bytes, &memory);
    buffer->by_allocator = memory != NULL;
    if (is_on_heap(kind)) {
        status = (kind == FOR_NETWORK ? pgas_heap_allocate_for_network : pgas_heap_allocate)(
            &platform->team.heap, status, (size_t)bytes, &buffer->block);
        memory = status == PENNA_OK ? buffer->block->memory : NULL;
    } else if (status == PENNA_OK && !memory) {
        status = place_ordinary(platform, kind, (size_t)bytes, buffer, &memory);
    }
    buffer->memory = memory;
    buffer->bytes = bytes;
    if (status != PENNA_OK)
        release_memory(platform, kind, buffer);
    return status;
}

/** Collective. The old memory goes first, so that the peak is no more than the new size. */
static penna_status resize(struct platform *platform, int kind, int64_t bytes, struct buffer *buffer)
{
    if (buffer->captured) {
        struct buffer *retired = pgas_calloc(1, sizeof *retired);
        struct buffer larger = {.retired = retired};
        penna_status status = pgas_agree(&platform->group, retired ? PENNA_OK : PENNA_NO_MEMORY);

        if (status == PENNA_OK)
            status = allocate(platform, kind, bytes, &larger);
        if (status != PENNA_OK) {
            free(retired);
            return status;
        }
        *retired = *buffer;
        *buffer = larger;
        return PENNA_OK;
    }
    release_memory(platform, kind, buffer);
    if (!buffer->retired || buffer->retired->bytes < bytes)
        return allocate(platform, kind, bytes, buffer);

    struct buffer *kept = buffer->retired; /* for a graph, and large enough again */
    *buffer = *kept;
    free(kept);
    return PENNA_OK;
}

penna_status workspaces_fit(struct workspaces *workspaces)
{
    struct platform *platform = workspaces->queue->platform;
    int64_t captured = workspaces->queue->ever_captured;
    penna_status status = pgas_agree_on_largest(&platform->group, PENNA_OK, &captured, 1);

    workspaces->queue->ever_captured = false;
    for (int kind = 0; kind < WORKSPACE_KINDS; kind++)
        workspaces->buffers[kind].captured |= captured && workspaces->buffers[kind].memory;
    for (int kind = 0; kind < WORKSPACE_KINDS && status == PENNA_OK; kind++) {
        struct buffer *buffer = &workspaces->buffers[kind];
        int64_t bytes = 0;

        for (const struct claim *claim = workspaces->claims; claim; claim = claim->next)
            bytes = max64(bytes, claim->needs.bytes[kind]);
        if (bytes == 0)
            release_all(platform, kind, buffer);
        else if (bytes > buffer->bytes || (bytes < buffer->bytes && !buffer->captured))
            status = resize(platform, kind, bytes, buffer);
    }
    return status;
}

penna_status workspaces_have_room(const struct workspaces *workspaces, int64_t bytes)
{
    const struct pgas_team *team = &workspaces->queue->platform->team;
    const int64_t held =
        workspaces->buffers[WORKSPACE_HEAP].bytes + workspaces->buffers[WORKSPACE_ORDINARY].bytes;

    if (team->space != &pgas_space_host || bytes <= held)
        return PENNA_OK;
    return pgas_host_has_room((size_t)(bytes - held), &team->node.sharers);
}

/** Local. Checks all that a claim adds at once, so that a refusal names the whole need and touches nothing.
 */
static penna_status check_room(const struct workspaces *workspaces, const struct claim *claim)
{
    const struct pgas_team *team = &workspaces->queue->platform->team;
    struct footprint growth = {0};

    for (int kind = 0; kind < WORKSPACE_KINDS; kind++) {
        const struct buffer *buffer = &workspaces->buffers[kind];
        const int64_t bytes = round_up(claim->needs.bytes[kind], PGAS_ALIGNMENT);
        const int64_t held = round_up(buffer->bytes, PGAS_ALIGNMENT);

        if (bytes > held && !buffer->retired)
            growth.bytes[kind] = buffer->captured ? bytes : bytes - held;
    }

    const int64_t on_heap = footprint_bytes(&growth, true);
    const int64_t in_all = on_heap + footprint_bytes(&growth, false);
    const penna_status status = pgas_heap_check_limit(&team->heap, on_heap);
    return status == PENNA_OK && in_all > 0 && team->space == &pgas_space_host
               ? pgas_host_has_room((size_t)in_all, &team->node.sharers)
               : status;
}

penna_status workspaces_claim(struct workspaces *workspaces, struct claim *claim)
{
    struct pgas_error error = {0};
    const penna_status status =
        pgas_agree(&workspaces->queue->platform->group, check_room(workspaces, claim));

    if (status != PENNA_OK)
        return status;
    claim->next = workspaces->claims;
    workspaces->claims = claim;
    pgas_error_keep(&error, workspaces_fit(workspaces));
    if (error.status != PENNA_OK) {
        workspaces_drop(workspaces, claim);
        workspaces_fit(workspaces); /* takes back what it had; plans check that it did */
    }
    return pgas_error_take(&error);
}

void workspaces_drop(struct workspaces *workspaces, struct claim *claim)
{
    struct claim **link = &workspaces->claims;

    while (*link && *link != claim)
        link = &(*link)->next;
    if (*link)
        *link = claim->next;
}

void workspaces_warn_of_host_memory(struct workspaces *workspaces, const struct claim *claim)
{
    struct platform *platform = workspaces->queue->platform;
    const int64_t *bytes = claim->needs.bytes;
    const char *cause = NULL;

    if (bytes[FOR_MPI] >= LARGE_MESSAGES && workspaces->buffers[FOR_MPI].placement == PGAS_ON_HOST)
        cause = mpi_check_device_pointers(&platform->settings) == PENNA_OK
                    ? "the GPU has no room for MPI's buffers: free some of its memory, or use more GPUs"
                    : pgas_message();
    else if (bytes[FOR_NETWORK] >= LARGE_MESSAGES && platform->team.windows.must_pin)
        cause = "pgas has no GPUDirect between nodes, and `penna-bench info` says why: enable it, or use "
                "PENNA_BACKEND=nccl";
    if (cause && fallback_should_warn(platform, WARNED_OF_HOST_MEMORY))
        pgas_warn("a large exchange between GPUs goes through host memory, which is many times slower: %s",
                  cause);
}

struct footprint workspaces_footprint(const struct workspaces *workspaces)
{
    struct footprint held = {0};

    for (int kind = 0; kind < WORKSPACE_KINDS; kind++)
        held.bytes[kind] = workspaces->buffers[kind].bytes;
    held.mailboxes = workspaces->queue->platform->team.heap.used - footprint_bytes(&held, true);
    return held;
}

void workspaces_release(struct workspaces *workspaces)
{
    for (int kind = 0; kind < WORKSPACE_KINDS && workspaces->queue; kind++)
        release_all(workspaces->queue->platform, kind, &workspaces->buffers[kind]);
}
