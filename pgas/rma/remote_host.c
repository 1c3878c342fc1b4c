#include "pgas/rma/remote.h"

#include <string.h>

static penna_status await(const struct pgas_rma_path *path, bool (*condition)(const struct pgas_lane *))
{
    const struct pgas_group *group = path->team->group;
    struct pgas_wait_state wait = {0};

    while (!condition(path->peer->lanes[path->lane]))
        if (pgas_group_health(group) != PENNA_OK || !pgas_team_pause(path->team, &wait, path->rank))
            return pgas_team_fail(path->team, path->rank);
    return pgas_group_health(group);
}

static penna_status await_room(const struct pgas_rma_path *path)
{
    return await(path, path->team->network.ops->has_room);
}

static penna_status host_wait_sent(const struct pgas_rma_path *path)
{
    return await(path, path->team->network.ops->is_idle);
}

static penna_status host_quiet(const struct pgas_rma_path *path)
{
    pgas_network_flush(&path->team->network, path->peer, path->lane);
    return host_wait_sent(path);
}

static penna_status post(const struct pgas_rma_path *path, bool puts, struct pgas_local here, size_t offset,
                         size_t bytes)
{
    struct pgas_network *network = &path->team->network;
    const penna_status status = await_room(path);

    if (status != PENNA_OK)
        return status;
    if (puts)
        pgas_network_put(network, path->peer, path->lane, path->address + offset, here, bytes);
    else
        pgas_network_get(network, path->peer, path->lane, here, path->address + offset, bytes);
    return pgas_group_health(path->team->group);
}

/** Of @p target and @p source, only the one on this rank is given. */
static penna_status move(const struct pgas_rma_path *path, char *target, const char *source, size_t bytes)
{
    struct pgas_network *network = &path->team->network;
    const char *memory = source ? source : target;
    const struct pgas_block *block = pgas_heap_find(&path->team->heap, memory);

    if (block)
        return post(path, source,
                    pgas_network_local(network, block->address + (size_t)(memory - block->memory)), 0, bytes);

    penna_status status = pgas_network_open_bounce(network);
    for (size_t done = 0; done < bytes && status == PENNA_OK; done += PGAS_BOUNCE_BYTES) {
        const size_t part = bytes - done < PGAS_BOUNCE_BYTES ? bytes - done : PGAS_BOUNCE_BYTES;

        if (source)
            memcpy(network->bounce.memory, source + done, part);
        status = post(path, source, network->bounce, done, part);
        if (status == PENNA_OK)
            status = host_quiet(path);
        if (status == PENNA_OK && target)
            memcpy(target + done, network->bounce.memory, part);
    }
    return status;
}

static penna_status host_put(const struct pgas_rma_path *path, const void *source, size_t bytes)
{
    return move(path, NULL, source, bytes);
}

static penna_status host_get(const struct pgas_rma_path *path, void *target, size_t bytes)
{
    return move(path, target, NULL, bytes);
}

static penna_status host_signal(const struct pgas_rma_path *path, uint64_t value)
{
    if (await_room(path) == PENNA_OK)
        pgas_network_signal(&path->team->network, path->peer, path->lane, path->address, value);
    return pgas_group_health(path->team->group);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the transport writes there
static penna_status host_fetch_add(const struct pgas_rma_path *path, uint64_t value, uint64_t *old)
{
    struct pgas_network *network = &path->team->network;
    penna_status status = await_room(path);

    (void)old;
    __atomic_thread_fence(__ATOMIC_SEQ_CST); /* it follows this processor's stores to a mapped peer too */
    if (status == PENNA_OK)
        status = pgas_network_fetch_add(network, path->peer, path->lane, path->address, value,
                                        pgas_network_local(network, PGAS_FETCH_RESULT));
    return status == PENNA_OK ? host_wait_sent(path) : status;
}

const struct pgas_remote_ops pgas_remote_host = {host_put,       host_get,       host_signal,
                                                 host_fetch_add, host_wait_sent, host_quiet};
