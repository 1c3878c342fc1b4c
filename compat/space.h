/* The little that the layer does in a memory space without Penna. */
#ifndef COMPAT_SPACE_H
#define COMPAT_SPACE_H

#include <penna.h>
#include <stdbool.h>

struct space {
    int memory; /* one of PENNA_MEMORY_* */
    /** Ordinary memory, which MPI can be given. NULL if there is not enough. */
    void *(*allocate)(size_t bytes);
    void (*release)(void *memory);
    bool (*is_capturing)(penna_stream stream);
};

extern const struct space compat_host;

/** NULL if this build, or this rank, has no GPU. */
const struct space *compat_find_gpu(void);

#endif
