#include "compat/config.h"
#include "compat/handle.h"
#include "compat/tune.h"

#include <stdio.h>
#include <stdlib.h>

/** Local. Checks what the program gave, and settles the rank order. */
static cudecompResult_t read_request(cudecompHandle_t handle, const cudecompGridDescConfig_t *given,
                                     cudecompGridDescConfig_t *config, struct search *search,
                                     struct facts *facts)
{
    const cudecompResult_t result = compat_config_check(given, search->options, handle->team.ranks);

    if (result != CUDECOMP_RESULT_SUCCESS)
        return result;
    *config = *given;
    if (config->rank_order == CUDECOMP_RANK_ORDER_DEFAULT)
        config->rank_order =
            compat_setting_column_major() ? CUDECOMP_RANK_ORDER_COL_MAJOR : CUDECOMP_RANK_ORDER_ROW_MAJOR;
    compat_config_note(config, search->options, facts);
    return compat_search_read(search, config, facts);
}

/** Local. What follows from a settled config. */
static void derive(const struct cudecompHandle *handle, cudecompGridDesc_t made)
{
    const cudecompGridDescConfig_t *config = &made->config;
    int32_t position[2];

    compat_position(config, handle->team.rank, position);
    for (int pencil = 0; pencil < 3; pencil++)
        for (int axis = 0; axis < 3; axis++)
            made->parts[pencil][axis] = compat_pencil_part(config, position, pencil, axis);
    for (enum kind kind = 0; kind < KINDS; kind++)
        made->routes[kind] = compat_routes(handle, config, backend_of(config, kind));
    made->work_elements = compat_transpose_workspace(config);
    /* A rank with no arrays cannot see that the others' call is in place. */
    made->trusts_repeats = handle->settings.trusts_repeats && !compat_has_empty_pencils(config);
}

/** Collective. As in cuDecomp, an array that is too large for any memory still gets its descriptor. */
static cudecompResult_t make_grid(cudecompHandle_t handle, cudecompGridDesc_t made, int64_t splits[])
{
    const penna_grid_options options = compat_grid(&made->config, splits);
    const penna_status status = penna_grid_create(handle->context, &options, &made->grid);

    derive(handle, made);
    return compat_penna(status == PENNA_INVALID_ARGUMENT ? PENNA_OK : status);
}

/** Collective. */
static cudecompResult_t set_up(cudecompHandle_t handle, const cudecompGridDescConfig_t *config,
                               const cudecompGridDescAutotuneOptions_t *options, cudecompResult_t result,
                               cudecompGridDesc_t made)
{
    int64_t *splits = calloc((size_t)handle->team.ranks * SPLITS_FOR_A_RANK, sizeof *splits);
    struct search search = {.options = options, .splits = splits};
    struct facts facts;

    compat_facts_begin(&facts, "cudecompGridDescCreate");
    if (!made || !splits)
        result = COMPAT_FAIL(INTERNAL_ERROR, "out of host memory");
    if (result == CUDECOMP_RESULT_SUCCESS)
        result = read_request(handle, config, &made->config, &search, &facts);
    result = meet(&handle->team, result, &facts);
    if (result == CUDECOMP_RESULT_SUCCESS)
        result = compat_tune(handle, &search, &made->config);
    if (result == CUDECOMP_RESULT_SUCCESS)
        result = make_grid(handle, made, splits);
    free(splits);
    return result;
}

/** @p result is that of the caller's own checks. */
static cudecompResult_t create(cudecompHandle_t handle, cudecompGridDesc_t *grid_desc,
                               cudecompGridDescConfig_t *config,
                               const cudecompGridDescAutotuneOptions_t *options, cudecompResult_t result)
{
    if (grid_desc)
        *grid_desc = NULL;
    if (!handle)
        return COMPAT_MISUSE("handle is NULL");
    result = require(result, "grid_desc", grid_desc);
    result = require(result, "config", config);

    cudecompGridDesc_t made = calloc(1, sizeof *made);
    result = set_up(handle, config, options, result, made);
    if (result != CUDECOMP_RESULT_SUCCESS) {
        free(made);
        return result;
    }
    made->number = ++handle->descriptors_made;
    made->next = handle->descriptors;
    handle->descriptors = made;
    *config = made->config;
    *grid_desc = made;
    return CUDECOMP_RESULT_SUCCESS;
}

cudecompResult_t cudecompGridDescCreateVersioned(cudecompHandle_t handle, cudecompGridDesc_t *grid_desc,
                                                 cudecompGridDescConfig_t *config, int64_t config_struct_size,
                                                 int32_t config_version,
                                                 const cudecompGridDescAutotuneOptions_t *options,
                                                 int64_t options_struct_size, int32_t options_version)
{
    cudecompResult_t result = require_version(CUDECOMP_RESULT_SUCCESS, "config", config_struct_size,
                                              config_version, sizeof *config);

    if (options || options_struct_size != 0 || options_version != 0)
        result = require_version(result, "options", options_struct_size, options_version, sizeof *options);
    result = create(handle, grid_desc, config, options, result);
    if (result == CUDECOMP_RESULT_SUCCESS)
        (*grid_desc)->may_use_buffers = true;
    return compat_conclude("cudecompGridDescCreate", result);
}

/* Programs that were compiled against Penna 0.1 call this one, and were promised that `work` is never
 * touched, and that cudecompFree() frees at once. */
cudecompResult_t(cudecompGridDescCreate)(cudecompHandle_t handle, cudecompGridDesc_t *grid_desc,
                                         cudecompGridDescConfig_t *config,
                                         const cudecompGridDescAutotuneOptions_t *options)
{
    return compat_conclude(__func__, create(handle, grid_desc, config, options, CUDECOMP_RESULT_SUCCESS));
}

/** Collective. */
static cudecompResult_t report(cudecompHandle_t handle, const cudecompGridDescConfig_t *config)
{
    if (handle->team.rank == 0)
        fprintf(stderr,
                "penna: performance report: %d x %d x %d on %d x %d ranks, transposes by %s, halos by %s\n",
                config->gdims[0], config->gdims[1], config->gdims[2], config->pdims[0], config->pdims[1],
                backend_of(config, TRANSPOSES)->label, backend_of(config, HALOS)->label);
    return compat_penna(penna_context_print_profile(handle->context));
}

/** Collective. The descriptor goes even if a step fails; the context then takes what is left with it. */
static cudecompResult_t destroy(cudecompHandle_t handle, cudecompGridDesc_t descriptor)
{
    cudecompGridDesc_t *link = &handle->descriptors;
    const cudecompResult_t reported =
        handle->reports ? report(handle, &descriptor->config) : CUDECOMP_RESULT_SUCCESS;
    cudecompResult_t result = compat_cache_drop(&handle->cache, descriptor->number);

    if (result == CUDECOMP_RESULT_SUCCESS)
        result = compat_penna(penna_grid_destroy(descriptor->grid));
    if (result == CUDECOMP_RESULT_SUCCESS)
        result = compat_registrations_prune(handle);
    while (*link != descriptor)
        link = &(*link)->next;
    *link = descriptor->next;
    free(descriptor);
    return result == CUDECOMP_RESULT_SUCCESS ? reported : result;
}

cudecompResult_t cudecompGridDescDestroy(cudecompHandle_t handle, cudecompGridDesc_t grid_desc)
{
    cudecompResult_t result = compat_check_mpi();
    struct facts facts;

    result = require(result, "handle", handle);
    if (result != CUDECOMP_RESULT_SUCCESS)
        return compat_conclude(__func__, result);
    result = require_descriptor(handle, grid_desc);
    compat_facts_begin(&facts, __func__);
    if (result == CUDECOMP_RESULT_SUCCESS)
        compat_facts_add(&facts, "grid_desc is number %d", grid_desc->number);
    result = meet(&handle->team, result, &facts);
    return compat_conclude(__func__, result == CUDECOMP_RESULT_SUCCESS ? destroy(handle, grid_desc) : result);
}
