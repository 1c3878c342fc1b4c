#include "pgas/transports/fabric.h"

#include "pgas/base/agree.h"

#include <stdlib.h>

struct offer {
    struct pgas_fabric_handle handle;
    bool leads; /* the rank is the first of a node whose ranks are all granted handles */
};

/** The lowest rank that leads another node, and whose segment this rank can map; or else this rank. */
static int find_first_mapped(const struct pgas_fabric *fabric, const struct pgas_device *device, size_t bytes,
                             const struct offer offers[], int rank)
{
    for (int other = 0; other < rank; other++) {
        char *mapped = NULL;

        if (offers[other].leads && fabric->map(device, &offers[other].handle, bytes, &mapped) == PENNA_OK) {
            fabric->unmap(mapped, bytes);
            return other;
        }
    }
    return rank;
}

penna_status pgas_fabric_find_domain(const struct pgas_fabric *fabric, const struct pgas_node *node,
                                     const struct pgas_device *device, size_t bytes, int *domain,
                                     struct pgas_error *refusal)
{
    struct pgas_group *group = node->group;
    struct offer *offers = pgas_calloc((size_t)group->size, sizeof *offers);
    penna_status status = pgas_agree(group, offers ? PENNA_OK : PENNA_NO_MEMORY);
    char *segment = NULL;

    if (status != PENNA_OK) {
        free(offers);
        return status;
    }

    struct offer *own = &offers[group->rank];
    pgas_error_keep(refusal, fabric->create(device, bytes, &own->handle, &segment));
    int granted = segment != NULL;
    status = pgas_mpi_allreduce(group, node->comm, &granted, 1, MPI_INT, MPI_MIN);
    own->leads = granted && node->local_rank == 0;
    if (status == PENNA_OK)
        status = pgas_mpi_allgather(group, group->comm, own, offers, sizeof *own);
    *domain = status == PENNA_OK && own->leads ? find_first_mapped(fabric, device, bytes, offers, group->rank)
                                               : group->rank;
    if (status == PENNA_OK)
        status = pgas_mpi_bcast(group, node->comm, 0, domain, sizeof *domain);
    status = pgas_agree(group, status); /* after which nobody tries the segment */
    if (segment)
        fabric->unmap(segment, bytes);
    free(offers);
    return status;
}
