/* cudecompMalloc() and cudecompFree(). Without an NVSHMEM backend a program may hand its buffers to MPI,
 * which can crash on a GPU's heap, so only with one are they taken from there. Peers reach the others by
 * their registration. */
#include "compat/handle.h"

#include <stdlib.h>

/* Keeps a buffer's number apart from those that CUDA gives its allocations. */
static const uint64_t buffer_ids = UINT64_C(1) << 63;

const struct buffer *compat_buffer_at(const struct cudecompHandle *handle, const void *memory)
{
    const struct buffer *buffer = handle->buffers;

    while (buffer && (uintptr_t)memory - (uintptr_t)buffer->allocation.start >= buffer->allocation.bytes)
        buffer = buffer->next;
    return buffer;
}

void compat_release_freed_buffers(cudecompHandle_t handle)
{
    for (struct buffer **link = &handle->buffers; *link;) {
        struct buffer *buffer = *link;

        if (!buffer->freed || compat_is_registered(&handle->registrations, buffer->allocation.id)) {
            link = &buffer->next;
            continue;
        }
        if (!buffer->on_heap)
            handle->space->release(PGAS_IN_SPACE, buffer->allocation.start);
        *link = buffer->next;
        free(buffer);
    }
}

static bool uses_heap(const cudecompGridDescConfig_t *config)
{
    return backend_of(config, TRANSPOSES)->library == LIBRARY_NVSHMEM ||
           backend_of(config, HALOS)->library == LIBRARY_NVSHMEM;
}

/** Collective. */
static penna_status allocate_ordinary(cudecompHandle_t handle, size_t bytes, void **memory)
{
    penna_status status = handle->space->allocate(PGAS_IN_SPACE, bytes, memory);

    if (status != PENNA_OK)
        status = PGAS_FAIL(PENNA_NO_MEMORY, "out of memory for %zu bytes", bytes);
    status = pgas_agree(&handle->group, status);
    if (status != PENNA_OK)
        handle->space->release(PGAS_IN_SPACE, *memory);
    return status;
}

/** Collective. */
static penna_status allocate(cudecompHandle_t handle, cudecompGridDesc_t descriptor, size_t bytes,
                             penna_status status, struct buffer *buffer)
{
    void *memory = NULL;
    struct pgas_signature signature;

    if (status == PENNA_OK && bytes == 0)
        status = SUPPORT_MISUSE("buffer_size is 0");
    note_call(&signature, "cudecompMalloc");
    if (status == PENNA_OK)
        COMPAT_NOTE(&signature, "grid_desc is number %d", descriptor->number);
    status = support_enter(&handle->group, status, &signature);
    if (status == PENNA_OK)
        status = compat_registrations_prune(handle);
    if (status != PENNA_OK)
        return status;
    buffer->on_heap = uses_heap(&descriptor->config);
    buffer->registrable = !buffer->on_heap && handle->space->identify &&
                          (descriptor->may_use_buffers || handle->settings.registers);
    status = buffer->on_heap ? from_penna(penna_alloc(handle->context, bytes, &memory))
                             : allocate_ordinary(handle, bytes, &memory);
    buffer->allocation = (struct pgas_mappable){memory, bytes, buffer_ids | ++handle->buffers_made};
    return status;
}

cudecompResult_t cudecompMalloc(cudecompHandle_t handle, cudecompGridDesc_t grid_desc, void **buffer,
                                size_t buffer_size)
{
    penna_status status = require_given(require_descriptor(handle, grid_desc), "buffer", buffer);

    if (buffer)
        *buffer = NULL;
    if (!handle)
        return compat_end_call(__func__, status);

    struct buffer *made = calloc(1, sizeof *made);
    status = made ? status : SUPPORT_NO_HOST_MEMORY;
    status = allocate(handle, grid_desc, buffer_size, status, made);
    if (status != PENNA_OK) {
        free(made);
        return compat_end_call(__func__, status);
    }
    made->next = handle->buffers;
    handle->buffers = made;
    *buffer = made->allocation.start;
    return CUDECOMP_RESULT_SUCCESS;
}

/** All ranks give the same answer, since the heap's buffers come and go collectively. */
static bool holds_heap(const struct cudecompHandle *handle)
{
    for (const struct buffer *buffer = handle->buffers; buffer; buffer = buffer->next)
        if (buffer->on_heap)
            return true;
    return false;
}

static penna_status agree_on_free(cudecompHandle_t handle, const struct buffer *buffer, penna_status status)
{
    struct pgas_signature signature;

    note_call(&signature, "cudecompFree");
    COMPAT_NOTE(&signature, "buffer is %s", buffer && buffer->on_heap ? "on the heap" : "ordinary memory");
    return support_enter(&handle->group, status, &signature);
}

static penna_status release(cudecompHandle_t handle, void *memory, penna_status status)
{
    struct buffer *buffer = handle->buffers;

    while (buffer && (buffer->allocation.start != memory || buffer->freed))
        buffer = buffer->next;
    if (!buffer)
        status = SUPPORT_MISUSE(
            "buffer is %p, which has been freed, or is not from this handle's cudecompMalloc()", memory);
    if (holds_heap(handle))
        status = agree_on_free(handle, buffer, status);
    if (status == PENNA_OK && buffer->on_heap)
        status = from_penna(penna_free(handle->context, memory));
    if (status != PENNA_OK)
        return status;
    buffer->freed = true;
    handle->registrations.buffer_freed |= compat_is_registered(&handle->registrations, buffer->allocation.id);
    compat_release_freed_buffers(handle);
    return PENNA_OK;
}

cudecompResult_t cudecompFree(cudecompHandle_t handle, cudecompGridDesc_t grid_desc, void *buffer)
{
    const penna_status status = require_descriptor(handle, grid_desc);

    return compat_end_call(__func__, handle && buffer ? release(handle, buffer, status) : status);
}
