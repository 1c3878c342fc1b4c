#include "pgas/transports/fabric.h"

#include "pgas/base/agree.h"

/* The lowest rank with no domain yet leads a new one, and all that can map its segment join it. */
penna_status pgas_fabric_find_domain(const struct pgas_fabric *fabric, struct pgas_group *group,
                                     const struct pgas_device *device, size_t bytes, int *domain)
{
    struct pgas_fabric_handle own = {0};
    char *segment = NULL;
    penna_status status = pgas_agree(group, fabric->create(device, bytes, &own, &segment));

    *domain = -1;
    for (int leader = 0; leader < group->size && status == PENNA_OK;) {
        struct pgas_fabric_handle handle = own;
        char *mapped = NULL;

        status = pgas_mpi_bcast(group, group->comm, leader, &handle, sizeof handle);
        if (status == PENNA_OK && *domain < 0 &&
            (leader == group->rank || fabric->map(device, &handle, bytes, &mapped) == PENNA_OK))
            *domain = leader;
        if (mapped)
            fabric->unmap(mapped, bytes);

        int64_t lowest = *domain < 0 ? -group->rank : -group->size; /* negated */
        status = pgas_agree_on_largest(group, status, &lowest, 1);
        leader = (int)-lowest;
    }
    if (segment)
        fabric->unmap(segment, bytes);
    return status;
}
