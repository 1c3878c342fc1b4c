/* An update along one axis carries the halos of the other two with it, outer ones included. So it is planned
 * on a larger global array, in which those halos are interior cells of their rank's brick. */
#include "compat/handle.h"

struct update {
    int pencil;
    void *array;
    const void *work;
    cudecompDataType_t dtype;
    const int32_t *halo;
    const bool *periods;
    int32_t dim;
    const int32_t *padding;
};

static penna_status make_layout(const struct call *call, const struct key *key, penna_layout **layout)
{
    const cudecompGridDescConfig_t *config = &call->descriptor->config;
    const int pencil = key->pencils[INPUT];
    penna_layout_options options = compat_layout(config, pencil, NULL, key->paddings[INPUT]);
    int64_t dims[3];
    int64_t start[3];
    int64_t extent[3];

    for (int axis = 0; axis < 3; axis++) {
        const struct part *part = &call->descriptor->parts[pencil][axis];
        const int64_t added = axis == key->dim ? 0 : 2 * (int64_t)key->halos[INPUT][axis];

        dims[axis] = config->gdims[axis] + added * part->filled;
        start[axis] = part->extent > 0 ? part->start + added * part->index : 0;
        extent[axis] = part->extent > 0 ? part->extent + added : 0;
    }
    options.halo_low[key->dim] = options.halo_high[key->dim] = key->halos[INPUT][key->dim];
    return penna_layout_brick(call->handle->context, dims, start, extent, &options, layout);
}

static penna_status plan_halo(const struct call *call, const struct key *key, const char *backend,
                              penna_plan **plan)
{
    /* As bytes, which spares the plan the accumulation that nothing here calls. */
    const penna_type type = PENNA_BYTES(penna_type_size(compat_penna_type(key->dtype)));
    const bool divided = call->descriptor->parts[key->pencils[INPUT]][key->dim].filled > 1;
    penna_halo_options options = {.size = sizeof options, .backend = backend};
    penna_layout *layout = NULL;

    if (key->halos[INPUT][key->dim] == 0 || !(divided || key->periodic))
        return PENNA_OK;
    options.periodic[key->dim] = key->periodic;

    penna_status status = from_penna(make_layout(call, key, &layout));
    if (status == PENNA_OK)
        status = from_penna(penna_plan_halo(layout, type, &options, plan));
    penna_layout_destroy(layout); /* fails only with the whole context, which the plan's first use reports */
    return status;
}

static penna_status check(const struct call *call, const struct update *update)
{
    penna_status status = require_descriptor(call->handle, call->descriptor);

    status = require_dtype(status, update->dtype);
    status = require_axis(status, "dim", update->dim);
    status = require_given(status, "halo_extents", update->halo);
    status = require_widths(status, "halo_extents", update->halo);
    return require_widths(status, "padding", update->padding);
}

static struct key key_of(cudecompGridDesc_t descriptor, const struct update *update)
{
    struct key key = {
        .descriptor = descriptor->number,
        .kind = HALOS,
        .pencils = {update->pencil},
        .dtype = update->dtype,
        .dim = update->dim,
        .periodic = update->periods && update->periods[update->dim],
    };

    copy_widths(key.halos[INPUT], update->halo);
    copy_widths(key.paddings[INPUT], update->padding);
    return key;
}

static cudecompResult_t update_halos(const char *name, cudecompHandle_t handle, cudecompGridDesc_t descriptor,
                                     const struct update *update, cudaStream_t stream)
{
    const int32_t *halo = update->halo;
    struct call call = {name, handle, descriptor, .stream = stream, .plan = plan_halo};
    penna_plan *plan = NULL;
    penna_status status = check(&call, update);

    if (!handle || (halo && halo[0] == 0 && halo[1] == 0 && halo[2] == 0))
        return compat_end_call(name, status);
    if (status == PENNA_OK) {
        call.key = key_of(descriptor, update);
        call.side = compat_side(update->pencil, update->dim);
        call.output = update->array;
        status = require_array(status, "input", update->array, descriptor->parts[update->pencil]);
    }
    status = compat_cache_get(&call, require_given(status, "work", update->work), &plan);
    if (status == PENNA_OK && plan)
        status = from_penna(penna_halo(plan, 1, &update->array, stream));
    return compat_end_call(name, status);
}

cudecompResult_t cudecompUpdateHalosX(cudecompHandle_t handle, cudecompGridDesc_t grid_desc, void *input,
                                      void *work, cudecompDataType_t dtype, const int32_t halo_extents[],
                                      const bool halo_periods[], int32_t dim, const int32_t padding[],
                                      cudaStream_t stream)
{
    const struct update update = {PENNA_X, input, work, dtype, halo_extents, halo_periods, dim, padding};

    return update_halos(__func__, handle, grid_desc, &update, stream);
}

cudecompResult_t cudecompUpdateHalosY(cudecompHandle_t handle, cudecompGridDesc_t grid_desc, void *input,
                                      void *work, cudecompDataType_t dtype, const int32_t halo_extents[],
                                      const bool halo_periods[], int32_t dim, const int32_t padding[],
                                      cudaStream_t stream)
{
    const struct update update = {PENNA_Y, input, work, dtype, halo_extents, halo_periods, dim, padding};

    return update_halos(__func__, handle, grid_desc, &update, stream);
}

cudecompResult_t cudecompUpdateHalosZ(cudecompHandle_t handle, cudecompGridDesc_t grid_desc, void *input,
                                      void *work, cudecompDataType_t dtype, const int32_t halo_extents[],
                                      const bool halo_periods[], int32_t dim, const int32_t padding[],
                                      cudaStream_t stream)
{
    const struct update update = {PENNA_Z, input, work, dtype, halo_extents, halo_periods, dim, padding};

    return update_halos(__func__, handle, grid_desc, &update, stream);
}
