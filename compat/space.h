/* The little that the layer does in a memory space without Penna. */
#ifndef COMPAT_SPACE_H
#define COMPAT_SPACE_H

#include <penna.h>
#include <stdbool.h>

struct allocation {
    char *start;
    size_t bytes;
    uint64_t id; /* that no other allocation of the process has had; 0 for none */
};

struct space {
    int memory;       /* one of PENNA_MEMORY_* */
    bool maps_arrays; /* peers can map memory that is not on the heap */
    /** Ordinary memory, which MPI can be given. NULL if there is not enough. */
    void *(*allocate)(size_t bytes);
    void (*release)(void *memory);
    bool (*is_capturing)(penna_stream stream);
    /** The allocation that holds @p array, if peers can map such a one; else all zero. */
    struct allocation (*identify)(const void *array);
};

extern const struct space compat_host;

/** NULL if this build, or this rank, has no GPU. */
const struct space *compat_find_gpu(void);

#endif
