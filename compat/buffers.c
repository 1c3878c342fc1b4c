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
            handle->space->release(buffer->allocation.start);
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
static cudecompResult_t allocate_ordinary(cudecompHandle_t handle, size_t bytes, void **memory)
{
    cudecompResult_t result = CUDECOMP_RESULT_SUCCESS;

    *memory = handle->space->allocate(bytes);
    if (!*memory)
        result = COMPAT_FAIL(CUDA_ERROR, "out of memory for %zu bytes", bytes);
    result = agree(&handle->team, result, NULL);
    if (result != CUDECOMP_RESULT_SUCCESS)
        handle->space->release(*memory);
    return result;
}

/** Collective. */
static cudecompResult_t allocate(cudecompHandle_t handle, cudecompGridDesc_t descriptor, size_t bytes,
                                 cudecompResult_t result, struct buffer *buffer)
{
    void *memory = NULL;
    struct facts facts;

    if (result == CUDECOMP_RESULT_SUCCESS && bytes == 0)
        result = COMPAT_MISUSE("buffer_size is 0");
    compat_facts_begin(&facts, "cudecompMalloc");
    if (result == CUDECOMP_RESULT_SUCCESS)
        compat_facts_add(&facts, "grid_desc is number %d", descriptor->number);
    result = meet(&handle->team, result, &facts);
    if (result == CUDECOMP_RESULT_SUCCESS)
        result = compat_registrations_prune(handle);
    if (result != CUDECOMP_RESULT_SUCCESS)
        return result;
    buffer->on_heap = uses_heap(&descriptor->config);
    buffer->registrable = !buffer->on_heap && handle->space->maps_arrays &&
                          (descriptor->may_use_buffers || handle->settings.registers);
    result = buffer->on_heap ? compat_penna(penna_alloc(handle->context, bytes, &memory))
                             : allocate_ordinary(handle, bytes, &memory);
    buffer->allocation = (struct allocation){memory, bytes, buffer_ids | ++handle->buffers_made};
    return result;
}

cudecompResult_t cudecompMalloc(cudecompHandle_t handle, cudecompGridDesc_t grid_desc, void **buffer,
                                size_t buffer_size)
{
    cudecompResult_t result = require(require_descriptor(handle, grid_desc), "buffer", buffer);

    if (buffer)
        *buffer = NULL;
    if (!handle)
        return compat_conclude(__func__, result);

    struct buffer *made = calloc(1, sizeof *made);
    result = made ? result : COMPAT_FAIL(INTERNAL_ERROR, "out of host memory");
    result = allocate(handle, grid_desc, buffer_size, result, made);
    if (result != CUDECOMP_RESULT_SUCCESS) {
        free(made);
        return compat_conclude(__func__, result);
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

static cudecompResult_t agree_on_free(cudecompHandle_t handle, const struct buffer *buffer,
                                      cudecompResult_t result)
{
    struct facts facts;

    compat_facts_begin(&facts, "cudecompFree");
    compat_facts_add(&facts, "buffer is %s", buffer && buffer->on_heap ? "on the heap" : "ordinary memory");
    return meet(&handle->team, result, &facts);
}

static cudecompResult_t release(cudecompHandle_t handle, void *memory, cudecompResult_t result)
{
    struct buffer *buffer = handle->buffers;

    while (buffer && (buffer->allocation.start != memory || buffer->freed))
        buffer = buffer->next;
    if (!buffer)
        result = COMPAT_MISUSE(
            "buffer is %p, which has been freed, or is not from this handle's cudecompMalloc()", memory);
    if (holds_heap(handle))
        result = agree_on_free(handle, buffer, result);
    if (result == CUDECOMP_RESULT_SUCCESS && buffer->on_heap)
        result = compat_penna(penna_free(handle->context, memory));
    if (result != CUDECOMP_RESULT_SUCCESS)
        return result;
    buffer->freed = true;
    handle->registrations.buffer_freed |= compat_is_registered(&handle->registrations, buffer->allocation.id);
    compat_release_freed_buffers(handle);
    return CUDECOMP_RESULT_SUCCESS;
}

cudecompResult_t cudecompFree(cudecompHandle_t handle, cudecompGridDesc_t grid_desc, void *buffer)
{
    const cudecompResult_t result = require_descriptor(handle, grid_desc);

    return compat_conclude(__func__, handle && buffer ? release(handle, buffer, result) : result);
}
