#include "pgas/network/peers.h"

#include "pgas/base/agree.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/** Collective. Sends each peer, or each fresh one, its part of a buffer, and receives as much after them all.
 *  @p fill writes a part, and @p use reads one. Both are given @p number, a lane's or a window's. */
static penna_status swap(struct pgas_network *network, bool fresh_only, size_t bytes, int number,
                         penna_status (*fill)(struct pgas_network *, struct pgas_peer *, int, void *),
                         penna_status (*use)(struct pgas_network *, struct pgas_peer *, int, const void *))
{
    struct pgas_group *group = network->windows->group;
    size_t count = 0;

    for (const struct pgas_peer *peer = network->peers; peer; peer = peer->next)
        count += peer->fresh || !fresh_only;

    int *ranks = pgas_calloc(count, sizeof *ranks);
    char *parts = ranks ? pgas_calloc(2 * count, bytes) : NULL;
    penna_status status = parts ? PENNA_OK : PENNA_NO_MEMORY;
    struct pgas_peer *peer = network->peers; /* the fresh ones come first */
    for (size_t i = 0; peer && i < count && status == PENNA_OK; i++, peer = peer->next) {
        ranks[i] = peer->rank;
        status = fill(network, peer, number, parts + i * bytes);
    }
    status = pgas_swap(group, status, ranks, count, parts, bytes);
    peer = network->peers;
    for (size_t i = 0; peer && i < count && status == PENNA_OK; i++, peer = peer->next)
        status = use(network, peer, number, parts + (count + i) * bytes);
    free(ranks);
    if (!group->abandoned)
        free(parts);
    return pgas_agree(group, status); // NOLINT(clang-analyzer-unix.Malloc): MPI may still write there
}

static penna_status offer_lane(struct pgas_network *network, struct pgas_peer *peer, int lane, void *address)
{
    return network->wire->offer(network->state, peer->rank, &peer->lanes[lane], address);
}

static penna_status connect_lane(struct pgas_network *network, struct pgas_peer *peer, int lane,
                                 const void *address)
{
    return network->wire->connect(peer->lanes[lane], address);
}

static penna_status enrol(const struct pgas_network *network, const struct pgas_window *segment,
                          struct pgas_enrolment *enrolment)
{
    const struct pgas_windows *windows = network->windows;
    const struct pgas_wire *wire = network->wire;
    int descriptor = -1;

    if (segment->pinned || !windows->transport->lend)
        return wire->enrol(network->state, segment->base, segment->bytes, &enrolment->region,
                           enrolment->deed.key);

    penna_status status =
        windows->transport->lend(windows->device, segment->base, segment->bytes, &descriptor);
    if (status == PENNA_OK)
        status = wire->enrol_device(network->state, segment->base, segment->bytes, descriptor,
                                    &enrolment->region, enrolment->deed.key);
    if (descriptor >= 0)
        close(descriptor);
    return status;
}

/** A segment is registered when it is first shared, so a rank with no peers locks no memory. */
static penna_status offer_deed(struct pgas_network *network, struct pgas_peer *peer, int window, void *deed)
{
    const struct pgas_window *segment = &network->windows->list[window];
    struct pgas_enrolment *enrolment = network->enrolments[window];

    (void)peer;
    if (!enrolment)
        enrolment = network->enrolments[window] = pgas_calloc(1, sizeof *enrolment);
    if (!enrolment)
        return PENNA_NO_MEMORY;
    if (enrolment->deed.base == 0) {
        if (enrolment->region) /* left by a failure */
            network->wire->withdraw(network->state, enrolment->region);
        enrolment->region = NULL;

        const penna_status status = enrol(network, segment, enrolment);

        if (status != PENNA_OK)
            return status;
        enrolment->deed.base = (uintptr_t)segment->base;
    }
    memcpy(deed, &enrolment->deed, sizeof enrolment->deed);
    return PENNA_OK;
}

static penna_status take_deed(struct pgas_network *network, struct pgas_peer *peer, int window,
                              const void *given)
{
    const struct pgas_deed *deed = given;
    struct pgas_far_segment *segment = &peer->segments[window];
    penna_status status = PENNA_OK;

    segment->base = deed->base;
    for (int lane = 0; lane < PGAS_LANES && status == PENNA_OK; lane++) {
        status = network->wire->unpack_key(peer->lanes[lane], deed->key, &segment->keys[lane]);
        segment->key_count += status == PENNA_OK;
    }
    return status;
}

static penna_status share_segment(void *owner, int window)
{
    struct pgas_network *network = owner;

    if (!pgas_network_reaches(network, pgas_window_address(window, 0)))
        return PENNA_OK;
    pthread_mutex_lock(&network->lock);

    const penna_status status = swap(network, false, sizeof(struct pgas_deed), window, offer_deed, take_deed);
    pthread_mutex_unlock(&network->lock);
    return status;
}

static void drop_deed(const struct pgas_network *network, struct pgas_peer *peer, int window)
{
    struct pgas_far_segment *segment = &peer->segments[window];

    while (segment->key_count > 0)
        network->wire->drop_key(segment->keys[--segment->key_count]);
}

static void forget_segment(void *owner, int window)
{
    struct pgas_network *network = owner;
    struct pgas_enrolment *enrolment = network->enrolments[window];

    pthread_mutex_lock(&network->lock);
    for (struct pgas_peer *peer = network->peers; peer; peer = peer->next)
        drop_deed(network, peer, window);
    if (enrolment && enrolment->region)
        network->wire->withdraw(network->state, enrolment->region);
    free(enrolment);
    network->enrolments[window] = NULL;
    pthread_mutex_unlock(&network->lock);
}

static void drop_first_peer(struct pgas_network *network)
{
    struct pgas_peer *peer = network->peers;

    for (int window = 0; window < network->windows->count; window++)
        drop_deed(network, peer, window);
    for (int lane = 0; lane < PGAS_LANES; lane++)
        if (peer->lanes[lane])
            network->wire->disconnect(peer->lanes[lane]);
    network->peers = peer->next;
    free(peer);
}

static penna_status add_peers(struct pgas_network *network, const int ranks[], size_t count, int64_t *added)
{
    for (size_t i = 0; i < count; i++) {
        if (pgas_network_peer(network, ranks[i]))
            continue;
        struct pgas_peer *peer = pgas_calloc(1, sizeof *peer + PGAS_MAX_WINDOWS * sizeof *peer->segments);
        if (!peer)
            return PENNA_NO_MEMORY;
        peer->next = network->peers;
        peer->rank = ranks[i];
        peer->fresh = true;
        network->peers = peer;
        ++*added;
    }
    return PENNA_OK;
}

static penna_status greet_fresh_peers(struct pgas_network *network)
{
    const struct pgas_windows *windows = network->windows;
    penna_status status = PENNA_OK;

    for (int lane = 0; lane < PGAS_LANES && status == PENNA_OK; lane++)
        status = swap(network, true, PGAS_LANE_ADDRESS_BYTES, lane, offer_lane, connect_lane);
    for (int window = 0; window < windows->count && status == PENNA_OK; window++)
        if (pgas_network_reaches(network, pgas_window_address(window, 0)))
            status = swap(network, true, sizeof(struct pgas_deed), window, offer_deed, take_deed);
    if (status != PENNA_OK)
        return status;
    for (struct pgas_peer *peer = network->peers; peer && peer->fresh; peer = peer->next)
        for (int lane = 0; lane < PGAS_LANES; lane++)
            pgas_network_signal(network, peer, lane, network->notices + PGAS_DOORMAT,
                                0); /* shows that the lane works */
    return pgas_agree(windows->group, pgas_network_quiet(network));
}

penna_status pgas_network_connect(struct pgas_network *network, const int ranks[], size_t count)
{
    int64_t added = 0;

    pthread_mutex_lock(&network->lock);

    penna_status status = add_peers(network, ranks, count, &added);
    network->connecting = true;
    status = pgas_agree_on_largest(network->windows->group, status, &added, 1);
    if (status == PENNA_OK && added > 0)
        status = network->unreachable.status == PENNA_OK
                     ? greet_fresh_peers(network)
                     : PGAS_FAIL(PENNA_UNSUPPORTED, "%s", network->unreachable.message);
    if (status == PENNA_SYSTEM_ERROR)
        pgas_error_keep(&network->unreachable, status);
    while (status != PENNA_OK && network->peers && network->peers->fresh)
        drop_first_peer(network);
    for (struct pgas_peer *peer = network->peers; peer; peer = peer->next)
        peer->fresh = false;
    network->connecting = false;
    network->trouble.status = PENNA_OK;
    pthread_mutex_unlock(&network->lock);
    return status == PENNA_SYSTEM_ERROR ? PENNA_UNSUPPORTED : status;
}

penna_status pgas_peers_try_enrolling(const struct pgas_network *network, int window)
{
    struct pgas_enrolment trial = {0};
    const penna_status status = enrol(network, &network->windows->list[window], &trial);

    if (trial.region)
        network->wire->withdraw(network->state, trial.region);
    return status;
}

void pgas_peers_open(struct pgas_network *network)
{
    network->windows->observer = (struct pgas_window_observer){share_segment, forget_segment, network};
}

void pgas_peers_close(struct pgas_network *network)
{
    while (network->peers)
        drop_first_peer(network);
    for (int window = 0; network->enrolments && window < network->windows->count; window++)
        forget_segment(network, window);
    network->windows->observer = (struct pgas_window_observer){0};
}
