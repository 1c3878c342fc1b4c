#include "pgas/network/proxy.h"

#include "pgas/base/agree.h"
#include "pgas/base/thread.h"

#include <sched.h>
#include <string.h>
#include <time.h>

/* After so many idle polls, which is some tens of milliseconds, it sleeps between polls. */
enum { POLLS_BEFORE_SLEEP = 1 << 15, SLEEP_NANOSECONDS = 50000 };

static struct pgas_slot *slot_of(const struct pgas_proxy *proxy, uint64_t seq)
{
    return &proxy->queue->slots[seq % PGAS_SLOTS];
}

static struct pgas_local inline_buffer(const struct pgas_proxy *proxy, const struct pgas_slot *slot)
{
    return pgas_network_local(proxy->network,
                              proxy->address + (size_t)((const char *)slot->data - (char *)proxy->queue));
}

static void send_fetch_add(const struct pgas_proxy *proxy, struct pgas_peer *peer,
                           const struct pgas_slot *slot)
{
    const struct pgas_work_request *wr = &slot->wr;

    if (pgas_network_fetch_add(proxy->network, peer, wr->lane, wr->remote, wr->value,
                               inline_buffer(proxy, slot)) == PENNA_UNSUPPORTED)
        pgas_group_fail_with(proxy->network->windows->group, PENNA_UNSUPPORTED, PGAS_UNKNOWN_RANK);
}

/** Whether the slot can be freed as soon as the request is on its lane, as its inline buffer is unused. */
static bool retires_at_once(const struct pgas_work_request *wr)
{
    return wr->kind == PGAS_WR_SIGNAL || (wr->kind == PGAS_WR_PUT && wr->source != 0);
}

static void send(const struct pgas_proxy *proxy, struct pgas_peer *peer, const struct pgas_slot *slot)
{
    struct pgas_network *network = proxy->network;
    const struct pgas_work_request *wr = &slot->wr;

    switch (wr->kind) {
    case PGAS_WR_PUT:
        pgas_network_put(network, peer, wr->lane, wr->remote,
                         wr->source ? pgas_network_local(network, wr->source) : inline_buffer(proxy, slot),
                         wr->bytes);
        break;
    case PGAS_WR_GET:
        pgas_network_get(network, peer, wr->lane, inline_buffer(proxy, slot), wr->remote, wr->bytes);
        break;
    case PGAS_WR_SIGNAL:
        pgas_network_signal(network, peer, wr->lane, wr->remote, wr->value);
        break;
    case PGAS_WR_FETCH_ADD:
        send_fetch_add(proxy, peer, slot);
        return;
    case PGAS_WR_WAIT_SENT:
        return;
    case PGAS_WR_QUIET:
        break;
    }
    if (!retires_at_once(wr))
        pgas_network_flush(network, peer, wr->lane);
}

/** A kernel checks nothing, and a transport would follow a key that it does not have. */
static penna_status check(const struct pgas_network *network, const struct pgas_peer *peer,
                          const struct pgas_work_request *wr)
{
    if (!peer || wr->lane < 0 || wr->lane >= PGAS_LANES)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "a kernel named lane %d to rank %d, which is not connected",
                         wr->lane, wr->rank);
    if (wr->kind < PGAS_WR_WAIT_SENT && (!pgas_network_reaches(network, wr->remote) ||
                                         (wr->source && !pgas_network_reaches(network, wr->source))))
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                         "a kernel's call to rank %d named memory that is not for the network", wr->rank);
    return PENNA_OK;
}

static bool is_posted(const struct pgas_proxy *proxy, uint64_t seq)
{
    return __atomic_load_n(&slot_of(proxy, seq)->state, __ATOMIC_ACQUIRE) ==
           pgas_state_word(seq, PGAS_SLOT_POSTED);
}

/* A full lane blocks later requests. It drains without them, since every rank's proxy keeps polling. */
static bool send_next(struct pgas_proxy *proxy)
{
    struct pgas_network *network = proxy->network;
    const struct pgas_slot *slot = slot_of(proxy, proxy->sent);

    if (!is_posted(proxy, proxy->sent))
        return false;

    struct pgas_peer *peer = pgas_network_peer(network, slot->wr.rank);
    const penna_status status = check(network, peer, &slot->wr);
    if (status != PENNA_OK)
        pgas_group_fail_with(network->windows->group, status, PGAS_UNKNOWN_RANK);
    if (status != PENNA_OK || !network->ops->has_room(peer->lanes[slot->wr.lane]))
        return false;
    send(proxy, peer, slot);
    proxy->sent++;
    return true;
}

static bool retire_next(struct pgas_proxy *proxy)
{
    struct pgas_slot *slot = slot_of(proxy, proxy->retired);
    const struct pgas_work_request *wr = &slot->wr;

    if (proxy->retired == proxy->sent)
        return false;

    struct pgas_peer *peer = pgas_network_peer(proxy->network, wr->rank);
    if (!retires_at_once(wr) && !pgas_network_is_idle(proxy->network, peer, wr->lane))
        return false;
    __atomic_store_n(&slot->state,
                     pgas_is_blocking(wr) ? pgas_state_word(proxy->retired, PGAS_SLOT_COMPLETE)
                                          : pgas_state_word(proxy->retired + PGAS_SLOTS, PGAS_SLOT_FREE),
                     __ATOMIC_RELEASE);
    proxy->retired++;
    return true;
}

/** After a failure nothing is sent or completed: an idle lane may then be a broken one. */
static bool progress(void *owner)
{
    struct pgas_proxy *proxy = owner;
    const uint64_t *failure = proxy->network->windows->group->failure;
    bool busy = false;

    __atomic_store_n(&proxy->queue->polls, proxy->queue->polls + 1, __ATOMIC_RELAXED);
    while (__atomic_load_n(failure, __ATOMIC_RELAXED) == 0 && (retire_next(proxy) || send_next(proxy)))
        busy = true;
    return __atomic_load_n(failure, __ATOMIC_RELAXED) == 0 &&
           (busy || proxy->retired != proxy->sent || is_posted(proxy, proxy->sent));
}

static void *run(void *owner)
{
    const struct pgas_proxy *proxy = owner;
    const struct timespec interval = {.tv_nsec = SLEEP_NANOSECONDS};

    for (int idle = 0; !__atomic_load_n(&proxy->stopping, __ATOMIC_RELAXED);) {
        idle = pgas_network_poll(proxy->network) ? 0 : idle + (idle < POLLS_BEFORE_SLEEP);
        if (idle < POLLS_BEFORE_SLEEP)
            sched_yield();
        else
            nanosleep(&interval, NULL);
    }
    return NULL;
}

penna_status pgas_proxy_start(struct pgas_proxy *proxy, struct pgas_network *network, struct pgas_heap *heap)
{
    struct pgas_block *block = NULL;
    penna_status status = pgas_heap_allocate_pinned(heap, PENNA_OK, sizeof *proxy->queue, &block);

    if (status != PENNA_OK)
        return status;
    *proxy = (struct pgas_proxy){network, (struct pgas_work_queue *)block->memory, .address = block->address};
    network->control = block->address + offsetof(struct pgas_work_queue, control);
    network->hook = (struct pgas_poll_hook){progress, proxy};

    const int error = pgas_spawn(&proxy->thread, run, proxy);
    if (error != 0) {
        status = PGAS_FAIL(PENNA_SYSTEM_ERROR, "starting the proxy thread: %s", strerror(error));
        network->hook = (struct pgas_poll_hook){0};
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
    proxy->network->hook = (struct pgas_poll_hook){0};
    proxy->network = NULL;
}
