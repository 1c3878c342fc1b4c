#include "pgas/network/port.h"

#include "pgas/base/agree.h"

#include <stdlib.h>

void pgas_ports_locate(struct pgas_ports *ports, const struct pgas_device *device,
                       const struct pgas_locator *locator)
{
    struct pgas_location own = PGAS_NOWHERE;

    if (*device->pci_address)
        locator->pci_device(locator->source, device->pci_address, &own);
    ports->near_gpu = *own.pci_path != '\0';
    if (!ports->near_gpu)
        own = pgas_locate_cores(locator);
    for (int i = 0; i < ports->count; i++) {
        struct pgas_location adapter = PGAS_NOWHERE;

        locator->adapter(locator->source, ports->list[i].adapter, &adapter);
        ports->list[i].locality = (uint8_t)pgas_locality_of(&own, &adapter);
    }
}

static void locate(struct pgas_ports *ports, const struct pgas_device *device)
{
    char root[] = "/sys";
    struct pgas_locator locator = pgas_sysfs_locator(root);

#if PENNA_HAVE_HWLOC
    pgas_hwloc_locator(&locator);
#endif
    pgas_ports_locate(ports, device, &locator);
    if (locator.close)
        locator.close(locator.source);
}

penna_status pgas_port_choose(const struct pgas_windows *windows, struct pgas_ports *ports,
                              struct pgas_port *port)
{
    const struct pgas_node *node = windows->node;
    struct pgas_ports *all = pgas_calloc((size_t)node->machine_ranks, sizeof *all);
    int *chosen = all ? pgas_calloc((size_t)node->machine_ranks, sizeof *chosen) : NULL;

    locate(ports, windows->device);

    penna_status status = pgas_agree(windows->group, chosen ? PENNA_OK : PENNA_NO_MEMORY);
    if (status == PENNA_OK)
        status = pgas_mpi_allgather(windows->group, node->machine, ports, all, sizeof *ports);
    if (status == PENNA_OK)
        status = pgas_ports_assign(all, node->machine_ranks, chosen);
    if (status == PENNA_OK)
        *port = ports->list[chosen[node->machine_rank]];
    free(chosen);
    free(all);
    return pgas_agree(windows->group, status);
}
