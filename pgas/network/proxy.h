/* The proxy thread sends what kernels post to the work queue, and progresses the transport. It calls no MPI,
 * and enqueues nothing on the GPU, where that could queue behind the kernel that waits for it. */
#ifndef PGAS_NETWORK_PROXY_H
#define PGAS_NETWORK_PROXY_H

#include "pgas/device/work_queue.h"
#include "pgas/heap/heap.h"
#include "pgas/network/network.h"

struct pgas_proxy {
    struct pgas_network *network; /* NULL unless it runs */
    struct pgas_work_queue *queue;
    pgas_address address; /* of the queue */
    uint64_t sent;        /* requests before this sequence number are on their lanes, */
    uint64_t retired;     /* and those before this one have completed or freed their slots */
    pthread_t thread;
    bool stopping;
};

/** Collective, for a network that has a transport. Stop the proxy even after a failure. */
penna_status pgas_proxy_start(struct pgas_proxy *proxy, struct pgas_network *network, struct pgas_heap *heap);

/** Local, before the network is closed. Takes a zeroed proxy too. The queue stays on the heap. */
void pgas_proxy_stop(struct pgas_proxy *proxy);

#endif
