/* A memory space: one table of operations for the host, and one for CUDA. */
#ifndef PGAS_MEMORY_SPACE_H
#define PGAS_MEMORY_SPACE_H

#include "pgas/base/status.h"

enum { PGAS_ALIGNMENT = 256, PGAS_MOST_ALIGNMENT = 2 << 20 };

/** The processor behind a space. On the host, all of it is zero but the space, the name and the threads. */
struct pgas_device {
    const struct pgas_space *space;
    char name[128];
    unsigned char id[16]; /* the same for ranks that share a GPU */
    char pci_address[16]; /* as "0000:3b:00.0" */
    bool coherent;        /* a GPU that uses the host's page tables, over a link other than PCIe */
    int ordinal;
    int architecture; /* as in sm_90 */
    int multiprocessors;
    bool heap_on_host;     /* a GPU's, by the setting */
    int threads;           /* of the host, that share this rank's work in the space: 1 for a GPU */
    void *stream;          /* high in priority, for exchanges that overlap the solver's work */
    void *transfer_stream; /* likewise, for transfers that overlap an exchange's own copies */
    void *set_up_stream;   /* never behind a kernel that waits */
};

enum pgas_placement {
    PGAS_IN_SPACE, /* ordinary memory of the space */
    PGAS_ON_HOST   /* host memory that the space's kernels can also use */
};

/** An allocation that other processes can map. */
struct pgas_mappable {
    char *start;
    size_t bytes;
    uint64_t id; /* that no other allocation of the process has had; 0 for none */
};

/** On the host there are no streams: events are NULL, and everything has happened when it returns. */
struct pgas_space {
    const char *name;
    bool asynchronous; /* work is enqueued on streams */

    /** The devices that this process can see. NULL on the host. */
    int (*count_devices)(void);
    /** Says what is there, or why nothing is, without claiming it. */
    penna_status (*probe)(char *detail, size_t bytes);
    penna_status (*open)(struct pgas_device *device);
    void (*close)(struct pgas_device *device);
    void (*activate)(const struct pgas_device *device);

    penna_status (*allocate)(enum pgas_placement placement, size_t bytes, void **memory);
    void (*release)(enum pgas_placement placement, void *memory);
    /** Whether the space's kernels may touch @p bytes at @p array, as far as can be known. */
    penna_status (*check)(const void *array, size_t bytes);
    /** The allocation that holds @p array, or all zero. NULL if no ordinary memory can be mapped. */
    struct pgas_mappable (*identify)(const void *array);
    /** Copies within the space or to or from the host, or zeroes if @p from is NULL, in stream order. */
    penna_status (*copy)(void *to, const void *from, size_t bytes, void *stream);

    penna_status (*wait_for_stream)(void *stream);
    penna_status (*wait_for_device)(void);
    /** Names the graph that @p stream is being captured into, or gives 0. */
    uint64_t (*capture)(void *stream);

    penna_status (*create_event)(void **event);
    void (*destroy_event)(void *event);
    penna_status (*record)(void *event, void *stream);
    penna_status (*wait_event)(void *stream, void *event);
    penna_status (*test)(void *event, bool *happened);
};

/** Copies as `copy` does, and returns when that is done. */
static inline penna_status pgas_transfer(const struct pgas_device *device, void *to, const void *from,
                                         size_t bytes)
{
    const penna_status status = device->space->copy(to, from, bytes, device->set_up_stream);

    return status == PENNA_OK ? device->space->wait_for_stream(device->set_up_stream) : status;
}

extern const struct pgas_space pgas_space_host;
extern const struct pgas_space pgas_space_cuda;

#endif
