#include "pgas/transports/verbs_port.h"

#include <stdio.h>
#include <string.h>

struct verbs_calls verbs;
static const char *const names[] = {VERBS_CALLS(PGAS_CALL_NAME) NULL};
static struct pgas_library library = {"libibverbs.so.1", names, &verbs, false};

static bool is_active(struct ibv_context *context, uint8_t port, struct ibv_port_attr *attributes)
{
    memset(attributes, 0, sizeof *attributes);
    return verbs.ibv_query_port(context, port, (struct _compat_ibv_port_attr *)attributes) == 0 &&
           attributes->state == IBV_PORT_ACTIVE;
}

/** iWARP needs a connection manager, and other kinds have no reliable connections. */
static void add_ports(struct ibv_device *device, struct pgas_ports *ports)
{
    struct ibv_context *context =
        device->transport_type == IBV_TRANSPORT_IB ? verbs.ibv_open_device(device) : NULL;
    struct ibv_device_attr limits = {0};
    struct ibv_port_attr attributes;

    if (!context)
        return;
    verbs.ibv_query_device(context, &limits);
    for (int number = 1; number <= limits.phys_port_cnt && ports->count < PGAS_MOST_PORTS; number++) {
        if (!is_active(context, (uint8_t)number, &attributes))
            continue;

        struct pgas_port *port = &ports->list[ports->count++];
        snprintf(port->adapter, sizeof port->adapter, "%s", device->name);
        port->number = (uint8_t)number;
        port->megabits = pgas_link_megabits(attributes.active_speed, attributes.active_width);
        port->is_infiniband = attributes.link_layer != IBV_LINK_LAYER_ETHERNET;
    }
    verbs.ibv_close_device(context);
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

penna_status verbs_ports_list(const struct pgas_settings *settings, struct pgas_ports *ports)
{
    const penna_status status = pgas_library_load(&library);
    int adapters = 0;

    if (status != PENNA_OK)
        return status;
    struct ibv_device **devices = verbs.ibv_get_device_list(NULL);
    for (; devices && devices[adapters]; adapters++)
        if (pgas_adapter_is_allowed(settings->adapters, devices[adapters]->name))
            add_ports(devices[adapters], ports);
    if (devices)
        verbs.ibv_free_device_list(devices);
    if (adapters == 0)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "there is no InfiniBand or RoCE adapter");
    if (ports->count == 0)
        return PGAS_FAIL(PENNA_UNSUPPORTED,
                         "of %d adapters, none that PENNA_ADAPTERS allows has an active port", adapters);
    return PENNA_OK;
}

static struct ibv_context *open_adapter(const char *name)
{
    struct ibv_device **devices = verbs.ibv_get_device_list(NULL);
    struct ibv_context *context = NULL;

    for (int i = 0; devices && devices[i] && !context; i++)
        if (strcmp(devices[i]->name, name) == 0)
            context = verbs.ibv_open_device(devices[i]);
    if (devices)
        verbs.ibv_free_device_list(devices);
    return context;
}

penna_status verbs_port_open(const struct pgas_settings *settings, const struct pgas_port *chosen,
                             struct verbs_port *port)
{
    port->context = open_adapter(chosen->adapter);
    port->number = chosen->number;
    if (!port->context || !is_active(port->context, port->number, &port->attributes))
        return PGAS_FAIL(PENNA_UNSUPPORTED, "port %d of %s cannot be opened", port->number, chosen->adapter);
    if (settings->pkey_index >= port->attributes.pkey_tbl_len)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "PENNA_PKEY_INDEX is %d, and %s has %d partition keys",
                         settings->pkey_index, port->context->device->name, port->attributes.pkey_tbl_len);
    port->pkey_index = settings->pkey_index;
    port->service_level = settings->service_level;
    port->traffic_class = settings->traffic_class;
    port->ack_timeout = settings->ack_timeout;
    port->retry_count = settings->retry_count;
    return choose_gid(settings->gid_index, port);
}
