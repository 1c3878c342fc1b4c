#include "compat/registrations.h"

#include "compat/handle.h"

/* In the last word of a vote. */
enum { NOT_CAPTURING = 1, NOTHING_NEW = 2 };

/** The live allocation that holds @p array, if it is of a kind to register; else all zero. */
static struct pgas_mappable find_allocation(const struct cudecompHandle *handle, const void *array)
{
    const struct buffer *buffer = compat_buffer_at(handle, array);

    if (buffer)
        return buffer->registrable && !buffer->freed ? buffer->allocation : (struct pgas_mappable){0};
    return array && handle->settings.registers && handle->space->identify ? handle->space->identify(array)
                                                                          : (struct pgas_mappable){0};
}

bool compat_is_registered(const struct registrations *registrations, uint64_t id)
{
    for (int i = 0, seen = 0; seen < registrations->count; seen += registrations->list[i++].used)
        if (registrations->list[i].used && registrations->list[i].allocation.id == id)
            return true;
    return false;
}

static struct pgas_mappable find_new(const struct cudecompHandle *handle, const void *array)
{
    const struct pgas_mappable found = find_allocation(handle, array);

    return found.id && !compat_is_registered(&handle->registrations, found.id) ? found
                                                                               : (struct pgas_mappable){0};
}

bool compat_registrations_due(const struct cudecompHandle *handle, const void *array)
{
    return handle->registrations.buffer_freed ||
           (handle->registrations.count < VOTE_BITS && find_new(handle, array).id);
}

static bool is_freed(const struct cudecompHandle *handle, const struct pgas_mappable *allocation)
{
    return allocation->id == 0 || find_allocation(handle, allocation->start).id != allocation->id;
}

/** Collective. */
static penna_status remove_freed(cudecompHandle_t handle, const uint64_t votes[VOTE_WORDS])
{
    struct registrations *registrations = &handle->registrations;

    for (int i = 0; i < VOTE_BITS; i++) {
        struct registration *registration = &registrations->list[i];

        if (!vote_has(votes, i))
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
static void add_registration(cudecompHandle_t handle, struct pgas_mappable allocation)
{
    struct registration *vacant = handle->registrations.list;

    if (handle->registrations.count == VOTE_BITS)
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

penna_status compat_registrations_update(cudecompHandle_t handle, const void *array, penna_stream stream)
{
    const struct registration *list = handle->registrations.list;
    const struct pgas_mappable fresh = find_new(handle, array);
    uint64_t votes[VOTE_WORDS] = {0};

    for (int i = 0; i < VOTE_BITS; i++)
        if (list[i].used && is_freed(handle, &list[i].allocation))
            vote_set(votes, i);
    votes[VOTE_FLAGS] = (handle->space->capture(stream) ? 0 : NOT_CAPTURING) | (fresh.id ? 0 : NOTHING_NEW);

    penna_status status = support_vote(&handle->group, votes);
    if (status != PENNA_OK || !(votes[VOTE_FLAGS] & NOT_CAPTURING))
        return status;
    /* First, since CUDA will not map a reused address while the old allocation is mapped. */
    status = from_penna(remove_freed(handle, votes));
    if (status == PENNA_OK && !(votes[VOTE_FLAGS] & NOTHING_NEW))
        add_registration(handle, fresh);
    return status;
}

penna_status compat_registrations_prune(cudecompHandle_t handle)
{
    return handle->registrations.count > 0 ? compat_registrations_update(handle, NULL, NULL) : PENNA_OK;
}
