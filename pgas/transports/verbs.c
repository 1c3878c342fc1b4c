/* RDMA over reliable connections, on InfiniBand and RoCE: the adapter, its queue pairs and its keys. */
#include "pgas/base/arithmetic.h"
#include "pgas/transports/verbs_lane.h"

#include <errno.h>
#include <linux/capability.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Nothing is ever received, so a peer is never "not ready". */
enum { NOT_READY_RETRIES = 7, NOT_READY_TIMER = 12, HOPS = 64 };

/* RDMA reads and atomics that a lane has outstanding at once, if the adapters allow. */
enum { MOST_RD_ATOMIC = 16 };

struct address {
    union ibv_gid gid;
    uint32_t qp;
    uint32_t max_msg;
    enum ibv_mtu mtu;
    uint16_t lid;
    uint8_t rd_atomic;
    bool has_atomics;
};

/** Even ENOMEM is the adapter's or the kernel's limit here, and no reason for a plan not to fall back. */
static penna_status check(int error, const char *what)
{
    return error == 0 ? PENNA_OK : PGAS_FAIL(PENNA_SYSTEM_ERROR, "%s: %s", what, strerror(error));
}

static penna_status failure(const char *what)
{
    return PGAS_FAIL(PENNA_SYSTEM_ERROR, "%s: %s", what, strerror(errno));
}

static bool may_lock_any_amount(void)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct held[_LINUX_CAPABILITY_U32S_3] = {0};
    struct rlimit lockable = {0};

    if (syscall(SYS_capget, &header, held) == 0 && (held[0].effective & 1U << CAP_IPC_LOCK))
        return true;
    return getrlimit(RLIMIT_MEMLOCK, &lockable) == 0 && lockable.rlim_cur == RLIM_INFINITY;
}

static penna_status learn_limits(struct adapter *adapter)
{
    struct ibv_device_attr limits = {0};
    const int error = verbs.ibv_query_device(adapter->port.context, &limits);

    adapter->access = IBV_ACCESS_REMOTE_WRITE | IBV_ACCESS_REMOTE_READ |
                      (limits.atomic_cap == IBV_ATOMIC_NONE ? 0 : IBV_ACCESS_REMOTE_ATOMIC);
    adapter->rd_atomic =
        (uint8_t)min64(MOST_RD_ATOMIC, min64(limits.max_qp_rd_atom, limits.max_qp_init_rd_atom));
    return check(error, "ibv_query_device");
}

static penna_status verbs_list_ports(const struct pgas_settings *settings, const struct pgas_device *device,
                                     struct pgas_ports *ports)
{
    (void)device;
    return verbs_ports_list(settings, ports);
}

static penna_status verbs_open(const struct pgas_settings *settings, const struct pgas_device *device,
                               const struct pgas_port *port, void **state, char *detail, size_t bytes)
{
    struct adapter *adapter = *state = pgas_calloc(1, sizeof *adapter);
    const penna_status status = adapter ? verbs_port_open(settings, port, &adapter->port) : PENNA_NO_MEMORY;

    (void)device;
    if (status != PENNA_OK)
        return status;
    if (!may_lock_any_amount())
        return PGAS_FAIL(PENNA_UNSUPPORTED,
                         "the heap must be locked in memory, and ulimit -l is not unlimited");
    snprintf(detail, bytes, "%s, port %d, GID %d", adapter->port.context->device->name, adapter->port.number,
             adapter->port.gid_index);
    adapter->relaxed_ordering = settings->relaxed_ordering;
    adapter->pd = verbs.ibv_alloc_pd(adapter->port.context);
    if (!adapter->pd)
        return failure("ibv_alloc_pd");
    adapter->sink_region =
        verbs.ibv_reg_mr(adapter->pd, &adapter->sink, sizeof adapter->sink, IBV_ACCESS_LOCAL_WRITE);
    return adapter->sink_region ? learn_limits(adapter) : failure("ibv_reg_mr");
}

static void verbs_close(void *state)
{
    struct adapter *adapter = state;

    if (adapter->sink_region)
        verbs.ibv_dereg_mr(adapter->sink_region);
    if (adapter->pd)
        verbs.ibv_dealloc_pd(adapter->pd);
    if (adapter->port.context)
        verbs.ibv_close_device(adapter->port.context);
    free(adapter);
}

static penna_status create_qp(struct lane *lane)
{
    const struct adapter *adapter = lane->adapter;
    struct ibv_qp_attr initial = {.qp_state = IBV_QPS_INIT,
                                  .pkey_index = adapter->port.pkey_index,
                                  .port_num = adapter->port.number,
                                  .qp_access_flags = adapter->access};

    lane->cq = verbs.ibv_create_cq(adapter->port.context, QUEUE_DEPTH, NULL, NULL, 0);
    if (!lane->cq)
        return failure("ibv_create_cq");

    struct ibv_qp_init_attr shape = {
        .send_cq = lane->cq,
        .recv_cq = lane->cq,
        .cap = {.max_send_wr = QUEUE_DEPTH,
                .max_recv_wr = 1,
                .max_send_sge = 1,
                .max_recv_sge = 1,
                .max_inline_data = sizeof(uint64_t)},
        .qp_type = IBV_QPT_RC,
    };
    lane->qp = verbs.ibv_create_qp(adapter->pd, &shape);
    if (!lane->qp)
        return failure("ibv_create_qp");
    return check(verbs.ibv_modify_qp(lane->qp, &initial,
                                     IBV_QP_STATE | IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_ACCESS_FLAGS),
                 "initialising a queue pair");
}

static penna_status verbs_create_lane(void *state, int rank, struct pgas_lane **made, void *address)
{
    struct adapter *adapter = state;
    const struct ibv_port_attr *port = &adapter->port.attributes;
    struct lane *lane = pgas_calloc(1, sizeof *lane);

    *made = (struct pgas_lane *)lane;
    if (!lane)
        return PENNA_NO_MEMORY;
    lane->base.rank = rank;
    lane->adapter = adapter;
    lane->next = adapter->lanes;
    adapter->lanes = lane;

    const penna_status status = create_qp(lane);
    if (status == PENNA_OK)
        memcpy(address,
               &(struct address){adapter->port.gid, lane->qp->qp_num, port->max_msg_sz, port->active_mtu,
                                 port->lid, adapter->rd_atomic, adapter->access & IBV_ACCESS_REMOTE_ATOMIC},
               sizeof(struct address));
    return status;
}

static penna_status verbs_connect(struct pgas_lane *base, const void *peers_address)
{
    struct lane *lane = (struct lane *)base;
    const struct verbs_port *port = &lane->adapter->port;
    struct address peer;

    memcpy(&peer, peers_address, sizeof peer);
    lane->max_msg = peer.max_msg < port->attributes.max_msg_sz ? peer.max_msg : port->attributes.max_msg_sz;
    lane->has_atomics = peer.has_atomics && (lane->adapter->access & IBV_ACCESS_REMOTE_ATOMIC);

    struct ibv_qp_attr receiving = {
        .qp_state = IBV_QPS_RTR,
        .path_mtu = peer.mtu < port->attributes.active_mtu ? peer.mtu : port->attributes.active_mtu,
        .dest_qp_num = peer.qp,
        .max_dest_rd_atomic = lane->adapter->rd_atomic,
        .min_rnr_timer = NOT_READY_TIMER,
        .ah_attr =
            {
                .grh = {.dgid = peer.gid,
                        .sgid_index = port->gid_index,
                        .hop_limit = HOPS,
                        .traffic_class = port->traffic_class},
                .sl = port->service_level,
                .dlid = peer.lid,
                .is_global = port->attributes.link_layer == IBV_LINK_LAYER_ETHERNET ||
                             (port->attributes.flags & IBV_QPF_GRH_REQUIRED),
                .port_num = port->number,
            },
    };
    struct ibv_qp_attr sending = {.qp_state = IBV_QPS_RTS,
                                  .timeout = port->ack_timeout,
                                  .retry_cnt = port->retry_count,
                                  .rnr_retry = NOT_READY_RETRIES,
                                  .max_rd_atomic = (uint8_t)min64(lane->adapter->rd_atomic, peer.rd_atomic)};
    int error = verbs.ibv_modify_qp(lane->qp, &receiving,
                                    IBV_QP_STATE | IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN |
                                        IBV_QP_RQ_PSN | IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER);
    if (error == 0)
        error = verbs.ibv_modify_qp(lane->qp, &sending,
                                    IBV_QP_STATE | IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY |
                                        IBV_QP_SQ_PSN | IBV_QP_MAX_QP_RD_ATOMIC);
    return error == 0
               ? PENNA_OK
               : PGAS_FAIL(PENNA_SYSTEM_ERROR, "connecting to rank %d: %s", base->rank, strerror(error));
}

static void verbs_disconnect(struct pgas_lane *base)
{
    struct lane *lane = (struct lane *)base;
    struct lane **link = &lane->adapter->lanes;

    if (lane->qp)
        verbs.ibv_destroy_qp(lane->qp);
    if (lane->cq)
        verbs.ibv_destroy_cq(lane->cq);
    while (*link != lane)
        link = &(*link)->next;
    *link = lane->next;
    free(lane);
}

/* With no dma-buf, or an adapter that takes none, GPU memory needs the kernel's peer memory module. */
static struct ibv_mr *register_range(const struct adapter *adapter, void *memory, size_t bytes,
                                     int descriptor, unsigned access)
{
    struct ibv_mr *made = NULL;

    access |= IBV_ACCESS_LOCAL_WRITE;
    if (descriptor >= 0)
        made = verbs.ibv_reg_dmabuf_mr(adapter->pd, 0, bytes, (uintptr_t)memory, descriptor, (int)access);
    return made ? made : verbs.ibv_reg_mr_iova2(adapter->pd, memory, bytes, (uintptr_t)memory, access);
}

static penna_status verbs_reg_device(void *state, void *memory, size_t bytes, int descriptor, void **region,
                                     void *key)
{
    const struct adapter *adapter = state;
    struct region *made = *region = pgas_calloc(1, sizeof *made);

    if (!made)
        return PENNA_NO_MEMORY;
    made->ordered = register_range(adapter, memory, bytes, descriptor, adapter->access);
    if (!made->ordered)
        return failure("ibv_reg_mr");
    if (adapter->relaxed_ordering)
        made->for_puts = register_range(adapter, memory, bytes, descriptor,
                                        IBV_ACCESS_REMOTE_WRITE | IBV_ACCESS_RELAXED_ORDERING);
    if (!made->for_puts)
        made->for_puts = made->ordered;
    memcpy(key, &(struct rkeys){made->ordered->rkey, made->for_puts->rkey}, sizeof(struct rkeys));
    return PENNA_OK;
}

static penna_status verbs_reg(void *state, void *memory, size_t bytes, void **region, void *key)
{
    return verbs_reg_device(state, memory, bytes, -1, region, key);
}

static void verbs_dereg(void *state, void *registered)
{
    struct region *region = registered;

    (void)state;
    if (region->for_puts != region->ordered)
        verbs.ibv_dereg_mr(region->for_puts);
    if (region->ordered)
        verbs.ibv_dereg_mr(region->ordered);
    free(region);
}

static penna_status verbs_unpack_key(struct pgas_lane *lane, const void *packed, void **key)
{
    (void)lane;
    memcpy((void *)key, packed, sizeof(struct rkeys));
    return PENNA_OK;
}

static void verbs_drop_key(void *key)
{
    (void)key;
}

const struct pgas_net_ops pgas_net_verbs = {
    .name = "verbs",
    .list_ports = verbs_list_ports,
    .open = verbs_open,
    .close = verbs_close,
    .progress = verbs_progress,
    .create_lane = verbs_create_lane,
    .connect = verbs_connect,
    .disconnect = verbs_disconnect,
    .reg = verbs_reg,
    .reg_device = verbs_reg_device,
    .dereg = verbs_dereg,
    .unpack_key = verbs_unpack_key,
    .drop_key = verbs_drop_key,
    .put = verbs_put,
    .get = verbs_get,
    .fetch_add = verbs_fetch_add,
    .signal = verbs_signal,
    .flush = verbs_flush,
    .is_idle = verbs_is_idle,
    .has_room = verbs_has_room,
};
