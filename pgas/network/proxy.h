/* The thread that runs kernels' errands on the network, and keeps the transport moving. It calls no MPI, and
 * enqueues nothing on the GPU, where that could stand behind the kernel that is waiting for it. */
#ifndef PGAS_NETWORK_PROXY_H
#define PGAS_NETWORK_PROXY_H

#include "pgas/device/errands.h"
#include "pgas/heap/heap.h"
#include "pgas/network/network.h"

struct pgas_proxy {
    struct pgas_network *network; /* NULL unless it runs */
    struct pgas_errands *errands;
    pgas_address address; /* of those */
    uint64_t sent;        /* the errands before this ticket are on their lanes, */
    uint64_t over;        /* and those before this one are over */
    pthread_t thread;
    bool stopping;
};

/** Collective, for a network that has a transport. Stop the proxy even after a failure. */
penna_status pgas_proxy_start(struct pgas_proxy *proxy, struct pgas_network *network, struct pgas_heap *heap);

/** Local, before the network is closed. Takes a zeroed proxy too. The queue stays on the heap. */
void pgas_proxy_stop(struct pgas_proxy *proxy);

#endif
