#include "compat/handle.h"

#include <string.h>

/* In the last word of the ballot. */
enum { REGISTRATIONS_IN_ORDER = 1 };

/* A rank cannot tell when another has a new array, so with both settings the first calls of a plan still
 * vote. */
enum { CALLS_THAT_REGISTER = 64 };

static void mark_matches(const struct cache *cache, const struct key *key, uint64_t ballot[BALLOT_WORDS])
{
    for (int i = 0; i < cache->reach; i++)
        if (memcmp(&cache->slots[i].key, key, sizeof *key) == 0)
            ballot_set(ballot, i);
}

static struct slot *elected(struct cache *cache, const uint64_t ballot[BALLOT_WORDS])
{
    for (int i = 0; i < cache->reach; i++)
        if (ballot_has(ballot, i))
            return &cache->slots[i];
    return NULL;
}

/** A free slot, if there is one. */
static int stalest(const struct cache *cache)
{
    int found = 0;

    for (int i = 1; i < BALLOT_BITS; i++)
        if (cache->slots[i].used_at < cache->slots[found].used_at)
            found = i;
    return found;
}

static cudecompResult_t agree_on_call(const struct call *call, cudecompResult_t result)
{
    const struct key *key = &call->key;
    struct facts facts;

    if (result == CUDECOMP_RESULT_SUCCESS && call->handle->space->is_capturing(call->stream))
        result = COMPAT_FAIL(NOT_SUPPORTED, "a graph is being captured, and this call needs a new plan: make "
                                            "it once before the capture");
    if (result == CUDECOMP_RESULT_SUCCESS && !call->descriptor->grid)
        result = COMPAT_MISUSE("the pencils are too large for any memory");
    compat_facts_begin(&facts, call->name);
    compat_facts_add(&facts, "grid_desc is number %d", key->descriptor);
    compat_facts_add(&facts, "dtype is %d", key->dtype);
    compat_facts_add(&facts, "dim is %c", 'x' + key->dim);
    compat_facts_add(&facts, "dim is %s", key->periodic ? "periodic" : "not periodic");
    compat_facts_add_triple(&facts, "the input's halo", key->halos[INPUT]);
    compat_facts_add_triple(&facts, "the output's halo", key->halos[OUTPUT]);
    return agree(&call->handle->team, result, &facts);
}

/** Collective. A plan made in place also serves the ranks whose arrays are two, and uses `work` if all have
 * it. */
static cudecompResult_t merge_keys(const struct team *team, struct key *key)
{
    bool in_place = key->in_place;
    bool lacks_work = !key->work;
    cudecompResult_t result = compat_any(team, &in_place);

    if (result == CUDECOMP_RESULT_SUCCESS && in_place)
        result = compat_any(team, &lacks_work);
    key->in_place = in_place;
    key->work = in_place && !lacks_work ? key->work : NULL;
    return result;
}

/** Collective. */
static cudecompResult_t make_plan(const struct call *call, penna_plan **plan)
{
    struct key key = call->key;
    const char *routed = call->descriptor->routes[key.kind].backends[call->side];
    const char *named = backend_of(&call->descriptor->config, (enum kind)key.kind)->penna;
    cudecompResult_t result = merge_keys(&call->handle->team, &key);

    if (result != CUDECOMP_RESULT_SUCCESS)
        return result;
    result = call->plan(call, &key, routed, plan);
    if (result != CUDECOMP_RESULT_SUCCESS && strcmp(routed, named) != 0) /* as under a limit on the heap */
        result = call->plan(call, &key, named, plan);

    /* These two are how Penna refuses a backend that this build or memory lacks, and one that cannot run. */
    if (result == CUDECOMP_RESULT_INVALID_USAGE || result == CUDECOMP_RESULT_NOT_SUPPORTED)
        return call->plan(call, &key, NEAREST_BACKEND, plan);
    return result;
}

/** Collective. The old plan goes last, so that the workspace does not shrink only to grow again. */
static cudecompResult_t add(const struct call *call, cudecompResult_t result, struct slot **slot)
{
    struct cache *cache = &call->handle->cache;
    penna_plan *plan = NULL;

    result = agree_on_call(call, result);
    if (result == CUDECOMP_RESULT_SUCCESS)
        result = make_plan(call, &plan);
    if (result != CUDECOMP_RESULT_SUCCESS)
        return result;

    const int index = stalest(cache);
    penna_plan *old = cache->slots[index].plan;
    *slot = &cache->slots[index];
    **slot = (struct slot){.key = call->key, .plan = plan};
    cache->reach = index < cache->reach ? cache->reach : index + 1;
    return compat_penna(penna_plan_destroy(old));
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

/** Collective. @p ballot has this rank's matches. */
static cudecompResult_t vote(const struct call *call, cudecompResult_t result, uint64_t ballot[BALLOT_WORDS],
                             struct slot **slot)
{
    cudecompHandle_t handle = call->handle;
    const void *output = result == CUDECOMP_RESULT_SUCCESS ? direct_output(call) : NULL;

    ballot[BALLOT_FLAGS] = compat_registrations_due(handle, output) ? 0 : REGISTRATIONS_IN_ORDER;
    const cudecompResult_t voted = compat_vote(&handle->team, ballot);
    if (voted != CUDECOMP_RESULT_SUCCESS)
        return voted;
    *slot = elected(&handle->cache, ballot);
    if (!*slot)
        result = add(call, result, slot);
    if (result != CUDECOMP_RESULT_SUCCESS || ballot[BALLOT_FLAGS] & REGISTRATIONS_IN_ORDER)
        return result;
    return compat_registrations_update(handle, output, call->stream);
}

cudecompResult_t compat_cache_get(const struct call *call, cudecompResult_t result, penna_plan **plan)
{
    struct cache *cache = &call->handle->cache;
    uint64_t ballot[BALLOT_WORDS] = {0};

    *plan = NULL;
    if (result == CUDECOMP_RESULT_SUCCESS)
        mark_matches(cache, &call->key, ballot);

    struct slot *slot = elected(cache, ballot);
    if (!slot || !call->descriptor->trusts_repeats ||
        (call->handle->settings.registers && slot->uses < CALLS_THAT_REGISTER))
        result = vote(call, result, ballot, &slot);
    if (result != CUDECOMP_RESULT_SUCCESS)
        return result;
    slot->used_at = ++cache->calls;
    slot->uses++;
    *plan = slot->plan;
    return CUDECOMP_RESULT_SUCCESS;
}

cudecompResult_t compat_cache_drop(struct cache *cache, int32_t descriptor)
{
    penna_status status = PENNA_OK;

    for (struct slot *slot = cache->slots; slot < cache->slots + cache->reach; slot++) {
        if (slot->key.descriptor != descriptor)
            continue;
        if (status == PENNA_OK) /* else the context takes the rest with it */
            status = penna_plan_destroy(slot->plan);
        *slot = (struct slot){0};
    }
    return compat_penna(status);
}
