#include "pgas/team.h"

#include "pgas/start_up.h"

/** Collective. The heap's first block holds the failure word, at address 0. */
static penna_status open_heap(struct pgas_team *team)
{
    struct pgas_block *first = NULL;
    int64_t largest_node = team->node.local_size;

    team->windows = (struct pgas_windows){
        .group = team->group, .node = &team->node, .transport = team->transport, .device = &team->device};

    const penna_status status =
        pgas_agree_on_largest(team->group, pgas_windows_open(&team->windows), &largest_node, 1);
    team->heap = (struct pgas_heap){.windows = &team->windows, .largest_node = (int)largest_node};
    if (status != PENNA_OK)
        return status;
    return pgas_heap_allocate_zeroed(&team->heap, status, pgas_reserved_bytes(team->group->size), &first);
}

static void make_view(struct pgas_team *team)
{
    team->view = (struct pgas_view){
        .windows = team->windows.kernels_bases,
        .failure = (uint64_t *)team->heap.blocks->memory,
        .local_size = team->node.local_size,
        .local_rank = team->node.local_rank,
        .rank = team->group->rank,
        .ranks = team->group->size,
    };
    team->view.host_failure = team->host_failure ? team->host_failure : team->view.failure;
    *team->view.host_failure = 0;
    team->group->failure = team->view.host_failure;
}

penna_status pgas_team_open(struct pgas_team *team, struct pgas_group *group,
                            const struct pgas_transport *transport, const struct pgas_settings *settings)
{
    *team = (struct pgas_team){
        .group = group,
        .transport = transport,
        .space = transport->space,
        .node = {.comm = MPI_COMM_NULL, .machine = MPI_COMM_NULL, .listener = -1},
    };
    penna_status status = team->space->open(&team->device);
    team->device.heap_on_host = settings->heap_on_host;
    if (status == PENNA_OK && transport->load)
        status = transport->load(&team->device);
    if (status == PENNA_OK && team->space->asynchronous)
        status = team->space->allocate(PGAS_ON_HOST, sizeof(uint64_t), &team->host_failure);
    status = pgas_agree(group, status);
    if (status != PENNA_OK)
        return status;

    status = pgas_team_find_node(team, settings);
    if (status == PENNA_TIMED_OUT)
        team->host_failure = NULL; /* since freeing it would wait for a kernel that hangs */
    if (status == PENNA_OK)
        status = open_heap(team);
    if (status != PENNA_OK)
        return status;
    team->heap.limit = settings->heap_limit;
    make_view(team);
    status = pgas_network_open(&team->network, &team->windows, settings);
    if (status == PENNA_OK && team->network.ops && team->space->asynchronous)
        status = pgas_proxy_start(&team->proxy, &team->network, &team->heap);
    team->view.queue = team->proxy.queue;
    return status;
}

void pgas_team_set_timeout(struct pgas_team *team, double seconds)
{
    team->group->timeout = seconds;
    team->view.timeout_ns = seconds > 0 && seconds < 1e9 ? (uint64_t)(seconds * 1e9) + 1 : 0;
}

void pgas_team_disconnect(struct pgas_team *team)
{
    pgas_proxy_stop(&team->proxy);
    pgas_network_close(&team->network);
}

void pgas_team_close(struct pgas_team *team)
{
    if (!team->group)
        return;
    pgas_team_disconnect(team);
    team->group->own_failure = __atomic_load_n(team->group->failure, __ATOMIC_RELAXED);
    team->group->failure = &team->group->own_failure;
    while (team->heap.blocks)
        pgas_heap_free(&team->heap, team->heap.blocks);
    pgas_windows_close(&team->windows);
    pgas_node_close(&team->node);
    team->space->release(PGAS_ON_HOST, team->host_failure);
    team->space->close(&team->device);
}

penna_status pgas_team_locate(const struct pgas_team *team, const void *array, size_t bytes,
                              pgas_address *address)
{
    const struct pgas_block *block = pgas_heap_find(&team->heap, array);

    *address = 0;
    if (!array)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "is NULL, and needs %zu bytes", bytes);
    if (!block) {
        *address = pgas_registered_address(&team->windows, array, bytes);
        return *address ? PENNA_OK : team->space->check(array, bytes);
    }

    const size_t offset = (size_t)((const char *)array - block->memory);
    const size_t room = offset < block->asked ? block->asked - offset : 0;
    if (bytes > room)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "has %zu bytes, and needs %zu", room, bytes);
    *address = block->address + offset;
    return PENNA_OK;
}

bool pgas_team_pause(struct pgas_team *team, struct pgas_wait_state *wait, int rank)
{
    if (team->space->asynchronous)
        return pgas_pause(team->group, &wait->backoff);
    return pgas_wait_pause(team->group, &team->view, wait, rank);
}

penna_status pgas_team_fail(struct pgas_team *team, int silent_rank)
{
    if (team->space->asynchronous)
        return pgas_group_fail(team->group, silent_rank);
    return pgas_wait_fail(team->group, &team->view, silent_rank);
}
