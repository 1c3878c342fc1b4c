/* The solver's arrays: on the heap, or registered. */
#include "decomp/context/context.h"

#include <limits.h>

penna_status penna_alloc(penna_context *context, size_t bytes, void **array)
{
    struct pgas_block *block = NULL;
    struct pgas_signature signature;

    if (array)
        *array = NULL;
    if (!context)
        return require(context, "context");
    pgas_signature_begin(&signature, __func__);
    penna_status status = context_agree(context, require(array, "array"), &signature);
    if (status == PENNA_OK)
        status = pgas_heap_allocate(&context->platform.team.heap, status, bytes, &block);
    if (status != PENNA_OK || !array)
        return status;
    block->users = true;
    *array = block->memory;
    return PENNA_OK;
}

penna_status penna_free(penna_context *context, void *array)
{
    struct pgas_signature signature;
    penna_status status = PENNA_OK;

    if (!context)
        return require(context, "context");

    struct pgas_heap *heap = &context->platform.team.heap;
    struct pgas_block *block = pgas_heap_find(heap, array);
    if (array && (!block || block->memory != array || !block->users))
        status = PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                           "array is %p, which is no array from this context's penna_alloc()", array);
    pgas_signature_begin(&signature, __func__);
    pgas_signature_add(&signature, "array", "heap address %#llx",
                       (unsigned long long)(block ? block->address : 0));
    status = context_agree(context, status, &signature);
    if (status == PENNA_OK && block)
        status = context_quiesce(context);
    if (status == PENNA_OK)
        pgas_heap_free(heap, block);
    return status;
}

penna_status penna_register(penna_context *context, void *array, size_t bytes)
{
    struct pgas_signature signature;
    pgas_address address = 0;
    penna_status status = PENNA_OK;
    int number = 0;

    if (!context)
        return require(context, "context");

    struct pgas_team *team = &context->platform.team;
    team->space->activate(&team->device);
    if (bytes > 0 && pgas_team_locate(team, array, bytes, &address) != PENNA_OK)
        status = PGAS_FAIL(PENNA_INVALID_ARGUMENT, "array %s", pgas_message());
    pgas_signature_begin(&signature, __func__);
    status = context_agree(context, status, &signature);
    return status == PENNA_OK ? pgas_window_register(&team->windows, array, bytes, &number) : status;
}

/** The first registration of @p array from the window @p first on, or INT_MAX. */
static int find_registration(const struct pgas_windows *windows, const void *array, int first)
{
    for (int number = first; number < windows->count; number++)
        if (windows->list[number].exports && windows->list[number].base == array)
            return number;
    return INT_MAX;
}

/** Collective. A pointer alone may not tell, since an empty rank registers NULL for every array. */
static penna_status agree_on_registration(penna_context *context, const void *array, int *number)
{
    int64_t candidate = 0;

    for (int64_t previous = -1; candidate != previous && candidate != INT_MAX;) {
        previous = candidate;
        candidate = find_registration(&context->platform.team.windows, array, (int)previous);
        const penna_status status = pgas_agree_on_largest(&context->platform.group, PENNA_OK, &candidate, 1);
        if (status != PENNA_OK)
            return status;
    }
    *number = (int)candidate;
    if (candidate == INT_MAX)
        return PGAS_FAIL(PENNA_MISMATCH,
                         "the ranks disagree: their arrays are not those of one penna_register()");
    return PENNA_OK;
}

penna_status penna_unregister(penna_context *context, void *array)
{
    struct pgas_signature signature;
    penna_status status = PENNA_OK;
    int number = 0;

    if (!context)
        return require(context, "context");

    struct pgas_windows *windows = &context->platform.team.windows;
    if (find_registration(windows, array, 0) == INT_MAX)
        status = PGAS_FAIL(PENNA_INVALID_ARGUMENT, "array is %p, which is not registered", array);
    pgas_signature_begin(&signature, __func__);
    status = context_agree(context, status, &signature);
    if (status == PENNA_OK)
        status = agree_on_registration(context, array, &number);
    if (status == PENNA_OK)
        status = context_quiesce(context);
    if (status != PENNA_OK)
        return status;
    pgas_window_close(windows, number);
    return pgas_agree(&context->platform.group, PENNA_OK); /* no peer maps it now, so it may be freed */
}
