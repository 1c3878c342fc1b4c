#include "pgas/transports/node.h"

#include "pgas/base/agree.h"
#include "pgas/transports/descriptors.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/** Collective over the group. Makes the node the ranks that give the same @p colour. */
static penna_status regroup(struct pgas_node *node, struct pgas_member self, int colour)
{
    struct pgas_group *group = node->group;

    pgas_group_free_comm(group, &node->comm);
    free(node->members);
    node->members = NULL;

    penna_status status = pgas_mpi_split(group, colour, group->rank, &node->comm);
    if (status == PENNA_OK) {
        MPI_Comm_size(node->comm, &node->local_size);
        MPI_Comm_rank(node->comm, &node->local_rank);
        node->members = pgas_calloc((size_t)node->local_size, sizeof *node->members);
        status = node->members ? PENNA_OK : PENNA_NO_MEMORY;
    }
    status = pgas_agree(group, status);
    if (status == PENNA_OK)
        status = pgas_agree(group, pgas_mpi_allgather(group, node->comm, &self, node->members, sizeof self));
    node->by_fabric = false;
    for (int i = 0; i < node->local_size && status == PENNA_OK; i++)
        node->by_fabric |= !pgas_shares_island(node, i);
    return status;
}

/** What a rank tells the others of its machine. */
struct resident {
    int32_t rank;
    unsigned char device[16];
    uint64_t control_groups[PGAS_MOST_CONTROL_GROUPS];
};

/** Collective over the machine. Counts who shares this rank's GPU and memory, and finds its `island`. */
static penna_status meet_machine(struct pgas_node *node, struct resident all[], int64_t most,
                                 struct pgas_member *self)
{
    struct resident *own = &all[node->machine_rank];

    pgas_sharers_start(&node->sharers, "");
    own->rank = self->rank;
    memcpy(own->device, self->device, sizeof own->device);
    memcpy(own->control_groups, node->sharers.control_groups, sizeof own->control_groups);

    const penna_status status = pgas_mpi_allgather(node->group, node->machine, own, all, sizeof *all);
    if (status != PENNA_OK)
        return status;
    for (int i = 0; i < node->machine_ranks; i++) {
        node->device_ranks += memcmp(all[i].device, self->device, sizeof self->device) == 0;
        pgas_sharers_add(&node->sharers, all[i].control_groups);
    }
    self->island = all[most ? node->machine_rank / most * most : 0].rank;
    return pgas_mpi_bcast(node->group, node->machine, 0, &node->token, sizeof node->token);
}

penna_status pgas_node_open(struct pgas_node *node, struct pgas_group *group,
                            const struct pgas_device *device, int64_t most)
{
    struct pgas_member self = {.rank = group->rank};
    struct resident *residents = NULL;

    *node =
        (struct pgas_node){.group = group, .comm = MPI_COMM_NULL, .machine = MPI_COMM_NULL, .listener = -1};
    memcpy(self.device, device->id, sizeof self.device);

    penna_status status = pgas_mpi(
        MPI_Comm_split_type(group->comm, MPI_COMM_TYPE_SHARED, group->rank, MPI_INFO_NULL, &node->machine),
        "MPI_Comm_split_type");
    if (status == PENNA_OK) {
        MPI_Comm_size(node->machine, &node->machine_ranks);
        MPI_Comm_rank(node->machine, &node->machine_rank);
        residents = pgas_calloc((size_t)node->machine_ranks, sizeof *residents);
        status = residents ? PENNA_OK : PENNA_NO_MEMORY;
    }
    if (status == PENNA_OK && most != 1)
        status = pgas_descriptors_listen(node, &self);
    status = pgas_agree(group, status);
    if (status == PENNA_OK)
        status = pgas_agree(group, meet_machine(node, residents, most, &self));
    free(residents);
    return status == PENNA_OK ? regroup(node, self, self.island) : status;
}

penna_status pgas_node_divide(struct pgas_node *node, int first)
{
    struct pgas_member self = node->members[node->local_rank];

    self.island = first;
    return regroup(node, self, first);
}

penna_status pgas_node_join(struct pgas_node *node, int domain)
{
    return regroup(node, node->members[node->local_rank], domain);
}

void pgas_node_close(struct pgas_node *node)
{
    if (node->listener >= 0)
        close(node->listener);
    pgas_group_free_comm(node->group, &node->comm);
    pgas_group_free_comm(node->group, &node->machine);
    free(node->members);
    *node = (struct pgas_node){.comm = MPI_COMM_NULL, .machine = MPI_COMM_NULL, .listener = -1};
}

static int compare_ranks(const void *rank, const void *member)
{
    return *(const int *)rank - ((const struct pgas_member *)member)->rank;
}

int pgas_local_rank(const struct pgas_node *node, int rank)
{
    const struct pgas_member *found =
        bsearch(&rank, node->members, (size_t)node->local_size, sizeof *node->members, compare_ranks);

    return found ? (int)(found - node->members) : -1;
}
