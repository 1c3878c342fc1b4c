#include "compat/registrations.h"

#include "compat/handle.h"

/* In the last word of the ballot. */
enum { NOT_CAPTURING = 1, NOTHING_NEW = 2 };

/** The live allocation that holds @p array, if it is of a kind to register; else all zero. */
static struct allocation find_allocation(const struct cudecompHandle *handle, const void *array)
{
    const struct buffer *buffer = compat_buffer_at(handle, array);

    if (buffer)
        return buffer->registrable && !buffer->freed ? buffer->allocation : (struct allocation){0};
    return array && handle->settings.registers ? handle->space->identify(array) : (struct allocation){0};
}

bool compat_is_registered(const struct registrations *registrations, uint64_t id)
{
    for (int i = 0, seen = 0; seen < registrations->count; seen += registrations->list[i++].used)
        if (registrations->list[i].used && registrations->list[i].allocation.id == id)
            return true;
    return false;
}

static struct allocation find_new(const struct cudecompHandle *handle, const void *array)
{
    const struct allocation found = find_allocation(handle, array);

    return found.id && !compat_is_registered(&handle->registrations, found.id) ? found
                                                                               : (struct allocation){0};
}

bool compat_registrations_due(const struct cudecompHandle *handle, const void *array)
{
    return handle->registrations.buffer_freed ||
           (handle->registrations.count < BALLOT_BITS && find_new(handle, array).id);
}

static bool is_freed(const struct cudecompHandle *handle, const struct allocation *allocation)
{
    return allocation->id == 0 || find_allocation(handle, allocation->start).id != allocation->id;
}

/** Collective. */
static penna_status remove_freed(cudecompHandle_t handle, const uint64_t ballot[BALLOT_WORDS])
{
    struct registrations *registrations = &handle->registrations;

    for (int i = 0; i < BALLOT_BITS; i++) {
        struct registration *registration = &registrations->list[i];

        if (!ballot_has(ballot, i))
            continue;
        const penna_status status =
            registration->open ? penna_unregister(handle->context, registration->allocation.start) : PENNA_OK;
        if (status != PENNA_OK)
            return status;
        *registration = (struct registration){0};
        registrations->count--;
    }
    registrations->buffer_freed = false;
    compat_release_freed_buffers(handle);
    return PENNA_OK;
}

/** Collective. An array that cannot be registered goes on being staged, and is not tried again. */
static void add_registration(cudecompHandle_t handle, struct allocation allocation)
{
    struct registration *vacant = handle->registrations.list;

    if (handle->registrations.count == BALLOT_BITS)
        return;
    while (vacant->used)
        vacant++;
    *vacant = (struct registration){
        .used = true,
        .open = penna_register(handle->context, allocation.start, allocation.bytes) == PENNA_OK,
        .allocation = allocation,
    };
    handle->registrations.count++;
}

cudecompResult_t compat_registrations_update(cudecompHandle_t handle, const void *array, penna_stream stream)
{
    const struct registration *list = handle->registrations.list;
    const struct allocation fresh = find_new(handle, array);
    uint64_t ballot[BALLOT_WORDS] = {0};

    for (int i = 0; i < BALLOT_BITS; i++)
        if (list[i].used && is_freed(handle, &list[i].allocation))
            ballot_set(ballot, i);
    ballot[BALLOT_FLAGS] =
        (handle->space->is_capturing(stream) ? 0 : NOT_CAPTURING) | (fresh.id ? 0 : NOTHING_NEW);

    cudecompResult_t result = compat_vote(&handle->team, ballot);
    if (result != CUDECOMP_RESULT_SUCCESS || !(ballot[BALLOT_FLAGS] & NOT_CAPTURING))
        return result;
    /* First, since CUDA will not map a reused address while the old allocation is mapped. */
    result = compat_penna(remove_freed(handle, ballot));
    if (result == CUDECOMP_RESULT_SUCCESS && !(ballot[BALLOT_FLAGS] & NOTHING_NEW))
        add_registration(handle, fresh);
    return result;
}

cudecompResult_t compat_registrations_prune(cudecompHandle_t handle)
{
    return handle->registrations.count > 0 ? compat_registrations_update(handle, NULL, NULL)
                                           : CUDECOMP_RESULT_SUCCESS;
}
