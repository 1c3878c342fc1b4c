#include "pgas/network/failure_broadcast.h"

/* The last lane carries no data of an exchange, so these signals do not queue behind it. */
enum { LANE = PGAS_LANES - 1 };

static uint64_t read_control(const struct pgas_network *network, pgas_address offset)
{
    const struct pgas_windows *windows = network->windows;

    return __atomic_load_n(
        (uint64_t *)pgas_window_resolve(windows, windows->node->local_rank, network->control + offset),
        __ATOMIC_ACQUIRE);
}

static void signal_peers(struct pgas_network *network, pgas_address offset, uint64_t value)
{
    for (struct pgas_peer *peer = network->peers; peer; peer = peer->next)
        if (network->ops->has_room(peer->lanes[LANE]))
            pgas_network_signal(network, peer, LANE, network->control + offset, value);
}

void pgas_failure_broadcast(struct pgas_network *network)
{
    struct pgas_group *group = network->windows->group;
    struct pgas_last_broadcast *last = &network->broadcast;
    const uint64_t received = read_control(network, 0);
    const uint64_t heartbeat = read_control(network, pgas_heartbeat_of(group->rank));

    if (received != 0)
        pgas_group_set_failure(group, received);

    const uint64_t failure = __atomic_load_n(group->failure, __ATOMIC_RELAXED);
    if (last->failure == 0 && pgas_failure_names_a_rank(failure)) {
        last->failure = failure;
        signal_peers(network, 0, failure);
    } else if (failure == 0 && heartbeat != last->heartbeat) {
        last->heartbeat = heartbeat;
        signal_peers(network, pgas_heartbeat_of(group->rank), heartbeat);
    }
}
