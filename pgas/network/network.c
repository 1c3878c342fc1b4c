#include "pgas/network/network.h"

#include "pgas/base/agree.h"
#include "pgas/network/herald.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

extern const struct pgas_wire pgas_wire_verbs;
extern const struct pgas_wire pgas_wire_ucx;

const struct pgas_wire_row pgas_wires[PGAS_WIRES] = {
#if PENNA_HAVE_VERBS
    {"verbs", &pgas_wire_verbs},
#else
    {"verbs", NULL},
#endif
#if PENNA_HAVE_UCX
    {"ucx", &pgas_wire_ucx},
#else
    {"ucx", NULL},
#endif
};

struct pgas_enrolment {
    void *region;
    struct pgas_deed deed;
};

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

static void poll_network(void *network)
{
    pgas_network_poll(network);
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

static void close_bounce(struct pgas_network *network)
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
        close_bounce(network);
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
    return pgas_agree(windows->group, quiet(network));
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

/** Local. Why this rank does not try the transport, or NULL. */
static const char *objection(const struct pgas_network *network, const struct pgas_wire_row *row,
                             const char *wanted)
{
    const bool named = strcmp(wanted, row->name) == 0;

    if (!row->wire)
        return "Penna was built without it";
    if (!named && (network->wire || strcmp(wanted, "auto") != 0))
        return "PENNA_TRANSPORT chose otherwise";
    return named ? NULL : row->wire->by_name_only;
}

/** Local. Whether the adapter can read and write the GPU's heap, as its first segment shows. */
static penna_status try_gpudirect(const struct pgas_network *network, const struct pgas_settings *settings)
{
    struct pgas_enrolment trial = {0};

    if (!settings->gpudirect)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "PENNA_GPUDIRECT is off");
    if (!network->wire->enrol_device)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "this transport takes host memory alone");

    const penna_status status = enrol(network, &network->windows->list[0], &trial);
    if (trial.region)
        network->wire->withdraw(network->state, trial.region);
    return status;
}

/** Collective. Left to "auto", a GPU's cells go by NCCL rather than through host memory. */
static penna_status reach_gpu(struct pgas_network *network, const struct pgas_settings *settings, char *note)
{
    const penna_status status = pgas_agree(network->windows->group, try_gpudirect(network, settings));
    const size_t length = strlen(note);

    if (status != PENNA_OK && strcmp(settings->transport, network->wire->name) != 0)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "it has no GPUDirect: %s", pgas_message());
    network->windows->pins = status != PENNA_OK;
    snprintf(
        note + length, PGAS_MESSAGE_BYTES - length, "; %s%s",
        status == PENNA_OK ? "GPUDirect" : "through host memory: ", status == PENNA_OK ? "" : pgas_message());
    return pgas_group_health(network->windows->group);
}

/** Collective. Leaves the outcome in the transport's note. */
static penna_status try_wire(struct pgas_network *network, int index, const struct pgas_settings *settings)
{
    const struct pgas_wire *wire = pgas_wires[index].wire;
    const char *why_not = objection(network, &pgas_wires[index], settings->transport);
    const struct pgas_wire *chosen = network->wire;
    void *chosen_state = network->state;
    void *state = NULL;
    penna_status status = why_not ? PGAS_FAIL(PENNA_UNSUPPORTED, "%s", why_not)
                                  : wire->open(settings, network->windows->node->slot, &state,
                                               network->notes[index], sizeof *network->notes);

    status = pgas_agree(network->windows->group, status);
    network->wire = wire;
    network->state = state;
    if (status == PENNA_OK && network->windows->transport->lend)
        status = reach_gpu(network, settings, network->notes[index]);
    if (status == PENNA_OK)
        return PENNA_OK;
    network->wire = chosen;
    network->state = chosen_state;
    snprintf(network->notes[index], sizeof *network->notes, "%s", pgas_message());
    if (state)
        wire->close(state);
    if (status == PENNA_NO_MEMORY || status == PENNA_TIMED_OUT)
        return status;
    if (strcmp(settings->transport, pgas_wires[index].name) == 0)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "PENNA_TRANSPORT is %s, which cannot run: %s",
                         settings->transport, pgas_message());
    return PENNA_OK;
}

penna_status pgas_network_open(struct pgas_network *network, struct pgas_windows *windows,
                               const struct pgas_settings *settings)
{
    struct pgas_group *group = windows->group;
    bool known = strcmp(settings->transport, "auto") == 0 || strcmp(settings->transport, "none") == 0;
    penna_status status = PENNA_OK;

    network->windows = windows;
    for (int i = 0; i < PGAS_WIRES; i++) {
        known |= strcmp(settings->transport, pgas_wires[i].name) == 0;
        snprintf(network->notes[i], sizeof *network->notes, "not needed: all ranks are on one node");
    }
    if (!known)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                         "PENNA_TRANSPORT is \"%s\", and must be auto, none, verbs or ucx",
                         settings->transport);
    for (int i = 0; i < PGAS_WIRES && status == PENNA_OK && windows->node->slots < group->size; i++)
        status = try_wire(network, i, settings);
    if (status != PENNA_OK || !network->wire)
        return status;

    pthread_mutexattr_t recursive;
    pthread_mutexattr_init(&recursive);
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&network->lock, &recursive);
    pthread_mutexattr_destroy(&recursive);
    network->enrolments = pgas_calloc(PGAS_MAX_WINDOWS, sizeof(void *));
    status = pgas_agree(group, network->enrolments ? PENNA_OK : PENNA_NO_MEMORY);
    if (status != PENNA_OK)
        return status;
    windows->observer = (struct pgas_window_observer){share_segment, forget_segment, network};
    group->poll = poll_network;
    group->network = network;
    return PENNA_OK;
}

void pgas_network_close(struct pgas_network *network)
{
    if (!network->wire)
        return;
    while (network->peers)
        drop_first_peer(network);
    for (int window = 0; network->enrolments && window < network->windows->count; window++)
        forget_segment(network, window);
    close_bounce(network);
    network->windows->observer = (struct pgas_window_observer){0};
    network->windows->group->poll = NULL;
    network->wire->close(network->state);
    free(network->enrolments);
    pthread_mutex_destroy(&network->lock);
    network->wire = NULL;
}
