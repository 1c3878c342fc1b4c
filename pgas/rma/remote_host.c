#include "pgas/rma/remote.h"

#include <string.h>

/** One side of a box, as the sequence of its bytes. */
struct side {
    const struct pgas_box *box;
    const size_t *strides;
    size_t contiguous; /* bytes in each piece that has no gap */
};

struct transfer {
    const struct pgas_path *path;
    bool puts;
    size_t bytes;
    struct side here;
    struct side there;
};

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static struct side side_of(const struct pgas_box *box, const size_t strides[2])
{
    struct side side = {box, strides, box->run};

    for (int axis = 0; axis < 2 && (box->counts[axis] == 1 || strides[axis] == side.contiguous); axis++)
        side.contiguous *= box->counts[axis];
    return side;
}

/** The offset of the byte at @p position. Cuts @p bytes down to those that follow it without a gap. */
static size_t locate(const struct side *side, size_t position, size_t *bytes)
{
    *bytes = least(*bytes, side->contiguous - position % side->contiguous);
    return pgas_row_offset(side->box, side->strides, position / side->box->run) + position % side->box->run;
}

static penna_status await(const struct pgas_path *path, bool (*condition)(const struct pgas_lane *))
{
    const struct pgas_group *group = path->team->group;
    struct pgas_wait_state wait = {0};

    while (!condition(path->peer->lanes[path->lane]))
        if (pgas_group_health(group) != PENNA_OK || !pgas_team_pause(path->team, &wait, path->rank))
            return pgas_team_fail(path->team, path->rank);
    return pgas_group_health(group);
}

static penna_status await_room(const struct pgas_path *path)
{
    return await(path, path->team->network.ops->has_room);
}

static penna_status host_wait_sent(const struct pgas_path *path)
{
    return await(path, path->team->network.ops->is_idle);
}

static penna_status host_quiet(const struct pgas_path *path)
{
    pgas_network_flush(&path->team->network, path->peer, path->lane);
    return host_wait_sent(path);
}

/** Posts @p bytes of the box from @p position on, contiguous at @p local: a message per piece on the peer. */
static penna_status post(const struct transfer *transfer, struct pgas_local local, size_t position,
                         size_t bytes)
{
    const struct pgas_path *path = transfer->path;
    struct pgas_network *network = &path->team->network;

    for (size_t done = 0, part = 0; done < bytes; done += part, local.memory += part) {
        const penna_status status = await_room(path);

        if (status != PENNA_OK)
            return status;
        part = bytes - done;

        const pgas_address there = path->address + locate(&transfer->there, position + done, &part);
        if (transfer->puts)
            pgas_network_put(network, path->peer, path->lane, there, local, part);
        else
            pgas_network_get(network, path->peer, path->lane, local, there, part);
    }
    return pgas_group_health(path->team->group);
}

static penna_status post_from_heap(const struct transfer *transfer, const struct pgas_block *block,
                                   const char *memory)
{
    const pgas_address start = block->address + (size_t)(memory - block->memory);
    penna_status status = PENNA_OK;

    for (size_t done = 0, part = 0; done < transfer->bytes && status == PENNA_OK; done += part) {
        part = transfer->bytes - done;

        const pgas_address here = start + locate(&transfer->here, done, &part);
        status = post(transfer, pgas_network_local(&transfer->path->team->network, here), done, part);
    }
    return status;
}

/** Copies @p bytes of the box from @p position on into the bounce buffer, or out of it. */
static void repack(const struct transfer *transfer, void *target, const void *source, size_t position,
                   size_t bytes)
{
    for (size_t done = 0, part = 0; done < bytes; done += part) {
        part = bytes - done;

        const size_t here = locate(&transfer->here, position + done, &part);
        memcpy((char *)target + (transfer->puts ? done : here),
               (const char *)source + (transfer->puts ? here : done), part);
    }
}

/** Of @p target and @p source, only the one on this rank is given. */
static penna_status move(const struct pgas_path *path, void *target, const void *source,
                         const struct pgas_box *box)
{
    struct pgas_network *network = &path->team->network;
    const bool puts = source != NULL;
    const struct side targets = side_of(box, box->target_strides);
    const struct side sources = side_of(box, box->source_strides);
    const struct transfer transfer = {path, puts, box->run * pgas_box_rows(box), puts ? sources : targets,
                                      puts ? targets : sources};
    const char *memory = puts ? source : target;
    const struct pgas_block *block = pgas_heap_find(&path->team->heap, memory);

    if (block)
        return post_from_heap(&transfer, block, memory);

    penna_status status = pgas_network_open_bounce(network);
    for (size_t done = 0; done < transfer.bytes && status == PENNA_OK; done += PGAS_BOUNCE_BYTES) {
        const size_t part = least(transfer.bytes - done, PGAS_BOUNCE_BYTES);

        if (source)
            repack(&transfer, network->bounce.memory, source, done, part);
        status = post(&transfer, network->bounce, done, part);
        if (status == PENNA_OK)
            status = host_quiet(path);
        if (status == PENNA_OK && target)
            repack(&transfer, target, network->bounce.memory, done, part);
    }
    return status;
}

static penna_status host_put(const struct pgas_path *path, const void *source, const struct pgas_box *box)
{
    return move(path, NULL, source, box);
}

static penna_status host_get(const struct pgas_path *path, void *target, const struct pgas_box *box)
{
    return move(path, target, NULL, box);
}

static penna_status host_signal(const struct pgas_path *path, uint64_t value)
{
    if (await_room(path) == PENNA_OK)
        pgas_network_signal(&path->team->network, path->peer, path->lane, path->address, value);
    return pgas_group_health(path->team->group);
}

static penna_status post_atomic(const struct pgas_path *path, struct pgas_atomic atomic)
{
    struct pgas_network *network = &path->team->network;
    const penna_status status = await_room(path);

    __atomic_thread_fence(__ATOMIC_SEQ_CST); /* it follows this processor's stores to a mapped peer too */
    if (status != PENNA_OK)
        return status;
    return pgas_network_atomic(
        network, path->peer, path->lane, path->address, atomic,
        pgas_network_local(network, atomic.kind == PGAS_ADD ? PGAS_PROBE_TARGET : PGAS_FETCH_RESULT));
}

static penna_status fetch(const struct pgas_path *path, struct pgas_atomic atomic, uint64_t *old)
{
    const struct pgas_local result = pgas_network_local(&path->team->network, PGAS_FETCH_RESULT);
    penna_status status = post_atomic(path, atomic);

    if (status == PENNA_OK)
        status = host_wait_sent(path);
    if (status == PENNA_OK)
        *old = __atomic_load_n((uint64_t *)result.memory, __ATOMIC_ACQUIRE);
    return status;
}

/** Guesses the old value until it is right. Only another rank's success makes a later guess wrong. */
static penna_status swap_by_comparing(const struct pgas_path *path, uint64_t value, uint64_t *old)
{
    struct pgas_backoff backoff = {0};

    for (uint64_t guess = 0;; guess = *old) {
        const penna_status status = fetch(path, (struct pgas_atomic){PGAS_COMPARE_SWAP, value, guess}, old);

        if (status != PENNA_OK || *old == guess)
            return status;
        if (!pgas_pause(path->team->group, &backoff))
            return pgas_team_fail(path->team, path->rank);
    }
}

static penna_status host_atomic(const struct pgas_path *path, struct pgas_atomic atomic, uint64_t *old)
{
    uint64_t unwanted = 0;

    old = old ? old : &unwanted;
    if (atomic.kind == PGAS_ADD)
        return post_atomic(path, atomic);
    if (atomic.kind == PGAS_SWAP && !path->team->network.ops->has_swap)
        return swap_by_comparing(path, atomic.value, old);
    return fetch(path, atomic, old);
}

const struct pgas_remote_ops pgas_remote_host = {host_put,    host_get,       host_signal,
                                                 host_atomic, host_wait_sent, host_quiet};
