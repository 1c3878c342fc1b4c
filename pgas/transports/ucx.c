/* Puts, gets and atomics over UCP, on whatever UCX finds, TCP included. There the target must make progress
 * too. UCP orders nothing, so a signal or an atomic waits in a queue for a flush of its lane. */
#include "pgas/base/library.h"
#include "pgas/transports/wire.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucp/api/ucp.h>

#define UCP_CALLS(ROW)              \
    ROW(ucp_atomic_op_nbx)          \
    ROW(ucp_cleanup)                \
    ROW(ucp_config_modify)          \
    ROW(ucp_config_read)            \
    ROW(ucp_config_release)         \
    ROW(ucp_ep_close_nbx)           \
    ROW(ucp_ep_create)              \
    ROW(ucp_ep_flush_nbx)           \
    ROW(ucp_ep_rkey_unpack)         \
    ROW(ucp_get_nbx)                \
    ROW(ucp_get_version_string)     \
    ROW(ucp_init_version)           \
    ROW(ucp_mem_map)                \
    ROW(ucp_mem_unmap)              \
    ROW(ucp_put_nbx)                \
    ROW(ucp_request_check_status)   \
    ROW(ucp_request_free)           \
    ROW(ucp_rkey_buffer_release)    \
    ROW(ucp_rkey_destroy)           \
    ROW(ucp_rkey_pack)              \
    ROW(ucp_worker_create)          \
    ROW(ucp_worker_destroy)         \
    ROW(ucp_worker_get_address)     \
    ROW(ucp_worker_progress)        \
    ROW(ucp_worker_release_address) \
    ROW(ucs_status_string)

static struct {
    UCP_CALLS(PGAS_CALL_MEMBER)
} ucx;
static const char *const names[] = {UCP_CALLS(PGAS_CALL_NAME) NULL};
static struct pgas_library library = {"libucp.so.0", names, &ucx, false};

enum { MOST_SIGNALS = 64 }; /* an exchange has at most eight on their way */
enum { MOST_LOOSE = 256 }; /* UCP queues without limit, so every so many transfers take a place among those */
enum phase { WAITING, FLUSHING, SENDING };

struct signal {
    struct pgas_target target; /* with no key, for a flush alone */
    struct pgas_atomic atomic; /* only its value, for a plain signal */
    uint64_t *old;             /* NULL for a plain signal */
};

struct lane {
    struct pgas_lane base;
    struct worker *worker;
    struct lane *next;
    ucp_ep_h endpoint;
    ucs_status_t broken;
    bool unflushed; /* something has been started since the last flush was */
    int loose;      /* puts and gets since the last signal was queued */

    struct signal signals[MOST_SIGNALS];
    unsigned sent;
    unsigned queued;
    enum phase phase; /* of the oldest */
    void *request;
};

struct worker {
    ucp_context_h context;
    ucp_worker_h worker;
    struct lane *lanes;
};

static const ucp_request_param_t no_options;

static penna_status check(ucs_status_t status, const char *what)
{
    if (status == UCS_OK)
        return PENNA_OK;
    return PGAS_FAIL(status == UCS_ERR_NO_MEMORY ? PENNA_NO_MEMORY : PENNA_SYSTEM_ERROR, "%s: %s", what,
                     ucx.ucs_status_string(status));
}

static penna_status lane_failure(const struct lane *lane, ucs_status_t status)
{
    return PGAS_FAIL(PENNA_SYSTEM_ERROR, "UCX could not reach rank %d: %s", lane->base.rank,
                     ucx.ucs_status_string(status));
}

/** Over TCP, UCP cuts a put into segments and acknowledges each. Its own 8 KiB make that three times slower
 *  than these. The user's sizes stand, and UCX would warn of any that no transport takes. */
static void widen_tcp_segments(ucp_config_t *config)
{
    const char *transports = getenv("UCX_TLS");

    if (getenv("UCX_TCP_TX_SEG_SIZE") || getenv("UCX_TCP_RX_SEG_SIZE") ||
        (transports && (*transports == '^') == (strstr(transports, "tcp") != NULL)))
        return;
    ucx.ucp_config_modify(config, "RX_SEG_SIZE", "256k");
    ucx.ucp_config_modify(config, "TX_SEG_SIZE", "256k");
}

static penna_status ucx_open(const struct pgas_settings *settings, int place, void **state, char *detail,
                             size_t bytes)
{
    const ucp_params_t wanted = {.field_mask = UCP_PARAM_FIELD_FEATURES,
                                 .features = UCP_FEATURE_RMA | UCP_FEATURE_AMO64};
    const ucp_worker_params_t one_thread = {.field_mask = UCP_WORKER_PARAM_FIELD_THREAD_MODE,
                                            .thread_mode = UCS_THREAD_MODE_SERIALIZED};
    ucp_config_t *config = NULL;
    penna_status status = pgas_library_load(&library);

    (void)settings;
    (void)place;
    if (status != PENNA_OK)
        return status;
    struct worker *worker = *state = pgas_calloc(1, sizeof *worker);
    status = worker ? check(ucx.ucp_config_read(NULL, NULL, &config), "ucp_config_read") : PENNA_NO_MEMORY;
    if (status != PENNA_OK)
        return status;
    widen_tcp_segments(config);
    status = check(ucx.ucp_init_version(UCP_API_MAJOR, UCP_API_MINOR, &wanted, config, &worker->context),
                   "ucp_init");
    ucx.ucp_config_release(config);
    snprintf(detail, bytes, "UCX %s", ucx.ucp_get_version_string());
    return status == PENNA_OK ? check(ucx.ucp_worker_create(worker->context, &one_thread, &worker->worker),
                                      "ucp_worker_create")
                              : status;
}

static void ucx_close(void *state)
{
    struct worker *worker = state;

    if (worker->worker)
        ucx.ucp_worker_destroy(worker->worker);
    if (worker->context)
        ucx.ucp_cleanup(worker->context);
    free(worker);
}

static ucs_status_ptr_t start_atomic(const struct lane *lane, const struct signal *signal)
{
    const struct pgas_atomic *atomic = &signal->atomic;
    const ucp_request_param_t options = {
        .op_attr_mask =
            UCP_OP_ATTR_FIELD_DATATYPE | (atomic->kind == PGAS_ADD ? 0 : UCP_OP_ATTR_FIELD_REPLY_BUFFER),
        .datatype = ucp_dt_make_contig(sizeof atomic->value),
        .reply_buffer = signal->old,
    };
    const uint64_t *operand = &atomic->value;
    ucp_atomic_op_t opcode = atomic->kind == PGAS_SWAP ? UCP_ATOMIC_OP_SWAP : UCP_ATOMIC_OP_ADD;

    if (atomic->kind == PGAS_COMPARE_SWAP) { /* UCP takes the new value from where it leaves the old */
        opcode = UCP_ATOMIC_OP_CSWAP;
        operand = &atomic->expected;
        *signal->old = atomic->value;
    }
    return ucx.ucp_atomic_op_nbx(lane->endpoint, opcode, operand, 1, signal->target.address,
                                 signal->target.key, &options);
}

static ucs_status_ptr_t start_signal(struct lane *lane, const struct signal *signal)
{
    lane->unflushed |= !signal->old || signal->atomic.kind == PGAS_ADD; /* the others end with an answer */
    if (signal->old)
        return start_atomic(lane, signal);
    return ucx.ucp_put_nbx(lane->endpoint, &signal->atomic.value, sizeof signal->atomic.value,
                           signal->target.address, signal->target.key, &no_options);
}

static ucs_status_ptr_t start_flush(struct lane *lane)
{
    const bool needed = lane->unflushed;

    lane->unflushed = false;
    return needed ? ucx.ucp_ep_flush_nbx(lane->endpoint, &no_options) : NULL;
}

/** Takes the lane's signals as far as they go: UCS_INPROGRESS if one is left. */
static ucs_status_t send_signals(struct lane *lane)
{
    while (lane->sent != lane->queued) {
        const struct signal *signal = &lane->signals[lane->sent % MOST_SIGNALS];
        const ucs_status_t status = lane->request ? ucx.ucp_request_check_status(lane->request) : UCS_OK;
        ucs_status_ptr_t started = NULL;

        if (status != UCS_OK)
            return status;
        if (lane->request)
            ucx.ucp_request_free(lane->request);
        if (lane->phase == WAITING)
            started = start_flush(lane);
        else if (lane->phase == FLUSHING && signal->target.key)
            started = start_signal(lane, signal);
        lane->request = UCS_PTR_IS_ERR(started) ? NULL : started;
        if (UCS_PTR_IS_ERR(started))
            return UCS_PTR_STATUS(started);
        lane->sent += lane->phase == SENDING;
        lane->phase = lane->phase == SENDING ? WAITING : lane->phase + 1;
    }
    return UCS_OK;
}

/* A peer that has closed its end matters only once there is something to send to it. */
static penna_status advance(struct lane *lane)
{
    const ucs_status_t status =
        lane->broken != UCS_OK && lane->sent != lane->queued ? lane->broken : send_signals(lane);

    return status == UCS_OK || status == UCS_INPROGRESS ? PENNA_OK : lane_failure(lane, status);
}

static penna_status ucx_progress(void *state)
{
    const struct worker *worker = state;
    penna_status status = PENNA_OK;

    ucx.ucp_worker_progress(worker->worker);
    for (struct lane *lane = worker->lanes; lane && status == PENNA_OK; lane = lane->next)
        status = advance(lane);
    return status;
}

static penna_status ucx_offer(void *state, int rank, struct pgas_lane **made, void *address)
{
    struct worker *worker = state;
    struct lane *lane = pgas_calloc(1, sizeof *lane);
    ucp_address_t *own = NULL;
    size_t bytes = 0;

    *made = (struct pgas_lane *)lane;
    if (!lane)
        return PENNA_NO_MEMORY;
    lane->base.rank = rank;
    lane->worker = worker;
    lane->next = worker->lanes;
    worker->lanes = lane;

    penna_status status =
        check(ucx.ucp_worker_get_address(worker->worker, &own, &bytes), "ucp_worker_get_address");
    if (status != PENNA_OK)
        return status;
    if (bytes <= PGAS_LANE_ADDRESS_BYTES)
        memcpy(address, own, bytes);
    else
        status = PGAS_FAIL(PENNA_UNSUPPORTED,
                           "UCX's address has %zu bytes: name fewer devices in UCX_NET_DEVICES", bytes);
    ucx.ucp_worker_release_address(worker->worker, own);
    return status;
}

static void note_failure(void *lane, ucp_ep_h endpoint, ucs_status_t status)
{
    (void)endpoint;
    ((struct lane *)lane)->broken = status;
}

static penna_status ucx_connect(struct pgas_lane *base, const void *peers_address)
{
    struct lane *lane = (struct lane *)base;
    const ucp_ep_params_t options = {
        .field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS | UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE |
                      UCP_EP_PARAM_FIELD_ERR_HANDLER,
        .address = peers_address,
        .err_mode = UCP_ERR_HANDLING_MODE_PEER,
        .err_handler = {note_failure, lane},
    };
    const ucs_status_t status = ucx.ucp_ep_create(lane->worker->worker, &options, &lane->endpoint);

    return status == UCS_OK ? PENNA_OK : lane_failure(lane, status);
}

/* A forced close needs nothing of the peer, so the wait for it is short. */
static void ucx_disconnect(struct pgas_lane *base)
{
    const ucp_request_param_t forced = {.op_attr_mask = UCP_OP_ATTR_FIELD_FLAGS,
                                        .flags = UCP_EP_CLOSE_FLAG_FORCE};
    struct lane *lane = (struct lane *)base;
    struct lane **link = &lane->worker->lanes;
    ucs_status_ptr_t closing = lane->endpoint ? ucx.ucp_ep_close_nbx(lane->endpoint, &forced) : NULL;

    while (UCS_PTR_IS_PTR(closing) && ucx.ucp_request_check_status(closing) == UCS_INPROGRESS)
        ucx.ucp_worker_progress(lane->worker->worker);
    if (UCS_PTR_IS_PTR(closing))
        ucx.ucp_request_free(closing);
    if (lane->request)
        ucx.ucp_request_free(lane->request);
    while (*link != lane)
        link = &(*link)->next;
    *link = lane->next;
    free(lane);
}

static penna_status ucx_enrol(void *state, void *memory, size_t bytes, void **region, void *key)
{
    const struct worker *worker = state;
    const ucp_mem_map_params_t range = {.field_mask =
                                            UCP_MEM_MAP_PARAM_FIELD_ADDRESS | UCP_MEM_MAP_PARAM_FIELD_LENGTH,
                                        .address = memory,
                                        .length = bytes};
    ucp_mem_h handle = NULL;
    void *packed = NULL;
    size_t length = 0;
    penna_status status = check(ucx.ucp_mem_map(worker->context, &range, &handle), "ucp_mem_map");

    if (status != PENNA_OK)
        return status;
    *region = handle;
    status = check(ucx.ucp_rkey_pack(worker->context, handle, &packed, &length), "ucp_rkey_pack");
    if (status != PENNA_OK)
        return status;
    if (length <= PGAS_KEY_BYTES)
        memcpy(key, packed, length);
    else
        status = PGAS_FAIL(PENNA_UNSUPPORTED,
                           "UCX's key has %zu bytes: name fewer devices in UCX_NET_DEVICES", length);
    ucx.ucp_rkey_buffer_release(packed);
    return status;
}

static void ucx_withdraw(void *state, void *region)
{
    ucx.ucp_mem_unmap(((struct worker *)state)->context, region);
}

static penna_status ucx_unpack_key(struct pgas_lane *lane, const void *packed, void **key)
{
    ucp_rkey_h unpacked = NULL;
    const ucs_status_t status = ucx.ucp_ep_rkey_unpack(((struct lane *)lane)->endpoint, packed, &unpacked);

    *key = status == UCS_OK ? unpacked : NULL;
    return check(status, "ucp_ep_rkey_unpack");
}

static void ucx_drop_key(void *key)
{
    ucx.ucp_rkey_destroy(key);
}

static penna_status enqueue(struct pgas_lane *base, struct signal signal)
{
    struct lane *lane = (struct lane *)base;

    if (lane->queued - lane->sent == MOST_SIGNALS)
        return lane_failure(lane, UCS_ERR_NO_RESOURCE);
    lane->signals[lane->queued++ % MOST_SIGNALS] = signal;
    lane->loose = 0;
    return advance(lane);
}

static penna_status ucx_signal(struct pgas_lane *lane, struct pgas_target target, uint64_t value)
{
    return enqueue(lane, (struct signal){target, {.value = value}, NULL});
}

static penna_status ucx_atomic(struct pgas_lane *lane, struct pgas_target target, struct pgas_atomic atomic,
                               uint64_t *old, void *region)
{
    (void)region;
    return enqueue(lane, (struct signal){target, atomic, old});
}

static penna_status ucx_flush(struct pgas_lane *lane)
{
    return enqueue(lane, (struct signal){0});
}

/** A put or get that has been @p started goes on by itself, and the next flush covers it. */
static penna_status let_go(struct lane *lane, ucs_status_ptr_t started, size_t bytes)
{
    if (UCS_PTR_IS_ERR(started))
        return lane_failure(lane, UCS_PTR_STATUS(started));
    if (started)
        ucx.ucp_request_free(started);
    lane->base.largest_message = bytes > lane->base.largest_message ? bytes : lane->base.largest_message;
    lane->unflushed = true;
    return ++lane->loose < MOST_LOOSE ? PENNA_OK : ucx_flush(&lane->base);
}

static penna_status ucx_put(struct pgas_lane *base, struct pgas_target target, const void *source,
                            void *region, size_t bytes)
{
    struct lane *lane = (struct lane *)base;

    (void)region;
    return let_go(
        lane, ucx.ucp_put_nbx(lane->endpoint, source, bytes, target.address, target.key, &no_options), bytes);
}

static penna_status ucx_get(struct pgas_lane *base, struct pgas_target source, void *into, void *region,
                            size_t bytes)
{
    struct lane *lane = (struct lane *)base;

    (void)region;
    return let_go(lane, ucx.ucp_get_nbx(lane->endpoint, into, bytes, source.address, source.key, &no_options),
                  bytes);
}

static bool ucx_is_idle(const struct pgas_lane *base)
{
    const struct lane *lane = (const struct lane *)base;

    return lane->sent == lane->queued;
}

static bool ucx_has_room(const struct pgas_lane *base)
{
    const struct lane *lane = (const struct lane *)base;

    return lane->queued - lane->sent < MOST_SIGNALS / 4;
}

const struct pgas_wire pgas_wire_ucx = {
    .name = "ucx",
    .by_name_only = "it would take TCP where MPI may have a faster network",
    .swaps = true,
    .open = ucx_open,
    .close = ucx_close,
    .progress = ucx_progress,
    .offer = ucx_offer,
    .connect = ucx_connect,
    .disconnect = ucx_disconnect,
    .enrol = ucx_enrol,
    .withdraw = ucx_withdraw,
    .unpack_key = ucx_unpack_key,
    .drop_key = ucx_drop_key,
    .put = ucx_put,
    .get = ucx_get,
    .atomic = ucx_atomic,
    .signal = ucx_signal,
    .flush = ucx_flush,
    .is_idle = ucx_is_idle,
    .has_room = ucx_has_room,
};
