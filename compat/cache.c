#include "compat/handle.h"

#include <string.h>

/* In the last word of a vote. */
enum { REGISTRATIONS_IN_ORDER = 1 };

/* A rank cannot tell when another has a new array, so with both settings the first calls of a plan still
 * vote. */
enum { CALLS_THAT_REGISTER = 64 };

static void mark_matches(const struct cache *cache, const struct key *key, uint64_t votes[VOTE_WORDS])
{
    for (int i = 0; i < cache->reach; i++)
        if (memcmp(&cache->slots[i].key, key, sizeof *key) == 0)
            vote_set(votes, i);
}

static struct slot *first_voted(struct cache *cache, const uint64_t votes[VOTE_WORDS])
{
    for (int i = 0; i < cache->reach; i++)
        if (vote_has(votes, i))
            return &cache->slots[i];
    return NULL;
}

/** A free slot, if there is one. */
static int least_recent(const struct cache *cache)
{
    int found = 0;

    for (int i = 1; i < VOTE_BITS; i++)
        if (cache->slots[i].used_at < cache->slots[found].used_at)
            found = i;
    return found;
}

static penna_status agree_on_call(const struct call *call, penna_status status)
{
    const struct key *key = &call->key;
    struct pgas_signature signature;

    if (status == PENNA_OK && call->handle->space->capture(call->stream))
        status =
            PGAS_FAIL(PENNA_UNSUPPORTED, "a graph is being captured, and this call needs a new plan: make "
                                         "it once before the capture");
    if (status == PENNA_OK && !call->descriptor->grid)
        status = SUPPORT_MISUSE("the pencils are too large for any memory");
    note_call(&signature, call->name);
    COMPAT_NOTE(&signature, "grid_desc is number %d", key->descriptor);
    COMPAT_NOTE(&signature, "dtype is %d", key->dtype);
    COMPAT_NOTE(&signature, "dim is %c", 'x' + key->dim);
    COMPAT_NOTE(&signature, "dim is %s", key->periodic ? "periodic" : "not periodic");
    note_triple(&signature, "the input's halo", key->halos[INPUT]);
    note_triple(&signature, "the output's halo", key->halos[OUTPUT]);
    return pgas_agree_on(&call->handle->group, status, &signature);
}

/** Collective. A plan made in place also serves the ranks whose arrays are two, and uses `work` if all have
 * it. */
static penna_status merge_keys(const struct pgas_group *group, struct key *key)
{
    bool in_place = key->in_place;
    bool lacks_work = !key->work;
    penna_status status = support_any(group, &in_place);

    if (status == PENNA_OK && in_place)
        status = support_any(group, &lacks_work);
    key->in_place = in_place;
    key->work = in_place && !lacks_work ? key->work : NULL;
    return status;
}

/** Collective. */
static penna_status make_plan(const struct call *call, penna_plan **plan)
{
    struct key key = call->key;
    const char *routed = call->descriptor->routes[key.kind].backends[call->side];
    const char *named = backend_of(&call->descriptor->config, (enum kind)key.kind)->penna;
    penna_status status = merge_keys(&call->handle->group, &key);

    if (status != PENNA_OK)
        return status;
    status = call->plan(call, &key, routed, plan);
    if (status != PENNA_OK && strcmp(routed, named) != 0) /* as under a limit on the heap */
        status = call->plan(call, &key, named, plan);

    /* These two are how Penna refuses a backend that this build or memory lacks, and one that cannot run. */
    if (status == PENNA_INVALID_ARGUMENT || status == PENNA_UNSUPPORTED)
        return call->plan(call, &key, NEAREST_BACKEND, plan);
    return status;
}

/** Collective. The old plan goes last, so that the workspace does not shrink only to grow again. */
static penna_status add(const struct call *call, penna_status status, struct slot **slot)
{
    struct cache *cache = &call->handle->cache;
    penna_plan *plan = NULL;

    status = agree_on_call(call, status);
    if (status == PENNA_OK)
        status = make_plan(call, &plan);
    if (status != PENNA_OK)
        return status;

    const int index = least_recent(cache);
    penna_plan *old = cache->slots[index].plan;
    *slot = &cache->slots[index];
    **slot = (struct slot){.key = call->key, .plan = plan};
    cache->reach = index < cache->reach ? cache->reach : index + 1;
    return from_penna(penna_plan_destroy(old));
}

/** The output, if the call's peers would store straight into it once it is registered. */
static const void *direct_output(const struct call *call)
{
    const bool has_peers = call->side != NO_SIDE && call->descriptor->config.pdims[call->side] > 1;

    return has_peers &&
                   strcmp(call->descriptor->routes[call->key.kind].backends[call->side], DIRECT_BACKEND) == 0
               ? call->output
               : NULL;
}

/** Collective. @p votes has this rank's matches. */
static penna_status vote(const struct call *call, penna_status status, uint64_t votes[VOTE_WORDS],
                         struct slot **slot)
{
    cudecompHandle_t handle = call->handle;
    const void *output = status == PENNA_OK ? direct_output(call) : NULL;

    votes[VOTE_FLAGS] = compat_registrations_due(handle, output) ? 0 : REGISTRATIONS_IN_ORDER;
    const penna_status voted = support_vote(&handle->group, votes);
    if (voted != PENNA_OK)
        return voted;
    *slot = first_voted(&handle->cache, votes);
    if (!*slot)
        status = add(call, status, slot);
    if (status != PENNA_OK || votes[VOTE_FLAGS] & REGISTRATIONS_IN_ORDER)
        return status;
    return compat_registrations_update(handle, output, call->stream);
}

penna_status compat_cache_get(const struct call *call, penna_status status, penna_plan **plan)
{
    struct cache *cache = &call->handle->cache;
    uint64_t votes[VOTE_WORDS] = {0};

    *plan = NULL;
    if (status == PENNA_OK)
        mark_matches(cache, &call->key, votes);

    struct slot *slot = first_voted(cache, votes);
    if (!slot || !call->descriptor->trusts_repeats ||
        (call->handle->settings.registers && slot->uses < CALLS_THAT_REGISTER))
        status = vote(call, status, votes, &slot);
    if (status != PENNA_OK)
        return status;
    slot->used_at = ++cache->calls;
    slot->uses++;
    *plan = slot->plan;
    return PENNA_OK;
}

penna_status compat_cache_drop(struct cache *cache, int32_t descriptor)
{
    penna_status status = PENNA_OK;

    for (struct slot *slot = cache->slots; slot < cache->slots + cache->reach; slot++) {
        if (slot->key.descriptor != descriptor)
            continue;
        if (status == PENNA_OK) /* else the context takes the rest with it */
            status = penna_plan_destroy(slot->plan);
        *slot = (struct slot){0};
    }
    return from_penna(status);
}
