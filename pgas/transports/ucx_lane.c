#include "pgas/transports/ucx_lane.h"

/* A transfer is detached if its UCP request is freed before it completes. UCP queues those without limit, so
 * after so many a flush takes a place in the lane's queue. */
enum { MOST_DETACHED = 256 };

static const ucp_request_param_t no_options;

penna_status ucx_failure(const struct ucx_lane *lane, ucs_status_t status)
{
    return PGAS_FAIL(PENNA_SYSTEM_ERROR, "UCX could not reach rank %d: %s", lane->base.rank,
                     ucx.ucs_status_string(status));
}

static ucs_status_ptr_t start_atomic(const struct ucx_lane *lane, const struct ucx_task *task)
{
    const ucp_request_param_t options = {
        .op_attr_mask = UCP_OP_ATTR_FIELD_DATATYPE | UCP_OP_ATTR_FIELD_REPLY_BUFFER,
        .datatype = ucp_dt_make_contig(sizeof task->value),
        .reply_buffer = task->old,
    };

    return ucx.ucp_atomic_op_nbx(lane->endpoint, UCP_ATOMIC_OP_ADD, &task->value, 1, task->target.address,
                                 task->target.key, &options);
}

static ucs_status_ptr_t start_signal(struct ucx_lane *lane, const struct ucx_task *task)
{
    if (lane->uses_am)
        return ucx_messages_signal(&lane->messages, task->target.address, task->value);
    lane->unflushed = true;
    return ucx.ucp_put_nbx(lane->endpoint, &task->value, sizeof task->value, task->target.address,
                           task->target.key, &no_options);
}

static ucs_status_ptr_t start_fragment(struct ucx_lane *lane, struct ucx_task *task)
{
    const size_t bytes = task->bytes < UCX_FRAGMENT_BYTES ? task->bytes : UCX_FRAGMENT_BYTES;
    ucs_status_ptr_t started = ucx_messages_put(&lane->messages, task->target.address, task->source, bytes);

    task->target.address += bytes;
    task->source += bytes;
    task->bytes -= bytes;
    return started;
}

static ucs_status_ptr_t start_flush(struct ucx_lane *lane)
{
    const bool needed = lane->unflushed;

    lane->unflushed = false;
    return needed ? ucx.ucp_ep_flush_nbx(lane->endpoint, &no_options) : NULL;
}

/** A put or signal cannot overtake earlier messages. The other tasks wait until those are acknowledged. */
static bool needs_ack(const struct ucx_task *task)
{
    return task->kind == UCX_ATOMIC || task->kind == UCX_FLUSH;
}

static ucs_status_ptr_t start_phase(struct ucx_lane *lane, struct ucx_task *task)
{
    switch (lane->phase) {
    case UCX_TO_FLUSH:
        lane->phase = UCX_TO_ACK;
        return task->kind == UCX_PUT ? NULL : start_flush(lane);
    case UCX_TO_ACK:
        lane->phase = UCX_TO_SEND;
        return needs_ack(task) ? ucx_request_ack(&lane->messages) : NULL;
    case UCX_TO_SEND:
        lane->phase = task->bytes > UCX_FRAGMENT_BYTES ? UCX_TO_SEND : UCX_SENDING;
        if (task->kind == UCX_PUT)
            return start_fragment(lane, task);
        if (task->kind == UCX_SIGNAL)
            return start_signal(lane, task);
        return task->kind == UCX_ATOMIC ? start_atomic(lane, task) : NULL;
    default:
        lane->phase = UCX_TO_FLUSH;
        lane->done++;
        return NULL;
    }
}

/** UCS_INPROGRESS if a task is left. */
static ucs_status_t run_tasks(struct ucx_lane *lane)
{
    ucs_status_t status = UCS_OK;

    while (lane->done != lane->queued && status == UCS_OK) {
        struct ucx_task *task = &lane->tasks[lane->done % UCX_QUEUE_LENGTH];

        status = ucx_test(&lane->request);
        if (status != UCS_OK)
            return status;
        if (lane->phase == UCX_TO_SEND && needs_ack(task) && ucx_ack_pending(&lane->messages))
            return UCS_INPROGRESS;
        status = ucx_keep(start_phase(lane, task), &lane->request);
    }
    return status;
}

static bool has_sent_all(const struct ucx_lane *lane)
{
    return lane->done == lane->queued && !ucx_ack_pending(&lane->messages);
}

/* A peer that has closed its end matters only while there is something to send to it. */
penna_status ucx_advance(struct ucx_lane *lane)
{
    if (lane->messages.out_of_order)
        return PGAS_FAIL(PENNA_SYSTEM_ERROR, "UCX delivered the messages of rank %d out of order",
                         lane->base.rank);
    ucx_send_ack(&lane->messages);

    const ucs_status_t status =
        lane->broken != UCS_OK && !has_sent_all(lane) ? lane->broken : run_tasks(lane);
    return status == UCS_OK || status == UCS_INPROGRESS ? PENNA_OK : ucx_failure(lane, status);
}

static penna_status enqueue(struct pgas_lane *base, struct ucx_task task)
{
    struct ucx_lane *lane = (struct ucx_lane *)base;

    if (lane->queued - lane->done == UCX_QUEUE_LENGTH)
        return ucx_failure(lane, UCS_ERR_NO_RESOURCE);
    lane->tasks[lane->queued++ % UCX_QUEUE_LENGTH] = task;
    lane->detached = task.kind == UCX_PUT ? lane->detached : 0;
    return ucx_advance(lane);
}

penna_status ucx_signal(struct pgas_lane *base, struct pgas_target target, uint64_t value)
{
    return enqueue(base, (struct ucx_task){.kind = UCX_SIGNAL, .target = target, .value = value});
}

penna_status ucx_fetch_add(struct pgas_lane *base, struct pgas_target target, uint64_t value, uint64_t *old,
                           void *region)
{
    (void)region;
    return enqueue(base, (struct ucx_task){.kind = UCX_ATOMIC, .target = target, .value = value, .old = old});
}

penna_status ucx_flush(struct pgas_lane *base)
{
    return enqueue(base, (struct ucx_task){.kind = UCX_FLUSH});
}

/** Frees the request of a @p started put or get. UCP carries on, and the next flush covers it. */
static penna_status detach(struct ucx_lane *lane, ucs_status_ptr_t started)
{
    if (UCS_PTR_IS_ERR(started))
        return ucx_failure(lane, UCS_PTR_STATUS(started));
    if (started)
        ucx.ucp_request_free(started);
    lane->unflushed = true;
    return ++lane->detached < MOST_DETACHED ? PENNA_OK : ucx_flush(&lane->base);
}

static void note_length(struct pgas_lane *base, size_t bytes)
{
    base->largest_message = bytes > base->largest_message ? bytes : base->largest_message;
}

/* Half the queue is kept for signals. Puts that find the rest full are left to UCP. */
penna_status ucx_put(struct pgas_lane *base, struct pgas_target target, const void *source, void *region,
                     size_t bytes)
{
    struct ucx_lane *lane = (struct ucx_lane *)base;

    (void)region;
    note_length(base, bytes);
    if (lane->uses_am && lane->queued - lane->done < UCX_QUEUE_LENGTH / 2)
        return enqueue(
            base, (struct ucx_task){.kind = UCX_PUT, .target = target, .source = source, .bytes = bytes});
    return detach(lane,
                  ucx.ucp_put_nbx(lane->endpoint, source, bytes, target.address, target.key, &no_options));
}

penna_status ucx_get(struct pgas_lane *base, struct pgas_target source, void *into, void *region,
                     size_t bytes)
{
    struct ucx_lane *lane = (struct ucx_lane *)base;

    (void)region;
    note_length(base, bytes);
    return detach(lane,
                  ucx.ucp_get_nbx(lane->endpoint, into, bytes, source.address, source.key, &no_options));
}

bool ucx_is_idle(const struct pgas_lane *base)
{
    const struct ucx_lane *lane = (const struct ucx_lane *)base;

    return has_sent_all(lane) && !lane->messages.ack_request;
}

bool ucx_has_room(const struct pgas_lane *base)
{
    const struct ucx_lane *lane = (const struct ucx_lane *)base;

    return lane->queued - lane->done < UCX_QUEUE_LENGTH / 4;
}
