#include "pgas/transports/verbs_lane.h"

#include <string.h>

static bool is_atomic(enum ibv_wr_opcode opcode)
{
    return opcode == IBV_WR_ATOMIC_FETCH_AND_ADD;
}

static const char *name_of(enum ibv_wr_opcode opcode)
{
    if (is_atomic(opcode))
        return "an atomic on";
    return opcode == IBV_WR_RDMA_READ ? "a read from" : "a write to";
}

static uint32_t rkey_of(const struct work *work)
{
    struct rkeys keys;

    _Static_assert(sizeof keys == sizeof work->target.key, "a pointer holds the keys");
    memcpy(&keys, (const void *)&work->target.key, sizeof keys);
    return work->opcode == IBV_WR_RDMA_WRITE && work->local ? keys.for_puts : keys.ordered;
}

/** Posts the next @p bytes of the work. Returns 0, or an errno. */
static int post_message(const struct lane *lane, const struct work *work, uint32_t bytes)
{
    const uint32_t key = rkey_of(work);
    const bool fenced =
        is_atomic(lane->last) || (lane->last == IBV_WR_RDMA_READ && work->opcode != lane->last);
    struct ibv_sge part = {work->local ? work->local : (uintptr_t)&work->value, bytes, work->local_key};
    struct ibv_send_wr request = {
        .wr_id = work->opcode, /* a completion that has failed does not say */
        .sg_list = &part,
        .num_sge = 1,
        .opcode = work->opcode,
        .send_flags = IBV_SEND_SIGNALED | (work->local ? 0 : IBV_SEND_INLINE) | (fenced ? IBV_SEND_FENCE : 0),
        .wr.rdma = {work->target.address, key},
    };
    struct ibv_send_wr *refused = NULL;

    if (is_atomic(work->opcode)) {
        request.wr.atomic.compare_add = work->value;
        request.wr.atomic.swap = 0;
        request.wr.atomic.remote_addr = work->target.address;
        request.wr.atomic.rkey = key;
    }
    return ibv_post_send(lane->qp, &request, &refused);
}

/** Posts from the backlog while the send queue has room, in messages no longer than the ports allow. */
static penna_status post(struct lane *lane)
{
    while (lane->posted != lane->queued && lane->in_queue < QUEUE_DEPTH) {
        struct work *work = &lane->backlog[lane->posted % BACKLOG];
        const uint32_t bytes = work->bytes < lane->max_msg ? (uint32_t)work->bytes : lane->max_msg;
        const int error = post_message(lane, work, bytes);

        if (error != 0)
            return PGAS_FAIL(PENNA_SYSTEM_ERROR, "posting %s rank %d: %s", name_of(work->opcode),
                             lane->base.rank, strerror(error));
        lane->in_queue++;
        lane->last = work->opcode;
        lane->base.largest_message = bytes > lane->base.largest_message ? bytes : lane->base.largest_message;
        work->local += work->local ? bytes : 0;
        work->target.address += bytes;
        work->bytes -= bytes;
        lane->posted += work->bytes == 0;
    }
    return PENNA_OK;
}

static penna_status reap(struct lane *lane)
{
    struct ibv_wc done[QUEUE_DEPTH];
    const int count = ibv_poll_cq(lane->cq, QUEUE_DEPTH, done);

    if (count < 0)
        return PGAS_FAIL(PENNA_SYSTEM_ERROR, "polling the messages to rank %d failed", lane->base.rank);
    lane->in_queue -= count;
    for (int i = 0; i < count; i++)
        if (done[i].status != IBV_WC_SUCCESS)
            return PGAS_FAIL(PENNA_SYSTEM_ERROR, "%s rank %d over %s failed: %s",
                             name_of((enum ibv_wr_opcode)done[i].wr_id), lane->base.rank,
                             lane->adapter->port.context->device->name,
                             verbs.ibv_wc_status_str(done[i].status));
    return post(lane);
}

penna_status verbs_progress(void *state, int *lost_rank)
{
    penna_status status = PENNA_OK;

    for (struct lane *lane = ((struct adapter *)state)->lanes; lane; lane = lane->next) {
        if (lane->in_queue > 0 && reap(lane) != PENNA_OK) {
            status = PENNA_SYSTEM_ERROR;
            *lost_rank = lane->base.rank;
        }
    }
    return status;
}

static penna_status enqueue(struct pgas_lane *base, struct work work, const void *local,
                            const struct ibv_mr *region)
{
    struct lane *lane = (struct lane *)base;

    if (lane->queued - lane->posted == BACKLOG)
        return PGAS_FAIL(PENNA_SYSTEM_ERROR, "too many messages to rank %d are on their way", base->rank);
    work.local = (uintptr_t)local;
    work.local_key = region ? region->lkey : 0;
    lane->backlog[lane->queued++ % BACKLOG] = work;
    if (work.opcode != IBV_WR_RDMA_READ)
        lane->write_pending = work.opcode == IBV_WR_RDMA_WRITE;
    return post(lane);
}

penna_status verbs_put(struct pgas_lane *lane, struct pgas_target target, const void *source, void *region,
                       size_t bytes)
{
    return enqueue(lane, (struct work){IBV_WR_RDMA_WRITE, .target = target, .bytes = bytes}, source,
                   ((const struct region *)region)->for_puts);
}

penna_status verbs_get(struct pgas_lane *lane, struct pgas_target source, void *into, void *region,
                       size_t bytes)
{
    return enqueue(lane, (struct work){IBV_WR_RDMA_READ, .target = source, .bytes = bytes}, into,
                   ((const struct region *)region)->ordered);
}

penna_status verbs_fetch_add(struct pgas_lane *lane, struct pgas_target target, uint64_t value, uint64_t *old,
                             void *region)
{
    const struct work work = {
        .opcode = IBV_WR_ATOMIC_FETCH_AND_ADD,
        .target = target,
        .bytes = sizeof *old,
        .value = value,
    };

    if (!((struct lane *)lane)->has_atomics)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "this rank's adapter or rank %d's has no atomics", lane->rank);
    return enqueue(lane, work, old, ((const struct region *)region)->ordered);
}

/** Orders earlier writes by a fetch-add of zero or, with no atomics, a read, which flushes writes on PCIe. */
static penna_status order_writes(struct lane *lane, struct pgas_target flag)
{
    struct adapter *adapter = lane->adapter;
    const struct work work = {lane->has_atomics ? IBV_WR_ATOMIC_FETCH_AND_ADD : IBV_WR_RDMA_READ,
                              .target = flag, .bytes = sizeof adapter->sink};

    return lane->write_pending ? enqueue(&lane->base, work, &adapter->sink, adapter->sink_region) : PENNA_OK;
}

penna_status verbs_signal(struct pgas_lane *lane, struct pgas_target target, uint64_t value)
{
    const struct work work = {IBV_WR_RDMA_WRITE, .target = target, .bytes = sizeof value, .value = value};
    const penna_status status = order_writes((struct lane *)lane, target);

    return status == PENNA_OK ? enqueue(lane, work, NULL, NULL) : status;
}

/* A work request completes when the peer has acknowledged it, so an idle lane is a flushed one. */
penna_status verbs_flush(struct pgas_lane *lane)
{
    (void)lane;
    return PENNA_OK;
}

bool verbs_is_idle(const struct pgas_lane *base)
{
    return ((const struct lane *)base)->in_queue == 0;
}

bool verbs_has_room(const struct pgas_lane *base)
{
    const struct lane *lane = (const struct lane *)base;

    return lane->queued - lane->posted < QUEUE_DEPTH;
}
