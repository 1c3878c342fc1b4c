/* A memory space: one table of operations for the host, and one for CUDA. */
#ifndef PGAS_MEMORY_SPACE_H
#define PGAS_MEMORY_SPACE_H

#include "pgas/base/status.h"

enum { PGAS_ALIGNMENT = 256, PGAS_MOST_ALIGNMENT = 2 << 20 };

/** The processor behind a space. On the host, all of it is zero but the name. */
struct pgas_device {
    char name[128];
    unsigned char id[16]; /* the same for ranks that share a GPU */
    int ordinal;
    int multiprocessors;
    void *stream;          /* high in priority, for exchanges that overlap the solver's work */
    void *carrying_stream; /* likewise, for transfers that overlap an exchange's own copies */
    void *set_up_stream;   /* never behind a kernel that waits */
};

enum pgas_placement {
    PGAS_IN_SPACE, /* ordinary memory of the space */
    PGAS_ON_HOST   /* host memory that the space's kernels can also use */
};

/** On the host there are no streams: events are NULL, and everything has happened when it returns. */
struct pgas_space {
    const char *name;
    bool asynchronous; /* work is enqueued on streams */

    /** Says what is there, or why nothing is, without claiming it. */
    penna_status (*probe)(char *detail, size_t bytes);
    penna_status (*open)(struct pgas_device *device);
    void (*close)(struct pgas_device *device);
    void (*activate)(const struct pgas_device *device);

    penna_status (*allocate)(enum pgas_placement placement, size_t bytes, void **memory);
    void (*release)(enum pgas_placement placement, void *memory);
    /** Whether the space's kernels may touch @p bytes at @p array, as far as can be known. */
    penna_status (*check)(const void *array, size_t bytes);
    /** Copies to or from the host, or zeroes if @p from is NULL, and returns when that is done. */
    penna_status (*transfer)(const struct pgas_device *device, void *to, const void *from, size_t bytes);

    penna_status (*wait_for_stream)(void *stream);
    penna_status (*wait_for_device)(void);
    /** Names the graph that @p stream is being captured into, or gives 0. */
    uint64_t (*capture)(void *stream);

    penna_status (*create_event)(void **event);
    void (*destroy_event)(void *event);
    penna_status (*record)(void *event, void *stream);
    penna_status (*follow)(void *stream, void *event);
    penna_status (*test)(void *event, bool *happened);
};

extern const struct pgas_space pgas_space_host;
extern const struct pgas_space pgas_space_cuda;

#endif
