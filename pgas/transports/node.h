/* The ranks that map each other's memory. */
#ifndef PGAS_TRANSPORTS_NODE_H
#define PGAS_TRANSPORTS_NODE_H

#include "pgas/base/group.h"
#include "pgas/memory/room.h"
#include "pgas/memory/space.h"

struct pgas_member {
    int32_t rank;
    int32_t island; /* the first of the ranks of its machine that it maps without fabric handles */
    uint32_t name_bytes;
    char name[16]; /* of its abstract socket */
    unsigned char device[16];
};

struct pgas_node {
    struct pgas_group *group; /* that it is a part of */
    MPI_Comm comm;
    int local_size;
    int local_rank;
    struct pgas_member *members; /* by local rank, which is in the order of rank */
    MPI_Comm machine;            /* the ranks on this machine, be they members or not */
    int machine_ranks;           /* its size */
    int machine_rank;            /* this rank's number in it */
    int device_ranks;            /* of those, the ones on this rank's GPU */
    struct pgas_sharers sharers; /* of the host's memory */
    uint64_t token;              /* a random word that no other job knows */
    int listener;
    bool by_fabric; /* it is several islands of an NVLink domain, which pass handles and not descriptors */
};

/** Collective. Gathers the ranks of each machine, @p most at a time unless that is 0, as one island. */
penna_status pgas_node_open(struct pgas_node *node, struct pgas_group *group,
                            const struct pgas_device *device, int64_t most);

/** Collective over the group. Makes the node, and an island, of those of its ranks that give the same @p
 *  first, which is the lowest of them. */
penna_status pgas_node_divide(struct pgas_node *node, int first);

/** Collective over the group. Makes the node the islands that give the same @p domain, on any machines. */
penna_status pgas_node_join(struct pgas_node *node, int domain);

/** Takes a node that failed to open, too. */
void pgas_node_close(struct pgas_node *node);

/** The local rank of @p rank, or -1 if it is remote. */
int pgas_local_rank(const struct pgas_node *node, int rank);

/** Whether a member can map this rank's registered arrays, whose handles mean nothing on another machine. */
static inline bool pgas_shares_island(const struct pgas_node *node, int local_rank)
{
    return node->members[local_rank].island == node->members[node->local_rank].island;
}

#endif
