#include "pgas/network/proxy.h"

#include "pgas/base/agree.h"
#include "pgas/base/thread.h"

#include <sched.h>
#include <string.h>
#include <time.h>

/* With no errands for so many polls, which is some tens of milliseconds, it naps between them. */
enum { POLLS_BEFORE_NAPS = 1 << 15, NAP_NANOSECONDS = 50000 };

static struct pgas_desk *desk_of(const struct pgas_proxy *proxy, uint64_t ticket)
{
    return &proxy->errands->desks[ticket % PGAS_DESKS];
}

static struct pgas_local tray_of(const struct pgas_proxy *proxy, const struct pgas_desk *desk)
{
    return pgas_network_local(proxy->network,
                              proxy->address + (size_t)((const char *)desk->tray - (char *)proxy->errands));
}

/** Where the transport has no swap, the errand's `expected` is a guess of the old value. */
static bool swaps_by_comparing(const struct pgas_proxy *proxy, const struct pgas_errand *errand)
{
    return errand->kind == PGAS_ERRAND_ATOMIC && errand->atomic.kind == PGAS_SWAP &&
           !proxy->network->wire->swaps;
}

static void send_atomic(const struct pgas_proxy *proxy, struct pgas_peer *peer, const struct pgas_desk *desk)
{
    const struct pgas_errand *errand = &desk->errand;
    struct pgas_atomic atomic = errand->atomic;

    if (swaps_by_comparing(proxy, errand))
        atomic.kind = PGAS_COMPARE_SWAP;
    if (pgas_network_atomic(proxy->network, peer, errand->lane, errand->remote, atomic,
                            tray_of(proxy, desk)) == PENNA_UNSUPPORTED)
        pgas_group_break(proxy->network->windows->group, PENNA_UNSUPPORTED, PGAS_UNKNOWN_RANK);
}

/** Whether the errand is over once it is on its lane. */
static bool needs_no_desk(const struct pgas_errand *errand)
{
    return errand->kind == PGAS_ERRAND_SIGNAL || (errand->kind == PGAS_ERRAND_PUT && errand->source != 0);
}

static void send(const struct pgas_proxy *proxy, struct pgas_peer *peer, const struct pgas_desk *desk)
{
    struct pgas_network *network = proxy->network;
    const struct pgas_errand *errand = &desk->errand;

    switch (errand->kind) {
    case PGAS_ERRAND_PUT:
        pgas_network_put(network, peer, errand->lane, errand->remote,
                         errand->source ? pgas_network_local(network, errand->source) : tray_of(proxy, desk),
                         errand->bytes);
        break;
    case PGAS_ERRAND_GET:
        pgas_network_get(network, peer, errand->lane, tray_of(proxy, desk), errand->remote, errand->bytes);
        break;
    case PGAS_ERRAND_SIGNAL:
        pgas_network_signal(network, peer, errand->lane, errand->remote, errand->atomic.value);
        break;
    case PGAS_ERRAND_ATOMIC:
        send_atomic(proxy, peer, desk);
        return;
    case PGAS_ERRAND_SEND:
        return;
    case PGAS_ERRAND_QUIET:
        break;
    }
    if (!needs_no_desk(errand))
        pgas_network_flush(network, peer, errand->lane);
}

/** A kernel checks nothing, and a transport would follow a key that it does not have. */
static penna_status check(const struct pgas_network *network, const struct pgas_peer *peer,
                          const struct pgas_errand *errand)
{
    if (!peer || errand->lane < 0 || errand->lane >= PGAS_LANES)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "a kernel named lane %d to rank %d, which is not connected",
                         errand->lane, errand->rank);
    if (errand->kind < PGAS_ERRAND_SEND &&
        (!pgas_network_reaches(network, errand->remote) ||
         (errand->source && !pgas_network_reaches(network, errand->source))))
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                         "a kernel's call to rank %d named memory that is not for the network", errand->rank);
    return PENNA_OK;
}

static bool is_posted(const struct pgas_proxy *proxy, uint64_t ticket)
{
    return __atomic_load_n(&desk_of(proxy, ticket)->turn, __ATOMIC_ACQUIRE) ==
           pgas_turn(ticket, PGAS_DESK_POSTED);
}

/* A full lane holds up the rest. It empties with no errand's help, since every rank's proxy keeps polling. */
static bool send_next(struct pgas_proxy *proxy)
{
    struct pgas_network *network = proxy->network;
    const struct pgas_desk *desk = desk_of(proxy, proxy->sent);

    if (!is_posted(proxy, proxy->sent))
        return false;

    struct pgas_peer *peer = pgas_network_peer(network, desk->errand.rank);
    const penna_status status = check(network, peer, &desk->errand);
    if (status != PENNA_OK)
        pgas_group_break(network->windows->group, status, PGAS_UNKNOWN_RANK);
    if (status != PENNA_OK || !network->wire->has_room(peer->lanes[desk->errand.lane]))
        return false;
    send(proxy, peer, desk);
    proxy->sent++;
    return true;
}

static bool end_next(struct pgas_proxy *proxy)
{
    struct pgas_desk *desk = desk_of(proxy, proxy->over);
    struct pgas_errand *errand = &desk->errand;

    if (proxy->over == proxy->sent)
        return false;

    struct pgas_peer *peer = pgas_network_peer(proxy->network, errand->rank);
    if (!needs_no_desk(errand) && !pgas_network_is_idle(proxy->network, peer, errand->lane))
        return false;
    if (swaps_by_comparing(proxy, errand) && desk->tray[0] != errand->atomic.expected) {
        errand->atomic.expected = desk->tray[0];
        send_atomic(proxy, peer, desk);
        return false;
    }
    __atomic_store_n(&desk->turn,
                     pgas_is_answered(errand) ? pgas_turn(proxy->over, PGAS_DESK_ANSWERED)
                                              : pgas_turn(proxy->over + PGAS_DESKS, PGAS_DESK_FREE),
                     __ATOMIC_RELEASE);
    proxy->over++;
    return true;
}

/** After a failure nothing is sent or answered: an idle lane may then be a broken one. */
static bool serve(void *owner)
{
    struct pgas_proxy *proxy = owner;
    const uint64_t *alarm = proxy->network->windows->group->alarm;
    bool busy = false;

    __atomic_store_n(&proxy->errands->polls, proxy->errands->polls + 1, __ATOMIC_RELAXED);
    while (__atomic_load_n(alarm, __ATOMIC_RELAXED) == 0 && (end_next(proxy) || send_next(proxy)))
        busy = true;
    return __atomic_load_n(alarm, __ATOMIC_RELAXED) == 0 &&
           (busy || proxy->over != proxy->sent || is_posted(proxy, proxy->sent));
}

static void *run(void *owner)
{
    const struct pgas_proxy *proxy = owner;
    const struct timespec nap = {.tv_nsec = NAP_NANOSECONDS};

    for (int idle = 0; !__atomic_load_n(&proxy->stopping, __ATOMIC_RELAXED);) {
        idle = pgas_network_poll(proxy->network) ? 0 : idle + (idle < POLLS_BEFORE_NAPS);
        if (idle < POLLS_BEFORE_NAPS)
            sched_yield();
        else
            nanosleep(&nap, NULL);
    }
    return NULL;
}

penna_status pgas_proxy_start(struct pgas_proxy *proxy, struct pgas_network *network, struct pgas_heap *heap)
{
    struct pgas_block *block = NULL;
    penna_status status = pgas_heap_allocate_pinned(heap, PENNA_OK, sizeof *proxy->errands, &block);

    if (status != PENNA_OK)
        return status;
    *proxy = (struct pgas_proxy){network, (struct pgas_errands *)block->memory, .address = block->address};
    network->notices = block->address + offsetof(struct pgas_errands, notices);
    network->servant = (struct pgas_servant){serve, proxy};

    const int error = pgas_spawn(&proxy->thread, run, proxy);
    if (error != 0) {
        status = PGAS_FAIL(PENNA_SYSTEM_ERROR, "starting the proxy thread: %s", strerror(error));
        network->servant = (struct pgas_servant){0};
        proxy->network = NULL;
    }
    return pgas_agree(network->windows->group, status);
}

void pgas_proxy_stop(struct pgas_proxy *proxy)
{
    if (!proxy->network)
        return;
    __atomic_store_n(&proxy->stopping, true, __ATOMIC_RELAXED);
    pthread_join(proxy->thread, NULL);
    proxy->network->servant = (struct pgas_servant){0};
    proxy->network = NULL;
}
