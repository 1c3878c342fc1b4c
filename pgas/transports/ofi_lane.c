#include "pgas/transports/ofi_lane.h"

#include <rdma/fi_atomic.h>
#include <rdma/fi_rma.h>

static const uint64_t flags = FI_COMPLETION | FI_DELIVERY_COMPLETE;

static penna_status fail(struct ofi_lane *lane, enum ofi_kind kind, int error, const char *detail)
{
    static const char *const names[] = {[OFI_PUT] = "a write to",
                                        [OFI_GET] = "a read from",
                                        [OFI_SIGNAL] = "a signal to",
                                        [OFI_ATOMIC] = "an atomic on"};

    lane->broken = true;
    return PGAS_FAIL(PENNA_SYSTEM_ERROR, "%s rank %d over %s failed: %s%s%s", names[kind], lane->base.rank,
                     lane->endpoint->info->fabric_attr->prov_name, ofi.fi_strerror(error), detail ? "; " : "",
                     detail ? detail : "");
}

static ssize_t post_rma(const struct ofi_lane *lane, const struct ofi_work *work, struct ofi_request *request,
                        size_t bytes)
{
    const bool signals = work->kind == OFI_SIGNAL;
    const struct iovec local = {signals ? &request->value : (void *)work->local, bytes};
    void *descriptor = signals ? fi_mr_desc(lane->endpoint->requests_region) : work->descriptor;
    const struct fi_rma_iov remote = {work->remote, bytes, work->key};
    const struct fi_msg_rma message = {&local, &descriptor, 1, lane->peer, &remote, 1, &request->context, 0};

    return (work->kind == OFI_GET ? fi_readmsg : fi_writemsg)(lane->endpoint->ep, &message, flags);
}

static ssize_t post_atomic(const struct ofi_lane *lane, const struct ofi_work *work,
                           struct ofi_request *request)
{
    struct fid_ep *ep = lane->endpoint->ep;
    const struct fi_ioc operand = {&request->value, 1};
    struct fi_ioc result = {(void *)work->local, 1};
    void *operands_descriptor = fi_mr_desc(lane->endpoint->requests_region);
    void *result_descriptor = work->descriptor;
    const struct fi_rma_ioc remote = {work->remote, 1, work->key};
    const struct fi_msg_atomic message = {
        .msg_iov = &operand,
        .desc = &operands_descriptor,
        .iov_count = 1,
        .addr = lane->peer,
        .rma_iov = &remote,
        .rma_iov_count = 1,
        .datatype = FI_UINT64,
        .op = FI_SUM,
        .context = &request->context,
    };

    return fi_fetch_atomicmsg(ep, &message, &result, &result_descriptor, 1, flags);
}

/** Posts as much of the work as a message holds. Returns 0, or libfabric's error. */
static ssize_t post_message(struct ofi_lane *lane, struct ofi_work *work)
{
    struct ofi_request *request = lane->endpoint->free_requests;
    const size_t bytes = work->bytes < lane->max_msg ? work->bytes : lane->max_msg;

    if (!request)
        return -FI_EAGAIN;
    request->kind = work->kind;
    request->value = work->value;

    const ssize_t result =
        work->kind == OFI_ATOMIC ? post_atomic(lane, work, request) : post_rma(lane, work, request, bytes);
    if (result != 0)
        return result;
    lane->endpoint->free_requests = request->next_free;
    request->lane = lane;
    lane->in_flight++;
    lane->base.largest_message = bytes > lane->base.largest_message ? bytes : lane->base.largest_message;
    work->local += bytes;
    work->remote += bytes;
    work->bytes -= bytes;
    lane->posted += work->bytes == 0;
    return 0;
}

/** Posts from the backlog, in order, until something has to wait. */
static penna_status post(struct ofi_lane *lane)
{
    while (lane->posted != lane->queued && !lane->broken) {
        struct ofi_work *work = &lane->backlog[lane->posted % OFI_BACKLOG];
        const bool is_transfer = work->kind == OFI_PUT || work->kind == OFI_GET;

        if (lane->in_flight >= (is_transfer ? lane->depth : 1))
            break;

        const ssize_t result = post_message(lane, work);
        if (result == -FI_EAGAIN) {
            lane->endpoint->must_retry = true;
            break;
        }
        if (result != 0)
            return fail(lane, work->kind, (int)-result, NULL);
    }
    return PENNA_OK;
}

/** Frees the request, and returns its lane, if it still has one. */
static struct ofi_lane *retire(struct ofi_endpoint *endpoint, struct ofi_request *request)
{
    struct ofi_lane *lane = request->lane;

    request->lane = NULL;
    request->next_free = endpoint->free_requests;
    endpoint->free_requests = request;
    if (lane)
        lane->in_flight--;
    return lane;
}

static penna_status reap_error(struct ofi_endpoint *endpoint, int *lost_rank)
{
    struct fi_cq_err_entry entry = {0};
    char text[256] = "";

    if (fi_cq_readerr(endpoint->cq, &entry, 0) != 1)
        return PENNA_OK;

    struct ofi_request *request = entry.op_context;
    if (!request)
        return PGAS_FAIL(PENNA_SYSTEM_ERROR, "%s failed: %s", endpoint->info->fabric_attr->prov_name,
                         ofi.fi_strerror(entry.err));

    struct ofi_lane *lane = retire(endpoint, request);
    if (!lane)
        return PENNA_OK;
    *lost_rank = lane->base.rank;
    return fail(lane, request->kind, entry.err,
                entry.prov_errno == 0 || entry.prov_errno == entry.err
                    ? NULL
                    : fi_cq_strerror(endpoint->cq, entry.prov_errno, entry.err_data, text, sizeof text));
}

static void resume(struct ofi_lane *lane, penna_status *status, int *lost_rank)
{
    if (lane && post(lane) != PENNA_OK) {
        *status = PENNA_SYSTEM_ERROR;
        *lost_rank = lane->base.rank;
    }
}

/* Under FI_PROGRESS_MANUAL, reading the queue also serves the peers' operations. */
penna_status ofi_progress(void *state, int *lost_rank)
{
    struct ofi_endpoint *endpoint = state;
    struct fi_cq_entry done[OFI_LANE_DEPTH];
    const ssize_t count = fi_cq_read(endpoint->cq, done, OFI_LANE_DEPTH);
    const bool retries = endpoint->must_retry;
    penna_status status = PENNA_OK;

    if (count == -FI_EAVAIL)
        return reap_error(endpoint, lost_rank);
    if (count < 0 && count != -FI_EAGAIN)
        return PGAS_FAIL(PENNA_SYSTEM_ERROR, "fi_cq_read: %s", ofi.fi_strerror((int)-count));
    endpoint->must_retry = false;
    for (ssize_t i = 0; i < count; i++)
        resume(retire(endpoint, done[i].op_context), &status, lost_rank);
    for (struct ofi_lane *lane = endpoint->lanes; lane && retries; lane = lane->next)
        resume(lane, &status, lost_rank);
    return status;
}

static struct ofi_work work_on(enum ofi_kind kind, struct pgas_target target, const void *local,
                               struct fid_mr *region, size_t bytes)
{
    const struct ofi_key *key = target.key;

    return (struct ofi_work){
        .kind = kind,
        .remote = target.address - key->origin,
        .key = key->key,
        .local = (uintptr_t)local,
        .descriptor = region ? fi_mr_desc(region) : NULL,
        .bytes = bytes,
    };
}

static penna_status enqueue(struct pgas_lane *base, struct ofi_work work)
{
    struct ofi_lane *lane = (struct ofi_lane *)base;

    if (lane->queued - lane->posted == OFI_BACKLOG)
        return PGAS_FAIL(PENNA_SYSTEM_ERROR, "too many messages to rank %d are on their way", base->rank);
    if (lane->queued == lane->posted) /* so that most of the backlog's pages are never touched */
        lane->queued = lane->posted = 0;
    lane->backlog[lane->queued++ % OFI_BACKLOG] = work;
    return post(lane);
}

penna_status ofi_put(struct pgas_lane *lane, struct pgas_target target, const void *source, void *region,
                     size_t bytes)
{
    return enqueue(lane, work_on(OFI_PUT, target, source, region, bytes));
}

penna_status ofi_get(struct pgas_lane *lane, struct pgas_target source, void *into, void *region,
                     size_t bytes)
{
    return enqueue(lane, work_on(OFI_GET, source, into, region, bytes));
}

penna_status ofi_fetch_add(struct pgas_lane *lane, struct pgas_target target, uint64_t value, uint64_t *old,
                           void *region)
{
    struct ofi_work work = work_on(OFI_ATOMIC, target, old, region, sizeof *old);

    if (!((struct ofi_lane *)lane)->has_atomics)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "this rank's provider or rank %d's has no atomics", lane->rank);
    work.value = value;
    return enqueue(lane, work);
}

/* Each signal costs a round trip. A flag only rises, so one that is still last in the backlog gives way to
 * the next for its flag. */
penna_status ofi_signal(struct pgas_lane *base, struct pgas_target target, uint64_t value)
{
    struct ofi_lane *lane = (struct ofi_lane *)base;
    const struct ofi_work *last = &lane->backlog[(lane->queued - 1) % OFI_BACKLOG];
    struct ofi_work work = work_on(OFI_SIGNAL, target, NULL, NULL, sizeof value);

    if (lane->queued != lane->posted && last->kind == OFI_SIGNAL && last->key == work.key &&
        last->remote == work.remote)
        lane->queued--;
    work.value = value;
    return enqueue(base, work);
}

/* Every operation completes on delivery, so an idle lane is a flushed one. */
penna_status ofi_flush(struct pgas_lane *lane)
{
    (void)lane;
    return PENNA_OK;
}

bool ofi_is_idle(const struct pgas_lane *base)
{
    const struct ofi_lane *lane = (const struct ofi_lane *)base;

    return lane->in_flight == 0 && lane->posted == lane->queued && !lane->broken;
}

bool ofi_has_room(const struct pgas_lane *base)
{
    const struct ofi_lane *lane = (const struct ofi_lane *)base;

    return lane->queued - lane->posted < OFI_LANE_DEPTH;
}
