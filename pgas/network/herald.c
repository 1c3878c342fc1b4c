#include "pgas/network/herald.h"

/* The last lane carries no cells of an exchange, so news does not queue behind those. */
enum { LANE = PGAS_LANES - 1 };

static uint64_t read_notice(const struct pgas_network *network, pgas_address offset)
{
    const struct pgas_windows *windows = network->windows;

    return __atomic_load_n(
        (uint64_t *)pgas_window_resolve(windows, windows->node->slot, network->notices + offset),
        __ATOMIC_ACQUIRE);
}

static void tell_peers(struct pgas_network *network, pgas_address offset, uint64_t news)
{
    for (struct pgas_peer *peer = network->peers; peer; peer = peer->next)
        if (network->wire->has_room(peer->lanes[LANE]))
            pgas_network_signal(network, peer, LANE, network->notices + offset, news);
}

void pgas_herald(struct pgas_network *network)
{
    struct pgas_group *group = network->windows->group;
    struct pgas_herald *told = &network->herald;
    const uint64_t heard = read_notice(network, 0);
    const uint64_t pulse = read_notice(network, pgas_pulse_of(group->rank));

    if (heard != 0)
        pgas_group_hear(group, heard);

    const uint64_t alarm = __atomic_load_n(group->alarm, __ATOMIC_RELAXED);
    if (told->alarm == 0 && pgas_alarm_names_a_rank(alarm)) {
        told->alarm = alarm;
        tell_peers(network, 0, alarm);
    } else if (alarm == 0 && pulse != told->pulse) {
        told->pulse = pulse;
        tell_peers(network, pgas_pulse_of(group->rank), pulse);
    }
}
