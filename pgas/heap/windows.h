/* A window is a numbered range of memory that a node's ranks map: a heap segment or a registered array. */
#ifndef PGAS_HEAP_WINDOWS_H
#define PGAS_HEAP_WINDOWS_H

#include "pgas/transports/node.h"
#include "pgas/transports/transport.h"

struct pgas_window {
    bool used;
    bool pinned; /* host memory beside a GPU's heap, which no peer maps */
    bool kept;   /* this rank's part stays mapped when the window closes, for its user to unmap */
    char *base;  /* this rank's part */
    size_t bytes;
    size_t least_block;          /* that the heap places in it */
    struct pgas_export *exports; /* by local rank, for a registered array; NULL for a segment */
};

/** Callbacks that tell the network of each segment. */
struct pgas_window_observer {
    penna_status (*created)(void *owner, int number); /* collective, with the same result on all ranks */
    void (*closing)(void *owner, int number);
    void *owner;
};

/** Windows open and close collectively, so each has the same number on all ranks. */
struct pgas_windows {
    struct pgas_group *group;
    const struct pgas_node *node;
    const struct pgas_transport *transport;
    const struct pgas_device *device;

    struct pgas_error *unmapped; /* if set, a peer that cannot be mapped is left NULL, and this says why */
    struct pgas_window_observer observer;
    bool must_pin;    /* the network cannot reach the space's memory, so blocks for it are pinned */
    bool keep_mapped; /* another library may still use this rank's part, so that is never unmapped */
    struct pgas_window *list;
    int count;           /* none from here on is used */
    char **bases;        /* [window][local rank] */
    void *kernels_bases; /* a copy of those, in the memory space */
};

/** Local. The first four members are set, and those after `unmapped` zero. */
penna_status pgas_windows_open(struct pgas_windows *windows);

/** Local. Closes every window that is left. */
void pgas_windows_close(struct pgas_windows *windows);

/** Collective. Opens a window on new memory. @p bytes is a multiple of the transport's granularity. */
penna_status pgas_window_create(struct pgas_windows *windows, size_t bytes, int *number);

/** Collective. The same, on pinned memory. */
penna_status pgas_window_pin(struct pgas_windows *windows, size_t bytes, int *number);

/** Collective. Opens a window on the solver's own array, which is left unmapped if it cannot be mapped.
 *  Only the ranks of its island map it. */
penna_status pgas_window_register(struct pgas_windows *windows, void *array, size_t bytes, int *number);

/** Local. No rank may still be using the window. */
void pgas_window_close(struct pgas_windows *windows, int number);

/** Local. Closes the windows on the solver's own arrays. */
void pgas_windows_close_registered(struct pgas_windows *windows);

/** The address of @p bytes at @p array if a mapped registration holds them, else 0. */
pgas_address pgas_registered_address(const struct pgas_windows *windows, const void *array, size_t bytes);

static inline pgas_address pgas_window_address(int number, size_t offset)
{
    return (pgas_address)number << PGAS_OFFSET_BITS | offset;
}

static inline struct pgas_window *pgas_window_at(const struct pgas_windows *windows, pgas_address address)
{
    return &windows->list[address >> PGAS_OFFSET_BITS];
}

/** pgas_resolve(), for the host to use in either memory space. */
static inline char *pgas_window_resolve(const struct pgas_windows *windows, int local_rank,
                                        pgas_address address)
{
    const struct pgas_view view = {.windows = windows->bases, .local_size = windows->node->local_size};

    return pgas_resolve(&view, local_rank, address);
}

#endif
