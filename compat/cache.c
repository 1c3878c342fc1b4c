#include "compat/handle.h"

#include <string.h>

static void mark_matches(const struct cache *cache, const struct key *key, uint64_t ballot[BALLOT_WORDS])
{
    for (int i = 0; i < cache->reach; i++)
        if (memcmp(&cache->slots[i].key, key, sizeof *key) == 0)
            ballot[i / 64] |= UINT64_C(1) << i % 64;
}

static struct slot *elected(struct cache *cache, const uint64_t ballot[BALLOT_WORDS])
{
    for (int i = 0; i < cache->reach; i++)
        if (ballot[i / 64] >> i % 64 & 1)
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
    compat_facts_begin(&facts, call->name);
    compat_facts_add(&facts, "grid_desc is number %d", key->descriptor);
    compat_facts_add(&facts, "dtype is %d", key->dtype);
    compat_facts_add(&facts, "dim is %c", 'x' + key->dim);
    compat_facts_add(&facts, "dim is %s", key->periodic ? "periodic" : "not periodic");
    compat_facts_add_triple(&facts, "the input's halo", key->halos[INPUT]);
    compat_facts_add_triple(&facts, "the output's halo", key->halos[OUTPUT]);
    return agree(&call->handle->team, result, &facts);
}

/** Collective. A plan made in place also serves the ranks whose arrays are two. */
static cudecompResult_t make_plan(const struct call *call, penna_plan **plan)
{
    struct key key = call->key;
    bool in_place = key.in_place;
    cudecompResult_t result = compat_any(&call->handle->team, &in_place);

    if (result != CUDECOMP_RESULT_SUCCESS)
        return result;
    key.in_place = in_place;
    result = call->plan(call, &key, backend_of(&call->descriptor->config, (enum kind)key.kind)->penna, plan);

    /* These two are how Penna refuses a backend that this build or memory lacks, and one that cannot run. */
    if (result == CUDECOMP_RESULT_INVALID_USAGE || result == CUDECOMP_RESULT_NOT_SUPPORTED)
        return call->plan(call, &key, NEAREST_BACKEND, plan);
    return result;
}

/** Collective. The old plan goes last, so that the workspace does not shrink only to grow again. */
static cudecompResult_t add(const struct call *call, cudecompResult_t result, penna_plan **plan)
{
    struct cache *cache = &call->handle->cache;

    result = agree_on_call(call, result);
    if (result == CUDECOMP_RESULT_SUCCESS)
        result = make_plan(call, plan);
    if (result != CUDECOMP_RESULT_SUCCESS)
        return result;

    const int index = stalest(cache);
    penna_plan *old = cache->slots[index].plan;
    cache->slots[index] = (struct slot){call->key, ++cache->calls, *plan};
    cache->reach = index < cache->reach ? cache->reach : index + 1;
    return compat_penna(penna_plan_destroy(old));
}

cudecompResult_t compat_cache_get(const struct call *call, cudecompResult_t result, penna_plan **plan)
{
    struct cache *cache = &call->handle->cache;
    uint64_t ballot[BALLOT_WORDS] = {0};

    *plan = NULL;
    if (result == CUDECOMP_RESULT_SUCCESS)
        mark_matches(cache, &call->key, ballot);

    const cudecompResult_t voted = compat_vote(&call->handle->team, ballot);
    if (voted != CUDECOMP_RESULT_SUCCESS)
        return voted;

    struct slot *slot = elected(cache, ballot);
    if (!slot)
        return add(call, result, plan);
    slot->used_at = ++cache->calls;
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
