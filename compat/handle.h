/* A handle is one Penna context, which all its descriptors share, and with it one heap and one workspace. */
#ifndef COMPAT_HANDLE_H
#define COMPAT_HANDLE_H

#include "compat/cache.h"
#include "compat/geometry.h"
#include "compat/space.h"

struct cudecompGridDesc {
    struct cudecompGridDesc *next;
    int32_t number;
    cudecompGridDescConfig_t config; /* with nothing left to choose */
    penna_grid *grid;
    struct part parts[3][3]; /* this rank's, by pencil and axis */
};

/** One from cudecompMalloc(). */
struct buffer {
    struct buffer *next;
    void *memory;
    bool on_heap;
};

struct cudecompHandle {
    struct team team;
    const struct space *space;
    penna_context *context;
    bool reports;
    int32_t descriptors_made;
    struct cudecompGridDesc *descriptors;
    struct buffer *buffers;
    struct cache cache;
};

/** It is looked for and not read, so that one which has been destroyed is refused too. */
static inline cudecompResult_t require_descriptor(const struct cudecompHandle *handle,
                                                  const struct cudecompGridDesc *descriptor)
{
    if (!handle)
        return COMPAT_MISUSE("handle is NULL");
    if (!descriptor)
        return COMPAT_MISUSE("grid_desc is NULL");
    for (const struct cudecompGridDesc *known = handle->descriptors; known; known = known->next)
        if (known == descriptor)
            return CUDECOMP_RESULT_SUCCESS;
    return COMPAT_MISUSE("grid_desc has been destroyed, or is not this handle's");
}

/** cudaMalloc() gives NULL for an empty pencil, so that is taken. */
static inline cudecompResult_t require_array(cudecompResult_t result, const char *name, const void *array,
                                             const struct part parts[3])
{
    const bool empty = parts[0].extent == 0 || parts[1].extent == 0 || parts[2].extent == 0;

    return empty ? result : require(result, name, array);
}

#endif
