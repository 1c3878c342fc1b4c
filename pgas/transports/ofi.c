/* The transport over libfabric, for Slingshot and EFA: its endpoint, its peers' addresses and its keys. */
#include "pgas/transports/ofi_lane.h"

#include <rdma/fi_atomic.h>
#include <rdma/fi_cm.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A build with older headers may run with a library that has this option. */
#if FI_MAJOR_VERSION == 1 && FI_MINOR_VERSION < 18
enum { FI_OPT_CUDA_API_PERMITTED = 10 };
#endif

struct address {
    char name[1024]; /* the endpoint's */
    char provider[64];
    uint32_t format;
    bool has_atomics;
    uint64_t max_msg;
};

_Static_assert(sizeof(struct address) <= PGAS_LANE_ADDRESS_BYTES, "it fits");

/** Even FI_ENOMEM may be the adapter's limit, and is no reason for a plan not to fall back. */
static penna_status check(int result, const char *what)
{
    return result == 0 ? PENNA_OK : PGAS_FAIL(PENNA_SYSTEM_ERROR, "%s: %s", what, ofi.fi_strerror(-result));
}

/** Leaves a @p region to close even after a failure, or NULL. The heap's pages are all allocated. */
static penna_status register_memory(struct ofi_endpoint *endpoint, void *memory, size_t bytes,
                                    uint64_t access, enum fi_hmem_iface iface, struct fid_mr **region)
{
    const struct iovec range = {memory, bytes};
    const struct fi_mr_attr attributes = {
        .mr_iov = &range,
        .iov_count = 1,
        .access = access,
        .requested_key = endpoint->keys_made++,
        .iface = iface,
        .device.cuda = iface == FI_HMEM_CUDA ? endpoint->gpu : 0,
    };
    struct fid_mr *made = NULL;
    penna_status status = check(fi_mr_regattr(endpoint->domain, &attributes, 0, &made), "fi_mr_regattr");

    *region = status == PENNA_OK ? made : NULL;
    if (status != PENNA_OK || !(endpoint->info->domain_attr->mr_mode & FI_MR_ENDPOINT))
        return status;
    status = check(fi_mr_bind(made, &endpoint->ep->fid, 0), "fi_mr_bind");
    return status == PENNA_OK ? check(fi_mr_enable(made), "fi_mr_enable") : status;
}

static penna_status open_domain(struct ofi_endpoint *endpoint)
{
    struct fi_av_attr addresses = {.type = FI_AV_TABLE};
    struct fi_cq_attr completions = {
        .size = OFI_REQUESTS, .format = FI_CQ_FORMAT_CONTEXT, .wait_obj = FI_WAIT_NONE};
    penna_status status =
        check(ofi.fi_fabric(endpoint->info->fabric_attr, &endpoint->fabric, NULL), "fi_fabric");

    if (status == PENNA_OK)
        status = check(fi_domain(endpoint->fabric, endpoint->info, &endpoint->domain, NULL), "fi_domain");
    if (status == PENNA_OK)
        status = check(fi_av_open(endpoint->domain, &addresses, &endpoint->av, NULL), "fi_av_open");
    if (status == PENNA_OK)
        status = check(fi_cq_open(endpoint->domain, &completions, &endpoint->cq, NULL), "fi_cq_open");
    return status;
}

/** Returns why the endpoint cannot take GPU memory, or NULL. A copy by CUDA, in the proxy thread, could
 *  queue behind the kernel that waits for it. */
static const char *forbid_cuda_calls(const struct ofi_endpoint *endpoint)
{
    const bool permitted = false;

    if (!(endpoint->info->caps & FI_HMEM))
        return "the provider has no FI_HMEM";
    if (fi_setopt(&endpoint->ep->fid, FI_OPT_ENDPOINT, FI_OPT_CUDA_API_PERMITTED, &permitted,
                  sizeof permitted) != 0)
        return "the provider may copy GPU memory by CUDA calls (FI_OPT_CUDA_API_PERMITTED)";
    return NULL;
}

static penna_status open_endpoint(struct ofi_endpoint *endpoint)
{
    penna_status status =
        check(fi_endpoint(endpoint->domain, endpoint->info, &endpoint->ep, NULL), "fi_endpoint");

    if (status != PENNA_OK)
        return status;
    endpoint->no_hmem = forbid_cuda_calls(endpoint);
    status = check(fi_ep_bind(endpoint->ep, &endpoint->av->fid, 0), "fi_ep_bind");
    if (status == PENNA_OK)
        status = check(fi_ep_bind(endpoint->ep, &endpoint->cq->fid, FI_TRANSMIT | FI_RECV), "fi_ep_bind");
    return status == PENNA_OK ? check(fi_enable(endpoint->ep), "fi_enable") : status;
}

static penna_status open_requests(struct ofi_endpoint *endpoint)
{
    for (int i = 1; i < OFI_REQUESTS; i++)
        endpoint->requests[i - 1].next_free = &endpoint->requests[i];
    endpoint->free_requests = endpoint->requests;
    return register_memory(endpoint, endpoint->requests, sizeof endpoint->requests, FI_READ | FI_WRITE,
                           FI_HMEM_SYSTEM, &endpoint->requests_region);
}

static bool has_atomics(const struct ofi_endpoint *endpoint)
{
    size_t count = 0;

    return (endpoint->info->caps & FI_ATOMIC) &&
           fi_fetch_atomicvalid(endpoint->ep, FI_UINT64, FI_SUM, &count) == 0;
}

static bool wants_hmem(const struct pgas_settings *settings, const struct pgas_device *device)
{
    return device->space->asynchronous && settings->gpudirect != PGAS_NEVER;
}

static penna_status ofi_list_ports(const struct pgas_settings *settings, const struct pgas_device *device,
                                   struct pgas_ports *ports)
{
    return ofi_ports_list(settings, wants_hmem(settings, device), ports);
}

static penna_status ofi_open(const struct pgas_settings *settings, const struct pgas_device *device,
                             const struct pgas_port *port, void **state, char *detail, size_t bytes)
{
    struct ofi_endpoint *endpoint = *state = pgas_calloc(1, sizeof *endpoint);
    penna_status status = endpoint
                              ? ofi_port_find(settings, wants_hmem(settings, device), port, &endpoint->info)
                              : PENNA_NO_MEMORY;

    if (status != PENNA_OK)
        return status;
    endpoint->gpu = device->ordinal;
    status = open_domain(endpoint);
    if (status == PENNA_OK)
        status = open_endpoint(endpoint);
    if (status == PENNA_OK)
        status = open_requests(endpoint);

    const char *provider = endpoint->info->fabric_attr->prov_name;
    if (status != PENNA_OK)
        return PGAS_FAIL(status, "%s on %s: %s", provider, ofi_adapter_name(endpoint->info), pgas_message());
    snprintf(detail, bytes, "libfabric %u.%u, %s on %s%s", FI_MAJOR(ofi.fi_version()),
             FI_MINOR(ofi.fi_version()), provider, ofi_adapter_name(endpoint->info),
             has_atomics(endpoint) ? "" : ", no atomics");
    return PENNA_OK;
}

/* Under FI_MR_ENDPOINT, an endpoint cannot be closed before its regions. */
static void ofi_close(void *state)
{
    struct ofi_endpoint *endpoint = state;

    if (endpoint->requests_region)
        fi_close(&endpoint->requests_region->fid);
    if (endpoint->ep)
        fi_close(&endpoint->ep->fid);
    if (endpoint->cq)
        fi_close(&endpoint->cq->fid);
    if (endpoint->av)
        fi_close(&endpoint->av->fid);
    if (endpoint->domain)
        fi_close(&endpoint->domain->fid);
    if (endpoint->fabric)
        fi_close(&endpoint->fabric->fid);
    if (endpoint->info)
        ofi.fi_freeinfo(endpoint->info);
    free(endpoint->entries);
    free(endpoint);
}

static penna_status own_address(const struct ofi_endpoint *endpoint, struct address *address)
{
    size_t bytes = sizeof address->name;

    memset(address, 0, sizeof *address);
    snprintf(address->provider, sizeof address->provider, "%s", endpoint->info->fabric_attr->prov_name);
    address->format = endpoint->info->addr_format;
    address->has_atomics = has_atomics(endpoint);
    address->max_msg = endpoint->info->ep_attr->max_msg_size;
    return check(fi_getname(&endpoint->ep->fid, address->name, &bytes), "fi_getname");
}

static fi_addr_t entry_of(const struct ofi_endpoint *endpoint, int rank)
{
    for (size_t i = 0; i < endpoint->entry_count; i++)
        if (endpoint->entries[i].rank == rank)
            return endpoint->entries[i].address;
    return FI_ADDR_NOTAVAIL;
}

/* A provider over TCP has a socket for each entry, and two while both ends connect at once. */
static int ofi_descriptors_for(const void *state, int rank)
{
    const char *provider = ((const struct ofi_endpoint *)state)->info->fabric_attr->prov_name;
    const bool over_tcp =
        strstr(provider, "tcp") || strstr(provider, "sockets") || strcmp(provider, "net") == 0;

    return over_tcp && entry_of(state, rank) == FI_ADDR_NOTAVAIL ? 2 : 0;
}

static penna_status ofi_create_lane(void *state, int rank, struct pgas_lane **made, void *address)
{
    struct ofi_endpoint *endpoint = state;
    struct ofi_lane *lane = pgas_calloc(1, sizeof *lane);

    *made = (struct pgas_lane *)lane;
    if (!lane)
        return PENNA_NO_MEMORY;
    lane->base.rank = rank;
    lane->endpoint = endpoint;
    lane->peer = FI_ADDR_NOTAVAIL;
    lane->next = endpoint->lanes;
    endpoint->lanes = lane;
    return own_address(endpoint, address);
}

/** All lanes to a rank share its entry, since not every provider takes an address twice. It is never removed:
 *  the providers over TCP would keep their socket, and one would open another for the next entry. */
static penna_status insert_address(struct ofi_lane *lane, const struct address *peer)
{
    struct ofi_endpoint *endpoint = lane->endpoint;

    lane->peer = entry_of(endpoint, lane->base.rank);
    if (lane->peer != FI_ADDR_NOTAVAIL)
        return PENNA_OK;

    struct ofi_entry *entries =
        pgas_make_room(endpoint->entries, endpoint->entry_count, &endpoint->entry_capacity, sizeof *entries);
    if (!entries)
        return PENNA_NO_MEMORY;
    endpoint->entries = entries;

    const int count = fi_av_insert(endpoint->av, peer->name, 1, &lane->peer, 0, NULL);
    if (count == 1) {
        entries[endpoint->entry_count++] = (struct ofi_entry){lane->base.rank, lane->peer};
        return PENNA_OK;
    }
    return PGAS_FAIL(PENNA_SYSTEM_ERROR, "fi_av_insert of rank %d's address: %s", lane->base.rank,
                     ofi.fi_strerror(count < 0 ? -count : FI_EADDRNOTAVAIL));
}

static penna_status ofi_connect(struct pgas_lane *base, const void *peers_address)
{
    struct ofi_lane *lane = (struct ofi_lane *)base;
    const struct address *peer = peers_address;
    struct address own;
    const penna_status status = own_address(lane->endpoint, &own);

    if (status != PENNA_OK)
        return status;
    if (strcmp(own.provider, peer->provider) != 0 || own.format != peer->format)
        return PGAS_FAIL(PENNA_SYSTEM_ERROR,
                         "this rank has the provider %s with address format %u, and rank %d has %s with %u",
                         own.provider, own.format, base->rank, peer->provider, peer->format);
    lane->max_msg = peer->max_msg < own.max_msg ? peer->max_msg : own.max_msg;
    /* The provider sockets can stall for good when both ends have a full lane in flight. */
    lane->depth = strcmp(own.provider, "sockets") == 0 ? OFI_LANE_DEPTH / 4 : OFI_LANE_DEPTH;
    lane->has_atomics = peer->has_atomics && own.has_atomics;
    return insert_address(lane, peer);
}

/* RMA cannot be cancelled, so the lane's requests stay with the provider. */
static void ofi_disconnect(struct pgas_lane *base)
{
    struct ofi_lane *lane = (struct ofi_lane *)base;
    struct ofi_lane **link = &lane->endpoint->lanes;

    for (int i = 0; i < OFI_REQUESTS && lane->in_flight > 0; i++)
        if (lane->endpoint->requests[i].lane == lane)
            lane->endpoint->requests[i].lane = NULL;
    while (*link != lane)
        link = &(*link)->next;
    *link = lane->next;
    free(lane);
}

static penna_status expose(struct ofi_endpoint *endpoint, void *memory, size_t bytes,
                           enum fi_hmem_iface iface, void **region, void *key)
{
    const bool by_address = endpoint->info->domain_attr->mr_mode & FI_MR_VIRT_ADDR;
    struct fid_mr *made = NULL;
    const penna_status status = register_memory(
        endpoint, memory, bytes, FI_READ | FI_WRITE | FI_REMOTE_READ | FI_REMOTE_WRITE, iface, &made);

    *region = made;
    if (status == PENNA_OK)
        memcpy(key, &(struct ofi_key){fi_mr_key(made), by_address ? 0 : (uintptr_t)memory},
               sizeof(struct ofi_key));
    return status;
}

static penna_status ofi_reg(void *state, void *memory, size_t bytes, void **region, void *key)
{
    return expose(state, memory, bytes, FI_HMEM_SYSTEM, region, key);
}

/* A provider that wants a dma-buf gets its own from CUDA. */
static penna_status ofi_reg_device(void *state, void *memory, size_t bytes, int descriptor, void **region,
                                   void *key)
{
    struct ofi_endpoint *endpoint = state;

    (void)descriptor;
    if (endpoint->no_hmem)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "%s", endpoint->no_hmem);
    return expose(endpoint, memory, bytes, FI_HMEM_CUDA, region, key);
}

static void ofi_dereg(void *state, void *region)
{
    (void)state;
    fi_close(&((struct fid_mr *)region)->fid);
}

static penna_status ofi_unpack_key(struct pgas_lane *lane, const void *packed, void **key)
{
    (void)lane;
    *key = pgas_calloc(1, sizeof(struct ofi_key));
    if (!*key)
        return PENNA_NO_MEMORY;
    memcpy(*key, packed, sizeof(struct ofi_key));
    return PENNA_OK;
}

const struct pgas_net_ops pgas_net_ofi = {
    .name = "ofi",
    .list_ports = ofi_list_ports,
    .open = ofi_open,
    .close = ofi_close,
    .progress = ofi_progress,
    .descriptors_for = ofi_descriptors_for,
    .create_lane = ofi_create_lane,
    .connect = ofi_connect,
    .disconnect = ofi_disconnect,
    .reg = ofi_reg,
    .reg_device = ofi_reg_device,
    .dereg = ofi_dereg,
    .unpack_key = ofi_unpack_key,
    .drop_key = free,
    .put = ofi_put,
    .get = ofi_get,
    .fetch_add = ofi_fetch_add,
    .signal = ofi_signal,
    .flush = ofi_flush,
    .is_idle = ofi_is_idle,
    .has_room = ofi_has_room,
};
