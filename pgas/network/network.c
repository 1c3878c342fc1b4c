#include "pgas/network/network.h"

#include "pgas/network/herald.h"

#include <stdlib.h>

/** Keeps the transport's first failure. Outside pgas_network_connect(), that is the end of the group. */
static void note(struct pgas_network *network, int rank, penna_status status)
{
    pgas_error_keep(&network->trouble, status);
    if (status != PENNA_OK && !network->connecting)
        pgas_group_break(network->windows->group, status, rank);
}

bool pgas_network_poll(struct pgas_network *network)
{
    if (pthread_mutex_trylock(&network->lock) != 0)
        return true;
    if (network->peers) {
        int lost_rank = PGAS_UNKNOWN_RANK;
        const penna_status status = network->wire->progress(network->state, &lost_rank);

        note(network, lost_rank, status);
        if (!network->connecting)
            pgas_herald(network);
    }

    const bool busy = network->servant.serve && network->servant.serve(network->servant.owner);
    pthread_mutex_unlock(&network->lock);
    return busy;
}

bool pgas_network_reaches(const struct pgas_network *network, pgas_address address)
{
    const struct pgas_window *window = pgas_window_at(network->windows, address);

    return address >> PGAS_OFFSET_BITS < PGAS_MAX_WINDOWS && window->used && !window->exports &&
           (window->pinned || !network->windows->pins);
}

struct pgas_peer *pgas_network_peer(const struct pgas_network *network, int rank)
{
    struct pgas_peer *peer = network->peers;

    while (peer && peer->rank != rank)
        peer = peer->next;
    return peer;
}

static struct pgas_target target_of(const struct pgas_peer *peer, int lane, pgas_address address)
{
    const int window = (int)(address >> PGAS_OFFSET_BITS);
    const struct pgas_far_segment *segment = &peer->segments[window];

    return (struct pgas_target){segment->base + (address - pgas_window_address(window, 0)),
                                segment->keys[lane]};
}

struct pgas_local pgas_network_local(const struct pgas_network *network, pgas_address address)
{
    const struct pgas_windows *windows = network->windows;

    return (struct pgas_local){pgas_window_resolve(windows, windows->node->slot, address),
                               network->enrolments[address >> PGAS_OFFSET_BITS]->region};
}

void pgas_network_close_bounce(struct pgas_network *network)
{
    if (network->bounce.region)
        network->wire->withdraw(network->state, network->bounce.region);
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

    const penna_status status = bounce->memory ? network->wire->enrol(network->state, bounce->memory,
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
        note(network, peer->rank,
             network->wire->put(peer->lanes[lane], target_of(peer, lane, target), source.memory,
                                source.region, bytes));
}

void pgas_network_get(struct pgas_network *network, struct pgas_peer *peer, int lane, struct pgas_local into,
                      pgas_address source, size_t bytes)
{
    if (bytes > 0)
        note(network, peer->rank,
             network->wire->get(peer->lanes[lane], target_of(peer, lane, source), into.memory, into.region,
                                bytes));
}

void pgas_network_signal(struct pgas_network *network, struct pgas_peer *peer, int lane, pgas_address flag,
                         uint64_t value)
{
    note(network, peer->rank, network->wire->signal(peer->lanes[lane], target_of(peer, lane, flag), value));
}

penna_status pgas_network_atomic(struct pgas_network *network, struct pgas_peer *peer, int lane,
                                 pgas_address word, struct pgas_atomic atomic, struct pgas_local old)
{
    const penna_status status = network->wire->atomic(peer->lanes[lane], target_of(peer, lane, word), atomic,
                                                      (uint64_t *)old.memory, old.region);

    if (status != PENNA_UNSUPPORTED)
        note(network, peer->rank, status);
    return status;
}

void pgas_network_flush(struct pgas_network *network, struct pgas_peer *peer, int lane)
{
    note(network, peer->rank, network->wire->flush(peer->lanes[lane]));
}

static bool all_lanes_are_idle(const struct pgas_network *network, const struct pgas_peer *peer)
{
    for (int lane = 0; lane < PGAS_LANES; lane++)
        if (!pgas_network_is_idle(network, peer, lane))
            return false;
    return true;
}

static penna_status quiet(struct pgas_network *network)
{
    struct pgas_group *group = network->windows->group;

    for (struct pgas_patience patience = {0}; network->servant.serve && pgas_network_poll(network);)
        if (!pgas_pause(group, &patience))
            return pgas_group_fail(group, PGAS_UNKNOWN_RANK);
    for (struct pgas_peer *peer = network->peers; peer; peer = peer->next)
        for (int lane = 0; lane < PGAS_LANES; lane++)
            pgas_network_flush(network, peer, lane);
    for (struct pgas_peer *peer = network->peers; peer; peer = peer->next) {
        struct pgas_patience patience = {0};

        while (!all_lanes_are_idle(network, peer) && network->trouble.status == PENNA_OK)
            if (pgas_group_health(group) != PENNA_OK || !pgas_pause(group, &patience))
                return pgas_group_fail(group, peer->rank);
    }
    return pgas_error_take(&network->trouble);
}

penna_status pgas_network_quiet(struct pgas_network *network)
{
    if (!network->wire)
        return PENNA_OK;
    pthread_mutex_lock(&network->lock);

    const penna_status status = quiet(network);
    pthread_mutex_unlock(&network->lock);
    return status;
}
