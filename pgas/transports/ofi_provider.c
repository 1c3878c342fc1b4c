#include "pgas/transports/ofi_provider.h"

#include "pgas/base/arithmetic.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct ofi_calls ofi;
static const char *const names[] = {OFI_CALLS(PGAS_CALL_NAME) NULL};
static struct pgas_library library = {"libfabric.so.1", names, &ofi, false};

/* Unless it is asked for, libfabric is loaded only where one of these drivers is: some of the libraries that
 * it links install signal handlers, and starting all its providers is slow. */
static const struct {
    const char *provider;
    const char *driver;
} drivers[] = {{"cxi", "/sys/class/cxi"}, {"efa", "/sys/module/efa"}};

/** FI_PROVIDER alone asks for nothing, since it may be meant for MPI. */
static bool user_names_provider(const struct pgas_settings *settings)
{
    const char *filter = getenv("FI_PROVIDER");

    return strcmp(settings->transport, "ofi") == 0 && filter && *filter && *filter != '^';
}

/** NULL if there is none. */
static const char *provider_with_driver(void)
{
    for (int i = 0; i < PGAS_COUNT(drivers); i++)
        if (access(drivers[i].driver, F_OK) == 0)
            return drivers[i].provider;
    return NULL;
}

/** The providers that have these @p capabilities, and need no mode that this transport does not honour. */
static int query(const char *provider, uint64_t capabilities, struct fi_info **list)
{
    /* From 1.18 on, efa uses the adapter's own RDMA wherever there is any. */
    const uint32_t version = (uint32_t)min64(ofi.fi_version(), FI_VERSION(1, 18));
    struct fi_info *hints = ofi.fi_dupinfo(NULL);

    if (!hints)
        return -FI_ENOMEM;
    hints->caps = FI_RMA | FI_READ | FI_WRITE | FI_REMOTE_READ | FI_REMOTE_WRITE | capabilities;
    hints->mode = FI_CONTEXT | FI_CONTEXT2;
    hints->ep_attr->type = FI_EP_RDM;
    hints->tx_attr->op_flags = FI_DELIVERY_COMPLETE;
    hints->domain_attr->threading = FI_THREAD_DOMAIN;
    hints->domain_attr->data_progress = FI_PROGRESS_MANUAL;
    hints->domain_attr->resource_mgmt = FI_RM_ENABLED;
    hints->domain_attr->mr_mode =
        FI_MR_LOCAL | FI_MR_VIRT_ADDR | FI_MR_ALLOCATED | FI_MR_PROV_KEY | FI_MR_ENDPOINT | FI_MR_HMEM;
    hints->fabric_attr->prov_name = provider ? strdup(provider) : NULL;

    const int result = provider && !hints->fabric_attr->prov_name
                           ? -FI_ENOMEM
                           : ofi.fi_getinfo(version, NULL, NULL, 0, hints, list);
    ofi.fi_freeinfo(hints);
    return result;
}

static penna_status query_best(const char *provider, bool wants_hmem, struct fi_info **list)
{
    const uint64_t extras[] = {FI_HMEM | FI_ATOMIC, FI_HMEM, FI_ATOMIC, 0};
    int result = -FI_ENODATA;

    for (int i = 0; i < PGAS_COUNT(extras) && result != 0 && result != -FI_ENOMEM; i++)
        if (wants_hmem || !(extras[i] & FI_HMEM))
            result = query(provider, extras[i], list);
    if (result == 0)
        return PENNA_OK;
    return PGAS_FAIL(result == -FI_ENOMEM ? PENNA_NO_MEMORY : PENNA_UNSUPPORTED,
                     "libfabric has no provider %s with RMA and FI_DELIVERY_COMPLETE: %s",
                     provider ? provider : "in FI_PROVIDER", ofi.fi_strerror(-result));
}

static bool has_device(const struct fi_info *info)
{
    return info->nic && info->nic->device_attr && info->nic->device_attr->name;
}

const char *ofi_adapter_name(const struct fi_info *info)
{
    return has_device(info) ? info->nic->device_attr->name : info->domain_attr->name;
}

/** Whether ranks may be spread over this entry's adapter too: it is another of the first's provider. The
 *  interfaces of a provider over IP have no device, and need not reach each other. */
static bool is_alternative(const struct fi_info *info, const struct fi_info *first,
                           const struct pgas_ports *ports)
{
    for (int i = 0; i < ports->count; i++)
        if (strcmp(ports->list[i].adapter, ofi_adapter_name(info)) == 0)
            return false;
    return has_device(info) && strcmp(info->fabric_attr->prov_name, first->fabric_attr->prov_name) == 0 &&
           info->addr_format == first->addr_format;
}

/* Slingshot's machines join each GPU to its adapter through the processor, and EFA's are virtual ones, which
 * need not show their PCIe switches. */
static struct pgas_port port_of(const struct fi_info *info)
{
    struct pgas_port port = {.gpudirect_through_cpu = true};

    snprintf(port.adapter, sizeof port.adapter, "%s", ofi_adapter_name(info));
    if (info->nic && info->nic->link_attr)
        port.megabits = (int32_t)(info->nic->link_attr->speed / 1000000);
    return port;
}

/** libfabric lists the best first. */
static penna_status list_providers(const struct pgas_settings *settings, bool wants_hmem,
                                   struct fi_info **list)
{
    const bool named = user_names_provider(settings);
    const char *provider = named ? NULL : provider_with_driver();

    if (!named && !provider)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "there is no Slingshot or EFA adapter; another provider needs "
                                            "PENNA_TRANSPORT=ofi and its name in FI_PROVIDER");

    const penna_status status = pgas_library_load(&library);
    return status == PENNA_OK ? query_best(provider, wants_hmem, list) : status;
}

penna_status ofi_ports_list(const struct pgas_settings *settings, bool wants_hmem, struct pgas_ports *ports)
{
    struct fi_info *list = NULL;
    const struct fi_info *first = NULL;
    const penna_status status = list_providers(settings, wants_hmem, &list);

    if (status != PENNA_OK)
        return status;
    for (const struct fi_info *info = list; info && ports->count < PGAS_MOST_PORTS; info = info->next) {
        if (pgas_adapter_is_allowed(settings->adapters, ofi_adapter_name(info)) &&
            (!first || is_alternative(info, first, ports))) {
            first = first ? first : info;
            ports->list[ports->count++] = port_of(info);
        }
    }
    ofi.fi_freeinfo(list);
    if (ports->count == 0)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "PENNA_ADAPTERS allows none of those that libfabric lists");
    return PENNA_OK;
}

penna_status ofi_port_find(const struct pgas_settings *settings, bool wants_hmem,
                           const struct pgas_port *port, struct fi_info **found)
{
    struct fi_info *list = NULL;
    penna_status status = list_providers(settings, wants_hmem, &list);
    const struct fi_info *info = list;

    if (status != PENNA_OK)
        return status;
    while (info && strcmp(port_of(info).adapter, port->adapter) != 0)
        info = info->next;
    *found = info ? ofi.fi_dupinfo(info) : NULL;
    if (!*found)
        status = info ? PGAS_FAIL(PENNA_NO_MEMORY, "fi_dupinfo is out of memory")
                      : PGAS_FAIL(PENNA_UNSUPPORTED, "libfabric no longer lists %s", port->adapter);
    ofi.fi_freeinfo(list);
    return status;
}
