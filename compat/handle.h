/* A handle is one Penna context, which all its descriptors share, and with it one heap and one workspace. */
#ifndef COMPAT_HANDLE_H
#define COMPAT_HANDLE_H

#include "compat/cache.h"
#include "compat/registrations.h"
#include "compat/routes.h"
#include "compat/settings.h"

struct cudecompGridDesc {
    struct cudecompGridDesc *next;
    int32_t number;
    cudecompGridDescConfig_t config; /* with nothing left to choose */
    penna_grid *grid;                /* NULL if no memory could hold its pencils */
    struct part parts[3][3];         /* this rank's, by pencil and axis */
    struct routes routes[KINDS];
    int64_t work_elements; /* see compat_transpose_workspace() */
    bool may_use_buffers;  /* as `work`, and to register; not for a program compiled against 0.1 */
    bool trusts_repeats;
};

/** One from cudecompMalloc(). */
struct buffer {
    struct buffer *next;
    struct pgas_mappable allocation;
    bool on_heap;
    bool registrable;
    bool freed; /* by the program, while peers still map it */
};

struct cudecompHandle {
    struct pgas_group group;
    const struct pgas_space *space;
    penna_context *context;
    int32_t *first_mapped; /* by rank: see penna_context_info */
    struct settings settings;
    bool reports;
    int32_t descriptors_made;
    uint64_t buffers_made;
    struct cudecompGridDesc *descriptors;
    struct buffer *buffers;
    struct registrations registrations;
    struct cache cache;
};

/** The buffer that @p memory points into, or NULL. */
const struct buffer *compat_buffer_at(const struct cudecompHandle *handle, const void *memory);

/** Local. Gives back the memory of the freed buffers that no peer maps. */
void compat_release_freed_buffers(cudecompHandle_t handle);

/** It is looked for and not read, so that one which has been destroyed is refused too. */
static inline penna_status require_descriptor(const struct cudecompHandle *handle,
                                              const struct cudecompGridDesc *descriptor)
{
    if (!handle)
        return SUPPORT_MISUSE("handle is NULL");
    if (!descriptor)
        return SUPPORT_MISUSE("grid_desc is NULL");
    for (const struct cudecompGridDesc *known = handle->descriptors; known; known = known->next)
        if (known == descriptor)
            return PENNA_OK;
    return SUPPORT_MISUSE("grid_desc has been destroyed, or is not this handle's");
}

/** cudaMalloc() gives NULL for an empty pencil, so that is taken. */
static inline penna_status require_array(penna_status status, const char *name, const void *array,
                                         const struct part parts[3])
{
    const bool empty = parts[0].extent == 0 || parts[1].extent == 0 || parts[2].extent == 0;

    return empty ? status : require_given(status, name, array);
}

#endif
