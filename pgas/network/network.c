#include "pgas/network/network.h"

#include "pgas/network/failure_broadcast.h"

#include <stdlib.h>

/** Keeps the transport's first error. Outside pgas_network_connect(), that fails the group for good. */
static void check(struct pgas_network *network, int rank, penna_status status)
{
    pgas_error_keep(&network->first_error, status);
    if (status != PENNA_OK && !network->connecting)
        pgas_group_fail_with(network->windows->group, status, rank);
}

bool pgas_network_poll(struct pgas_network *network)
{
    if (pthread_mutex_trylock(&network->lock) != 0)
        return true;
    if (network->peers) {
        int lost_rank = PGAS_UNKNOWN_RANK;
        const penna_status status = network->ops->progress(network->state, &lost_rank);

        check(network, lost_rank, status);
        if (!network->connecting)
            pgas_failure_broadcast(network);
    }

    const bool busy = network->hook.progress && network->hook.progress(network->hook.owner);
    pthread_mutex_unlock(&network->lock);
    return busy;
}

bool pgas_network_reaches(const struct pgas_network *network, pgas_address address)
{
    const struct pgas_window *window = pgas_window_at(network->windows, address);

    return address >> PGAS_OFFSET_BITS < PGAS_MAX_WINDOWS && window->used && !window->exports &&
           (window->pinned || !network->windows->must_pin);
}

struct pgas_peer *pgas_network_peer(const struct pgas_network *network, int rank)
{
    return network->peer_of_rank && rank >= 0 && rank < network->windows->group->size
               ? network->peer_of_rank[rank]
               : NULL;
}

static struct pgas_target target_of(const struct pgas_peer *peer, int lane, pgas_address address)
{
    const int window = (int)(address >> PGAS_OFFSET_BITS);
    const struct pgas_peer_segment *segment = &peer->segments[window];

    return (struct pgas_target){segment->base + (address - pgas_window_address(window, 0)),
                                segment->keys[lane]};
}

struct pgas_local pgas_network_local(const struct pgas_network *network, pgas_address address)
{
    const struct pgas_windows *windows = network->windows;

    return (struct pgas_local){pgas_window_resolve(windows, windows->node->local_rank, address),
                               network->registrations[address >> PGAS_OFFSET_BITS]->region};
}

void pgas_network_close_bounce(struct pgas_network *network)
{
    if (network->bounce.region)
        network->ops->dereg(network->state, network->bounce.region);
    free(network->bounce.memory);
    network->bounce = (struct pgas_local){0};
}

penna_status pgas_network_open_bounce(struct pgas_network *network)
{
    struct pgas_local *bounce = &network->bounce;
    char key[PGAS_KEY_BYTES];

    if (bounce->memory)
        return PENNA_OK;
    bounce->memory = pgas_calloc(1, PGAS_BOUNCE_BYTES);

    const penna_status status = bounce->memory ? network->ops->reg(network->state, bounce->memory,
                                                                   PGAS_BOUNCE_BYTES, &bounce->region, key)
                                               : PENNA_NO_MEMORY;
    if (status != PENNA_OK)
        pgas_network_close_bounce(network);
    return status;
}

void pgas_network_put(struct pgas_network *network, struct pgas_peer *peer, int lane, pgas_address target,
                      struct pgas_local source, size_t bytes)
{
    if (bytes > 0)
        check(network, peer->rank,
              network->ops->put(peer->lanes[lane], target_of(peer, lane, target), source.memory,
                                source.region, bytes));
}

void pgas_network_get(struct pgas_network *network, struct pgas_peer *peer, int lane, struct pgas_local into,
                      pgas_address source, size_t bytes)
{
    if (bytes > 0)
        check(network, peer->rank,
              network->ops->get(peer->lanes[lane], target_of(peer, lane, source), into.memory, into.region,
                                bytes));
}

void pgas_network_signal(struct pgas_network *network, struct pgas_peer *peer, int lane, pgas_address flag,
                         uint64_t value)
{
    check(network, peer->rank, network->ops->signal(peer->lanes[lane], target_of(peer, lane, flag), value));
}

penna_status pgas_network_fetch_add(struct pgas_network *network, struct pgas_peer *peer, int lane,
                                    pgas_address word, uint64_t value, struct pgas_local old)
{
    const penna_status status = network->ops->fetch_add(peer->lanes[lane], target_of(peer, lane, word), value,
                                                        (uint64_t *)old.memory, old.region);

    if (status != PENNA_UNSUPPORTED)
        check(network, peer->rank, status);
    return status;
}

void pgas_network_flush(struct pgas_network *network, struct pgas_peer *peer, int lane)
{
    check(network, peer->rank, network->ops->flush(peer->lanes[lane]));
}

bool pgas_peer_is_idle(const struct pgas_network *network, const struct pgas_peer *peer)
{
    for (int lane = 0; lane < PGAS_LANES; lane++)
        if (!pgas_network_is_idle(network, peer, lane))
            return false;
    return true;
}

static penna_status quiet(struct pgas_network *network)
{
    struct pgas_group *group = network->windows->group;

    for (struct pgas_backoff backoff = {0}; network->hook.progress && pgas_network_poll(network);)
        if (!pgas_pause(group, &backoff))
            return pgas_group_fail(group, PGAS_UNKNOWN_RANK);
    for (struct pgas_peer *peer = network->peers; peer; peer = peer->next)
        for (int lane = 0; lane < PGAS_LANES; lane++)
            pgas_network_flush(network, peer, lane);
    for (struct pgas_peer *peer = network->peers; peer; peer = peer->next) {
        struct pgas_backoff backoff = {0};

        while (!pgas_peer_is_idle(network, peer) && network->first_error.status == PENNA_OK)
            if (pgas_group_health(group) != PENNA_OK || !pgas_pause(group, &backoff))
                return pgas_group_fail(group, peer->rank);
    }
    return pgas_error_take(&network->first_error);
}

penna_status pgas_network_quiet(struct pgas_network *network)
{
    if (!network->ops)
        return PENNA_OK;
    pthread_mutex_lock(&network->lock);

    const penna_status status = quiet(network);
    pthread_mutex_unlock(&network->lock);
    return status;
}
