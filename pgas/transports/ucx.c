/* The transport over UCP, on whatever UCX finds: its worker, endpoints and keys. */
#include "pgas/transports/ucx_lane.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct ucx_calls ucx;
static const char *const names[] = {UCP_CALLS(PGAS_CALL_NAME) NULL};
static struct pgas_library library = {"libucp.so.0", names, &ucx, false};

struct ucx_worker {
    ucp_context_h context;
    ucp_worker_h worker;
    struct ucx_lane *lanes;
    uint32_t lanes_made;
    bool has_used_tcp;
};

struct lane_address {
    uint64_t number;
    char worker[PGAS_LANE_ADDRESS_BYTES - sizeof(uint64_t)];
};

static penna_status check(ucs_status_t status, const char *what)
{
    if (status == UCS_OK)
        return PENNA_OK;
    return PGAS_FAIL(status == UCS_ERR_NO_MEMORY ? PENNA_NO_MEMORY : PENNA_SYSTEM_ERROR, "%s: %s", what,
                     ucx.ucs_status_string(status));
}

/** Makes a segment hold a whole message, which UCP would otherwise cut into 8 KiB and join again. The user's
 *  sizes stand, and UCX would warn of any that no transport takes. */
static void widen_tcp_segments(ucp_config_t *config)
{
    const char *transports = getenv("UCX_TLS");
    unsigned version[3];
    char bytes[16];

    if (getenv("UCX_TCP_TX_SEG_SIZE") || getenv("UCX_TCP_RX_SEG_SIZE") ||
        (transports && (*transports == '^') == (strstr(transports, "tcp") != NULL)))
        return;
    snprintf(bytes, sizeof bytes, "%d", UCX_SEGMENT_BYTES);
    ucx.ucp_get_version(&version[0], &version[1], &version[2]);

    const bool prefixed = version[0] > 1 || version[1] >= 17;
    ucx.ucp_config_modify(config, prefixed ? "TCP_RX_SEG_SIZE" : "RX_SEG_SIZE", bytes);
    ucx.ucp_config_modify(config, prefixed ? "TCP_TX_SEG_SIZE" : "TX_SEG_SIZE", bytes);
}

static void configure(ucp_config_t *config)
{
    widen_tcp_segments(config);
    ucx.ucp_config_modify(config, "MAX_EAGER_RAILS", "1"); /* so that messages keep to one socket */
    /* The protocols that are the default from 1.16 on have no atomics over TCP on an endpoint that reports
     * its peer's failure. */
    if (!getenv("UCX_PROTO_ENABLE"))
        ucx.ucp_config_modify(config, "PROTO_ENABLE", "n");
}

static ucs_status_t deliver(void *state, const void *given, size_t given_bytes, void *data, size_t bytes,
                            const ucp_am_recv_param_t *details)
{
    struct ucx_lane *lane = ((struct ucx_worker *)state)->lanes;
    struct ucx_header header;

    (void)given_bytes;
    (void)details;
    memcpy(&header, given, sizeof header);
    while (lane && lane->number != header.lane)
        lane = lane->next;
    if (lane)
        ucx_messages_receive(&lane->messages, &header, data, bytes);
    return UCS_OK;
}

static penna_status make_worker(struct ucx_worker *worker)
{
    const ucp_worker_params_t one_thread = {.field_mask = UCP_WORKER_PARAM_FIELD_THREAD_MODE,
                                            .thread_mode = UCS_THREAD_MODE_SERIALIZED};
    const ucp_am_handler_param_t handler = {
        .field_mask = UCP_AM_HANDLER_PARAM_FIELD_ID | UCP_AM_HANDLER_PARAM_FIELD_FLAGS |
                      UCP_AM_HANDLER_PARAM_FIELD_CB | UCP_AM_HANDLER_PARAM_FIELD_ARG,
        .id = UCX_HANDLER,
        .flags = UCP_AM_FLAG_WHOLE_MSG,
        .cb = deliver,
        .arg = worker,
    };
    const penna_status status =
        check(ucx.ucp_worker_create(worker->context, &one_thread, &worker->worker), "ucp_worker_create");

    if (status != PENNA_OK)
        return status;
    return check(ucx.ucp_worker_set_am_recv_handler(worker->worker, &handler),
                 "ucp_worker_set_am_recv_handler");
}

static penna_status ucx_open(const struct pgas_settings *settings, const struct pgas_device *device,
                             const struct pgas_port *port, void **state, char *detail, size_t bytes)
{
    const ucp_params_t wanted = {.field_mask = UCP_PARAM_FIELD_FEATURES,
                                 .features = UCP_FEATURE_RMA | UCP_FEATURE_AMO64 | UCP_FEATURE_AM};
    ucp_config_t *config = NULL;
    penna_status status = pgas_library_load(&library);

    (void)settings;
    (void)device;
    (void)port;
    if (status != PENNA_OK)
        return status;
    struct ucx_worker *worker = *state = pgas_calloc(1, sizeof *worker);
    status = worker ? check(ucx.ucp_config_read(NULL, NULL, &config), "ucp_config_read") : PENNA_NO_MEMORY;
    if (status != PENNA_OK)
        return status;
    configure(config);
    status = check(ucx.ucp_init_version(UCP_API_MAJOR, UCP_API_MINOR, &wanted, config, &worker->context),
                   "ucp_init");
    ucx.ucp_config_release(config);
    snprintf(detail, bytes, "UCX %s", ucx.ucp_get_version_string());
    return status == PENNA_OK ? make_worker(worker) : status;
}

static void ucx_close(void *state)
{
    struct ucx_worker *worker = state;

    if (worker->worker)
        ucx.ucp_worker_destroy(worker->worker);
    if (worker->context)
        ucx.ucp_cleanup(worker->context);
    free(worker);
}

static penna_status ucx_progress(void *state, int *lost_rank)
{
    const struct ucx_worker *worker = state;
    penna_status status = PENNA_OK;

    ucx.ucp_worker_progress(worker->worker);
    for (struct ucx_lane *lane = worker->lanes; lane; lane = lane->next) {
        if (ucx_advance(lane) != PENNA_OK) {
            status = PENNA_SYSTEM_ERROR;
            *lost_rank = lane->base.rank;
        }
    }
    return status;
}

/* Over TCP a lane is a socket, and two while both ends connect at once. Only a lane shows whether it is. */
static int ucx_descriptors_for(const void *state, int rank)
{
    const struct ucx_worker *worker = state;

    (void)rank;
    return worker->has_used_tcp || !worker->lanes ? 2 * PGAS_LANES : 0;
}

static penna_status ucx_create_lane(void *state, int rank, struct pgas_lane **made, void *address)
{
    struct ucx_worker *worker = state;
    struct ucx_lane *lane = pgas_calloc(1, sizeof *lane);
    struct lane_address ours = {0};
    ucp_address_t *own = NULL;
    size_t bytes = 0;

    *made = (struct pgas_lane *)lane;
    if (!lane)
        return PENNA_NO_MEMORY;
    lane->base.rank = rank;
    lane->worker = worker;
    ours.number = lane->number = worker->lanes_made++;
    lane->next = worker->lanes;
    worker->lanes = lane;

    penna_status status =
        check(ucx.ucp_worker_get_address(worker->worker, &own, &bytes), "ucp_worker_get_address");
    if (status != PENNA_OK)
        return status;
    if (bytes <= sizeof ours.worker)
        memcpy(ours.worker, own, bytes);
    else
        status = PGAS_FAIL(PENNA_UNSUPPORTED,
                           "UCX's address has %zu bytes: name fewer devices in UCX_NET_DEVICES", bytes);
    ucx.ucp_worker_release_address(worker->worker, own);
    memcpy(address, &ours, sizeof ours);
    return status;
}

static void note_failure(void *lane, ucp_ep_h endpoint, ucs_status_t status)
{
    (void)endpoint;
    ((struct ucx_lane *)lane)->broken = status;
}

/** UCX 1.13 names an endpoint's transports only in print. Any other form of it counts as not TCP. */
static bool is_on_tcp(ucp_ep_h endpoint)
{
    char text[4096] = "";
    char *rest = NULL;
    FILE *stream = fmemopen(text, sizeof text - 1, "w");
    int paths = 0;
    int on_tcp = 0;

    if (!stream)
        return false;
    ucx.ucp_ep_print_info(endpoint, stream);
    fclose(stream);
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        paths += strstr(line, " lane[") != NULL;
        on_tcp += strstr(line, " lane[") && strstr(line, ":tcp/");
    }
    return paths > 0 && on_tcp == paths;
}

static penna_status ucx_connect(struct pgas_lane *base, const void *peers_address)
{
    struct ucx_lane *lane = (struct ucx_lane *)base;
    const struct lane_address *address = peers_address;
    const ucp_ep_params_t options = {
        .field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS | UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE |
                      UCP_EP_PARAM_FIELD_ERR_HANDLER,
        .address = (const ucp_address_t *)address->worker,
        .err_mode = UCP_ERR_HANDLING_MODE_PEER,
        .err_handler = {note_failure, lane},
    };
    const ucs_status_t status = ucx.ucp_ep_create(lane->worker->worker, &options, &lane->endpoint);

    if (status != UCS_OK)
        return ucx_failure(lane, status);
    lane->messages.endpoint = lane->endpoint;
    lane->messages.peers_lane = (uint32_t)address->number;
    lane->uses_am = is_on_tcp(lane->endpoint);
    lane->worker->has_used_tcp |= lane->uses_am;
    return PENNA_OK;
}

/* A forced close needs nothing of the peer, so the wait for it is short. */
static void ucx_disconnect(struct pgas_lane *base)
{
    const ucp_request_param_t forced = {.op_attr_mask = UCP_OP_ATTR_FIELD_FLAGS,
                                        .flags = UCP_EP_CLOSE_FLAG_FORCE};
    struct ucx_lane *lane = (struct ucx_lane *)base;
    struct ucx_lane **link = &lane->worker->lanes;
    ucs_status_ptr_t closing = lane->endpoint ? ucx.ucp_ep_close_nbx(lane->endpoint, &forced) : NULL;

    while (UCS_PTR_IS_PTR(closing) && ucx.ucp_request_check_status(closing) == UCS_INPROGRESS)
        ucx.ucp_worker_progress(lane->worker->worker);
    if (UCS_PTR_IS_PTR(closing))
        ucx.ucp_request_free(closing);
    if (lane->request)
        ucx.ucp_request_free(lane->request);
    if (lane->messages.ack_request)
        ucx.ucp_request_free(lane->messages.ack_request);
    while (*link != lane)
        link = &(*link)->next;
    *link = lane->next;
    free(lane);
}

static penna_status ucx_reg(void *state, void *memory, size_t bytes, void **region, void *key)
{
    const struct ucx_worker *worker = state;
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

static void ucx_dereg(void *state, void *region)
{
    ucx.ucp_mem_unmap(((struct ucx_worker *)state)->context, region);
}

static penna_status ucx_unpack_key(struct pgas_lane *lane, const void *packed, void **key)
{
    ucp_rkey_h unpacked = NULL;
    const ucs_status_t status =
        ucx.ucp_ep_rkey_unpack(((struct ucx_lane *)lane)->endpoint, packed, &unpacked);

    *key = status == UCS_OK ? unpacked : NULL;
    return check(status, "ucp_ep_rkey_unpack");
}

static void ucx_drop_key(void *key)
{
    ucx.ucp_rkey_destroy(key);
}

const struct pgas_net_ops pgas_net_ucx = {
    .name = "ucx",
    .not_auto = "it would take TCP where MPI may have a faster network",
    .open = ucx_open,
    .close = ucx_close,
    .progress = ucx_progress,
    .descriptors_for = ucx_descriptors_for,
    .create_lane = ucx_create_lane,
    .connect = ucx_connect,
    .disconnect = ucx_disconnect,
    .reg = ucx_reg,
    .dereg = ucx_dereg,
    .unpack_key = ucx_unpack_key,
    .drop_key = ucx_drop_key,
    .put = ucx_put,
    .get = ucx_get,
    .fetch_add = ucx_fetch_add,
    .signal = ucx_signal,
    .flush = ucx_flush,
    .is_idle = ucx_is_idle,
    .has_room = ucx_has_room,
};
