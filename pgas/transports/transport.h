/* A transport that maps a peer's memory into this process: shm on the host, nvlink on GPUs. */
#ifndef PGAS_TRANSPORTS_TRANSPORT_H
#define PGAS_TRANSPORTS_TRANSPORT_H

#include "pgas/device/reduction.h"
#include "pgas/device/work_queue.h"
#include "pgas/transports/fabric.h"

/** What a peer needs to map an array that the solver allocated. All zero if it cannot be mapped. */
struct pgas_export {
    unsigned char handle[64];
    uint64_t id;     /* of the allocation, which tells it from a later one at the same address */
    uint64_t offset; /* of the array in the allocation */
};

struct pgas_transport {
    const char *name;
    const struct pgas_space *space;

    /** Loads its kernels, if it has any: a lazy load could block behind a kernel that waits. */
    penna_status (*load)(const struct pgas_device *device);
    /** Segments are multiples of this. */
    size_t (*granularity)(const struct pgas_device *device);
    /** Whether each of the machine's ranks can have @p bytes. NULL if `create` is sure to tell. */
    penna_status (*has_room)(size_t bytes, const struct pgas_sharers *sharers);
    /** Makes a segment with all its pages. The caller closes the descriptor, even after a failure. */
    penna_status (*create)(const struct pgas_device *device, size_t bytes, int *descriptor);
    /** Maps this rank's segment or a peer's, aligned to PGAS_MOST_ALIGNMENT. Leaves @p descriptor open. */
    penna_status (*map)(const struct pgas_device *device, int descriptor, size_t bytes, char **base);
    void (*unmap)(char *base, size_t bytes);
    /** What the user can change, if `map` fails for a peer's segment. */
    const char *(*remedy)(void);

    const struct pgas_fabric *fabric; /* for a node of several machines; NULL if there can be none */

    /** For GPUDirect RDMA to a segment: gives its dma-buf @p descriptor, for the caller to close, or -1.
     *  Fails unless a kernel that sees one of the adapter's writes sees those before it. NULL in host
     *  memory. */
    penna_status (*enable_rdma)(const struct pgas_device *device, char *base, size_t bytes, int *descriptor);

    /** These three are NULL if the solver's own arrays can never be mapped. */
    struct pgas_export (*export_array)(const struct pgas_device *device, const void *array);
    penna_status (*import_allocation)(const struct pgas_export *exported, char **start);
    void (*close_allocation)(char *start);

    /** In the order of @p stream, where the space has streams. See pgas/rma/rma.h. */
    penna_status (*signal)(const struct pgas_view *view, int local_rank, pgas_address flag, uint64_t value,
                           void *stream);
    penna_status (*wait)(struct pgas_group *group, const struct pgas_view *view, pgas_address flag,
                         uint64_t value, int rank, void *stream);
    /** These take pointers that are mapped here. */
    penna_status (*copy)(const struct pgas_view *view, void *target, const void *source, size_t bytes,
                         void *stream);
    penna_status (*fetch_add)(const struct pgas_view *view, uint64_t *word, uint64_t value, uint64_t *old,
                              void *stream);
    /** Launches a kernel that posts the call to the proxy's work queue. NULL in host memory. */
    penna_status (*call_remote)(const struct pgas_view *view, const struct pgas_remote_call *call,
                                void *stream);
    /** A whole reduction as one kernel. NULL if the space has none. */
    penna_status (*reduce)(const struct pgas_view *view, const struct pgas_reduction *reduction,
                           void *stream);
};

extern const struct pgas_transport pgas_transport_shm;
extern const struct pgas_transport pgas_transport_nvlink;

#endif
