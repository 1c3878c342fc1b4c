#include "pgas/transports/verbs_port.h"

#include "pgas/transports/adapters.h"

#include <sched.h>
#include <string.h>

struct verbs_calls verbs;
static const char *const names[] = {VERBS_CALLS(PGAS_CALL_NAME) NULL};
static struct pgas_library library = {"libibverbs.so.1", names, &verbs, false};

enum { MOST_PORTS = 64 };

static bool is_active(struct ibv_context *context, uint8_t port, struct ibv_port_attr *attributes)
{
    memset(attributes, 0, sizeof *attributes);
    return verbs.ibv_query_port(context, port, (struct _compat_ibv_port_attr *)attributes) == 0 &&
           attributes->state == IBV_PORT_ACTIVE;
}

/** InfiniBand before Ethernet, then by speed, so that ranks share one fabric and avoid a storage network. */
static int port_score(const struct ibv_port_attr *attributes)
{
    return (attributes->link_layer != IBV_LINK_LAYER_ETHERNET) << 8 | attributes->active_speed;
}

/** Returns the new count. iWARP needs a connection manager, and other kinds have no reliable connections. */
static int add_ports(struct ibv_device *device, struct pgas_port candidates[MOST_PORTS], int count)
{
    struct ibv_context *context =
        device->transport_type == IBV_TRANSPORT_IB ? verbs.ibv_open_device(device) : NULL;
    struct ibv_device_attr limits = {0};
    struct ibv_port_attr attributes;

    if (!context)
        return count;
    verbs.ibv_query_device(context, &limits);
    for (int port = 1; port <= limits.phys_port_cnt && count < MOST_PORTS; port++)
        if (is_active(context, (uint8_t)port, &attributes))
            candidates[count++] =
                (struct pgas_port){device->name, port_score(&attributes), 0, device, (uint8_t)port};
    verbs.ibv_close_device(context);
    return count;
}

/** RoCE v2 over IPv4 is what routed Ethernet fabrics are set up for. */
static int gid_score(const struct ibv_gid_entry *entry)
{
    static const unsigned char ipv4_prefix[12] = {[10] = 0xff, [11] = 0xff};

    if (entry->gid_type != IBV_GID_TYPE_ROCE_V2)
        return 1;
    return memcmp(entry->gid.raw, ipv4_prefix, sizeof ipv4_prefix) == 0 ? 3 : 2;
}

static penna_status choose_gid(int64_t wanted, struct verbs_port *port)
{
    int best = 0;

    for (int index = 0; index < port->attributes.gid_tbl_len && index <= UINT8_MAX; index++) {
        struct ibv_gid_entry entry;

        if ((wanted >= 0 && index != wanted) ||
            verbs._ibv_query_gid_ex(port->context, port->number, (uint32_t)index, &entry, 0, sizeof entry) !=
                0 ||
            gid_score(&entry) <= best)
            continue;
        best = gid_score(&entry);
        port->gid_index = (uint8_t)index;
        port->gid = entry.gid;
    }
    if (best > 0)
        return PENNA_OK;
    return PGAS_FAIL(PENNA_UNSUPPORTED, "%s has no GID that PENNA_GID_INDEX allows",
                     port->context->device->name);
}

penna_status verbs_port_open(const struct pgas_settings *settings, int local_rank, struct verbs_port *port)
{
    struct pgas_port candidates[MOST_PORTS];
    const penna_status status = pgas_library_load(&library);
    int adapters = 0;
    int count = 0;

    if (status != PENNA_OK)
        return status;
    struct ibv_device **devices = verbs.ibv_get_device_list(NULL);
    for (; devices && devices[adapters]; adapters++)
        if (pgas_adapter_is_allowed(settings->adapters, devices[adapters]->name))
            count = add_ports(devices[adapters], candidates, count);
    if (count > 0) {
        struct pgas_affinity affinity = {.local_rank = local_rank};

        getcpu(&affinity.processor, &affinity.numa_node);

        const struct pgas_port chosen = pgas_port_choose(candidates, count, affinity);
        port->context = verbs.ibv_open_device(chosen.device);
        port->number = chosen.number;
    }
    if (devices)
        verbs.ibv_free_device_list(devices);
    if (adapters == 0)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "there is no InfiniBand or RoCE adapter");
    if (!port->context || !is_active(port->context, port->number, &port->attributes))
        return PGAS_FAIL(PENNA_UNSUPPORTED,
                         "of %d adapters, none that PENNA_ADAPTERS allows has an active port", adapters);
    if (settings->pkey_index >= port->attributes.pkey_tbl_len)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "PENNA_PKEY_INDEX is %d, and %s has %d partition keys",
                         settings->pkey_index, port->context->device->name, port->attributes.pkey_tbl_len);
    port->pkey_index = settings->pkey_index;
    port->service_level = settings->service_level;
    port->traffic_class = settings->traffic_class;
    return choose_gid(settings->gid_index, port);
}
