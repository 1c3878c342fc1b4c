#include "pgas/transports/ofi_provider.h"

#include "pgas/base/arithmetic.h"
#include "pgas/transports/adapters.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct ofi_calls ofi;
static const char *const names[] = {OFI_CALLS(PGAS_CALL_NAME) NULL};
static struct pgas_library library = {"libfabric.so.1", names, &ofi, false};

enum { MOST_ADAPTERS = 64 };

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
static bool is_alternative(const struct fi_info *info, const struct pgas_port ports[], int count)
{
    const struct fi_info *first = ports[0].device;

    for (int i = 0; i < count; i++)
        if (strcmp(ports[i].adapter, ofi_adapter_name(info)) == 0)
            return false;
    return has_device(info) && strcmp(info->fabric_attr->prov_name, first->fabric_attr->prov_name) == 0 &&
           info->addr_format == first->addr_format;
}

/** libfabric lists the best first. */
static penna_status choose_adapter(struct fi_info *list, const char *allowed, int local_rank,
                                   struct fi_info **chosen)
{
    struct pgas_port ports[MOST_ADAPTERS];
    struct pgas_affinity affinity = {.local_rank = local_rank};
    int count = 0;

    for (struct fi_info *info = list; info && count < MOST_ADAPTERS; info = info->next)
        if (pgas_adapter_is_allowed(allowed, ofi_adapter_name(info)) &&
            (count == 0 || is_alternative(info, ports, count)))
            ports[count++] = (struct pgas_port){.adapter = ofi_adapter_name(info), .device = info};
    if (count == 0)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "PENNA_ADAPTERS allows none of those that libfabric lists");
    getcpu(&affinity.processor, &affinity.numa_node);
    *chosen = ofi.fi_dupinfo(pgas_port_choose(ports, count, affinity).device);
    return *chosen ? PENNA_OK : PGAS_FAIL(PENNA_NO_MEMORY, "fi_dupinfo is out of memory");
}

penna_status ofi_provider_choose(const struct pgas_settings *settings, bool wants_hmem, int local_rank,
                                 struct fi_info **chosen)
{
    const bool named = user_names_provider(settings);
    const char *provider = named ? NULL : provider_with_driver();
    struct fi_info *list = NULL;

    if (!named && !provider)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "there is no Slingshot or EFA adapter; another provider needs "
                                            "PENNA_TRANSPORT=ofi and its name in FI_PROVIDER");

    penna_status status = pgas_library_load(&library);
    if (status == PENNA_OK)
        status = query_best(provider, wants_hmem, &list);
    if (status != PENNA_OK)
        return status;
    status = choose_adapter(list, settings->adapters, local_rank, chosen);
    ofi.fi_freeinfo(list);
    return status;
}
