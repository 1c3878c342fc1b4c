/* The ranks that map each other's memory, and how they pass file descriptors. */
#ifndef PGAS_TRANSPORTS_NODE_H
#define PGAS_TRANSPORTS_NODE_H

#include "pgas/base/group.h"
#include "pgas/memory/space.h"

struct pgas_member {
    int32_t rank;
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
    uint64_t token;              /* a random word that only members know */
    int listener;
    bool by_fabric; /* it is an NVLink domain, whose members pass handles and not descriptors */
};

/** Collective. Gathers the ranks of each machine, @p most at a time unless that is 0. */
penna_status pgas_node_open(struct pgas_node *node, struct pgas_group *group,
                            const struct pgas_device *device, int64_t most);

/** Collective. Makes the node all the ranks that give the same @p domain, on whichever machines. */
penna_status pgas_node_widen(struct pgas_node *node, struct pgas_group *group, int domain);

/** Takes a node that failed to open, too. */
void pgas_node_close(struct pgas_node *node);

/** The local rank of @p rank, or -1 if it is remote. */
int pgas_local_rank(const struct pgas_node *node, int rank);

/** Collective over the node. Sends @p descriptor to local rank + @p distance, and receives that of local rank
 *  - @p distance. It returns on every member even if some fail, and the caller then agrees. */
penna_status pgas_node_pass(const struct pgas_node *node, int distance, int descriptor, int *received);

#endif
