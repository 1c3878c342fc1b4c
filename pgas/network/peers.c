#include "pgas/network/peers.h"

#include "pgas/base/agree.h"
#include "pgas/network/descriptor_limit.h"
#include "pgas/network/probe.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/** Collective. Exchanges @p bytes with each peer, or each new one, by MPI. @p fill writes what goes to a
 *  peer, and @p use reads what came. Both are given @p number, a lane's or a window's. */
static penna_status swap(struct pgas_network *network, bool new_only, size_t bytes, int number,
                         penna_status (*fill)(struct pgas_network *, struct pgas_peer *, int, void *),
                         penna_status (*use)(struct pgas_network *, struct pgas_peer *, int, const void *))
{
    struct pgas_group *group = network->windows->group;
    size_t count = 0;

    for (const struct pgas_peer *peer = network->peers; peer; peer = peer->next)
        count += peer->is_new || !new_only;

    int *ranks = pgas_calloc(count, sizeof *ranks);
    char *parts = ranks ? pgas_calloc(2 * count, bytes) : NULL;
    penna_status status = parts ? PENNA_OK : PENNA_NO_MEMORY;
    struct pgas_peer *peer = network->peers; /* the new ones come first */
    for (size_t i = 0; peer && i < count && status == PENNA_OK; i++, peer = peer->next) {
        ranks[i] = peer->rank;
        status = fill(network, peer, number, parts + i * bytes);
    }
    status = pgas_sendrecv(group, status, ranks, count, parts, bytes);
    peer = network->peers;
    for (size_t i = 0; peer && i < count && status == PENNA_OK; i++, peer = peer->next)
        status = use(network, peer, number, parts + (count + i) * bytes);
    free(ranks);
    if (!group->abandoned)
        free(parts);
    return pgas_agree(group, status); // NOLINT(clang-analyzer-unix.Malloc): MPI may still write there
}

static penna_status create_lane(struct pgas_network *network, struct pgas_peer *peer, int lane, void *address)
{
    return network->ops->create_lane(network->state, peer->rank, &peer->lanes[lane], address);
}

static penna_status connect_lane(struct pgas_network *network, struct pgas_peer *peer, int lane,
                                 const void *address)
{
    return network->ops->connect(peer->lanes[lane], address);
}

static penna_status register_segment(const struct pgas_network *network, const struct pgas_window *segment,
                                     struct pgas_registration *entry)
{
    const struct pgas_windows *windows = network->windows;
    const struct pgas_net_ops *ops = network->ops;
    int descriptor = -1;

    if (segment->pinned || !windows->transport->enable_rdma)
        return ops->reg(network->state, segment->base, segment->bytes, &entry->region, entry->rkey.key);

    penna_status status =
        windows->transport->enable_rdma(windows->device, segment->base, segment->bytes, &descriptor);
    if (status == PENNA_OK)
        status = ops->reg_device(network->state, segment->base, segment->bytes, descriptor, &entry->region,
                                 entry->rkey.key);
    if (descriptor >= 0)
        close(descriptor);
    return status;
}

/** A segment is registered when it is first shared, so a rank with no peers locks no memory. */
static penna_status pack_rkey(struct pgas_network *network, struct pgas_peer *peer, int window, void *rkey)
{
    const struct pgas_window *segment = &network->windows->list[window];
    struct pgas_registration *entry = network->registrations[window];

    (void)peer;
    if (!entry)
        entry = network->registrations[window] = pgas_calloc(1, sizeof *entry);
    if (!entry)
        return PENNA_NO_MEMORY;
    if (entry->rkey.base == 0) {
        if (entry->region) /* left by a failure */
            network->ops->dereg(network->state, entry->region);
        entry->region = NULL;

        const penna_status status = register_segment(network, segment, entry);

        if (status != PENNA_OK)
            return status;
        entry->rkey.base = (uintptr_t)segment->base;
    }
    memcpy(rkey, &entry->rkey, sizeof entry->rkey);
    return PENNA_OK;
}

static penna_status unpack_rkey(struct pgas_network *network, struct pgas_peer *peer, int window,
                                const void *given)
{
    const struct pgas_rkey *rkey = given;
    struct pgas_peer_segment *segment = &peer->segments[window];
    penna_status status = PENNA_OK;

    segment->base = rkey->base;
    for (int lane = 0; lane < PGAS_LANES && status == PENNA_OK; lane++) {
        status = network->ops->unpack_key(peer->lanes[lane], rkey->key, &segment->keys[lane]);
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

    const penna_status status =
        swap(network, false, sizeof(struct pgas_rkey), window, pack_rkey, unpack_rkey);
    pthread_mutex_unlock(&network->lock);
    return status;
}

static void drop_rkey(const struct pgas_network *network, struct pgas_peer *peer, int window)
{
    struct pgas_peer_segment *segment = &peer->segments[window];

    while (segment->key_count > 0)
        network->ops->drop_key(segment->keys[--segment->key_count]);
}

static void forget_segment(void *owner, int window)
{
    struct pgas_network *network = owner;
    struct pgas_registration *entry = network->registrations[window];

    pthread_mutex_lock(&network->lock);
    for (struct pgas_peer *peer = network->peers; peer; peer = peer->next)
        drop_rkey(network, peer, window);
    if (entry && entry->region)
        network->ops->dereg(network->state, entry->region);
    free(entry);
    network->registrations[window] = NULL;
    pthread_mutex_unlock(&network->lock);
}

static void drop_peer(struct pgas_network *network, struct pgas_peer **link)
{
    struct pgas_peer *peer = *link;

    for (int window = 0; window < network->windows->count; window++)
        drop_rkey(network, peer, window);
    for (int lane = 0; lane < PGAS_LANES; lane++)
        if (peer->lanes[lane])
            network->ops->disconnect(peer->lanes[lane]);
    *link = peer->next;
    network->peer_of_rank[peer->rank] = NULL;
    free(peer);
}

static penna_status add_peers(struct pgas_network *network, const int ranks[], size_t count, int64_t *added)
{
    if (count > 0 && !network->peer_of_rank)
        network->peer_of_rank = pgas_calloc((size_t)network->windows->group->size, sizeof(void *));
    if (count > 0 && !network->peer_of_rank)
        return PENNA_NO_MEMORY;
    for (size_t i = 0; i < count; i++) {
        if (pgas_network_peer(network, ranks[i]))
            continue;
        struct pgas_peer *peer = pgas_calloc(1, sizeof *peer + PGAS_MAX_WINDOWS * sizeof *peer->segments);
        if (!peer)
            return PENNA_NO_MEMORY;
        peer->next = network->peers;
        peer->rank = ranks[i];
        peer->is_new = true;
        network->peers = network->peer_of_rank[peer->rank] = peer;
        ++*added;
    }
    return PENNA_OK;
}

static penna_status connect_new_peers(struct pgas_network *network)
{
    const struct pgas_windows *windows = network->windows;
    penna_status status = PENNA_OK;

    for (int lane = 0; lane < PGAS_LANES && status == PENNA_OK; lane++)
        status = swap(network, true, PGAS_LANE_ADDRESS_BYTES, lane, create_lane, connect_lane);
    for (int window = 0; window < windows->count && status == PENNA_OK; window++)
        if (pgas_network_reaches(network, pgas_window_address(window, 0)))
            status = swap(network, true, sizeof(struct pgas_rkey), window, pack_rkey, unpack_rkey);
    return status == PENNA_OK ? pgas_lane_probe_run(network) : status;
}

static penna_status check_descriptors(const struct pgas_network *network)
{
    const struct pgas_net_ops *ops = network->ops;
    int64_t count = 0;

    for (const struct pgas_peer *peer = network->peers; ops->descriptors_for && peer && peer->is_new;
         peer = peer->next)
        count += ops->descriptors_for(network->state, peer->rank);
    return pgas_check_descriptors(ops->name, count);
}

/* Between these two, peers may close their lanes, so no heartbeat is sent and no error fails the group. */

static void begin_connecting(struct pgas_network *network)
{
    pthread_mutex_lock(&network->lock);
    network->connecting = true;
}

static void end_connecting(struct pgas_network *network)
{
    network->connecting = false;
    network->first_error.status = PENNA_OK;
    pthread_mutex_unlock(&network->lock);
}

static penna_status connect_peers(struct pgas_network *network, const int ranks[], size_t count)
{
    int64_t added = 0;
    penna_status status = add_peers(network, ranks, count, &added);

    if (status == PENNA_OK)
        status = check_descriptors(network);
    status = pgas_agree_on_largest(network->windows->group, status, &added, 1);
    if (status == PENNA_OK && added > 0)
        status = network->unreachable.status == PENNA_OK
                     ? connect_new_peers(network)
                     : PGAS_FAIL(PENNA_UNSUPPORTED, "%s", network->unreachable.message);
    while (status != PENNA_OK && network->peers && network->peers->is_new)
        drop_peer(network, &network->peers);
    for (struct pgas_peer *peer = network->peers; peer; peer = peer->next)
        peer->is_new = false;
    return status;
}

/** Adds this thread's message to the transport's note too. */
static void warn_once(struct pgas_network *network)
{
    const size_t length = strlen(network->note);

    if (network->has_warned)
        return;
    network->has_warned = true;
    snprintf(network->note + length, PGAS_MESSAGE_BYTES - length, "; it failed to connect: %s",
             pgas_message());
    if (network->windows->group->rank == 0)
        pgas_warn("%s cannot connect to more ranks, so plans that need them take another backend, which may "
                  "be slower: %s",
                  network->ops->name, pgas_message());
}

penna_status pgas_network_connect(struct pgas_network *network, const int ranks[], size_t count)
{
    begin_connecting(network);

    penna_status status = connect_peers(network, ranks, count);
    end_connecting(network);
    if (status != PENNA_SYSTEM_ERROR && status != PENNA_UNSUPPORTED)
        return status;
    if (pgas_group_health(network->windows->group) != PENNA_OK)
        return pgas_group_health(network->windows->group);
    if (status == PENNA_SYSTEM_ERROR) {
        status = PGAS_FAIL(PENNA_UNSUPPORTED,
                           "%s; name other adapters in PENNA_ADAPTERS, or set PENNA_TRANSPORT=none",
                           pgas_message());
        pgas_error_keep(&network->unreachable, status);
    }
    warn_once(network);
    return status;
}

void pgas_network_retain(struct pgas_network *network, int rank)
{
    struct pgas_peer *peer = pgas_network_peer(network, rank);

    if (peer)
        peer->users++;
}

void pgas_network_release(struct pgas_network *network, int rank)
{
    struct pgas_peer *peer = pgas_network_peer(network, rank);

    if (peer)
        peer->users--;
}

static void drop_unused_peers(struct pgas_network *network)
{
    for (struct pgas_peer **link = &network->peers; *link;) {
        if ((*link)->users == 0)
            drop_peer(network, link);
        else
            link = &(*link)->next;
    }
}

penna_status pgas_network_disconnect_unused(struct pgas_network *network)
{
    int64_t unused = 0;

    if (!network->ops)
        return PENNA_OK;
    for (const struct pgas_peer *peer = network->peers; peer; peer = peer->next)
        unused += peer->users == 0;

    struct pgas_group *group = network->windows->group;
    penna_status status = pgas_agree_on_largest(group, PENNA_OK, &unused, 1);
    if (status != PENNA_OK || unused == 0)
        return status;
    begin_connecting(network);
    status = pgas_agree(group, pgas_network_quiet(network));
    if (status == PENNA_OK)
        drop_unused_peers(network);
    else /* a lane that is in use may be the one that has failed */
        pgas_group_fail_with(group, status, PGAS_UNKNOWN_RANK);
    end_connecting(network);
    return status;
}

penna_status pgas_peers_try_ring(struct pgas_network *network)
{
    const struct pgas_group *group = network->windows->group;
    const int ranks[] = {(group->rank + 1) % group->size, (group->rank + group->size - 1) % group->size};

    begin_connecting(network);

    const penna_status status = connect_peers(network, ranks, 2);
    drop_unused_peers(network);
    end_connecting(network);
    return status;
}

penna_status pgas_peers_try_register(const struct pgas_network *network, int window)
{
    struct pgas_registration trial = {0};
    const penna_status status = register_segment(network, &network->windows->list[window], &trial);

    if (trial.region)
        network->ops->dereg(network->state, trial.region);
    return status;
}

void pgas_peers_open(struct pgas_network *network)
{
    network->windows->observer = (struct pgas_window_observer){share_segment, forget_segment, network};
}

void pgas_peers_close(struct pgas_network *network)
{
    while (network->peers)
        drop_peer(network, &network->peers);
    free(network->peer_of_rank);
    network->peer_of_rank = NULL;
    for (int window = 0; network->registrations && window < network->windows->count; window++)
        forget_segment(network, window);
    network->windows->observer = (struct pgas_window_observer){0};
}
