#include "compat/handle.h"

#include <string.h>

enum { WORKSPACE_ALIGNMENT = 256 }; /* that penna_plan_set_workspace() asks for */

struct operand {
    int pencil;
    void *array;
    const int32_t *halo;
    const int32_t *padding;
};

static penna_status make_plan(const struct call *call, const struct key *key, const char *backend,
                              bool borrows, penna_plan **plan)
{
    const penna_plan_options options = {
        .size = sizeof options,
        .backend = backend,
        .borrow_workspace = borrows,
        .in_place = key->in_place,
        .borrow_messages = borrows,
    };
    penna_layout *layouts[2] = {NULL, NULL};
    penna_status status = PENNA_OK;

    for (int side = INPUT; side <= OUTPUT && status == PENNA_OK; side++) {
        const penna_layout_options layout = compat_layout(&call->descriptor->config, key->pencils[side],
                                                          key->halos[side], key->paddings[side]);

        status = penna_layout_pencil(call->descriptor->grid, key->pencils[side], &layout, &layouts[side]);
    }
    if (status == PENNA_OK)
        status = penna_plan_transpose(layouts[INPUT], layouts[OUTPUT], compat_penna_type(key->dtype),
                                      &options, plan);

    status = from_penna(status);
    /* These fail only with the whole context, which the plan's first use then reports. */
    penna_layout_destroy(layouts[INPUT]);
    penna_layout_destroy(layouts[OUTPUT]);
    return status;
}

/** Of a full-sized `work`. */
static double work_bytes(cudecompGridDesc_t descriptor, const struct key *key)
{
    return (double)descriptor->work_elements * (double)penna_type_size(compat_penna_type(key->dtype));
}

/** Collective. False if the plan's peers cannot reach `work`, or it is too small or not for MPI. */
static bool lend_work(const struct call *call, const struct key *key, penna_plan *plan)
{
    const size_t bytes = (size_t)work_bytes(call->descriptor, key);
    const size_t skipped = -(uintptr_t)key->work % WORKSPACE_ALIGNMENT;
    penna_plan_info info = {.size = sizeof info};

    if (penna_plan_query(plan, &info) != PENNA_OK)
        return false;
    if (info.workspace_bytes > 0 && strcmp(info.backend, DIRECT_BACKEND) == 0 &&
        compat_registrations_update(call->handle, key->work, call->stream) != PENNA_OK)
        return false;
    return penna_plan_set_workspace(plan, key->work + skipped, bytes - skipped) == PENNA_OK;
}

static penna_status plan_transpose(const struct call *call, const struct key *key, const char *backend,
                                   penna_plan **plan)
{
    const penna_status status = make_plan(call, key, backend, key->work != NULL, plan);

    if (status != PENNA_OK || !key->work || lend_work(call, key, *plan))
        return status;
    penna_plan_destroy(*plan); /* fails only with the whole context, and then so does this */
    return make_plan(call, key, backend, false, plan);
}

static penna_status check(const struct call *call, const struct operand *in, const struct operand *out,
                          const void *work, cudecompDataType_t dtype)
{
    penna_status status = require_descriptor(call->handle, call->descriptor);

    if (status != PENNA_OK)
        return status;
    status = require_dtype(status, dtype);
    status = require_array(status, "input", in->array, call->descriptor->parts[in->pencil]);
    status = require_array(status, "output", out->array, call->descriptor->parts[out->pencil]);
    status = require_given(status, "work", work);
    status = require_widths(status, "input_halo_extents", in->halo);
    status = require_widths(status, "output_halo_extents", out->halo);
    status = require_widths(status, "input_padding", in->padding);
    return require_widths(status, "output_padding", out->padding);
}

static struct key key_of(cudecompGridDesc_t descriptor, const struct operand *in, const struct operand *out,
                         cudecompDataType_t dtype)
{
    struct key key = {
        .descriptor = descriptor->number,
        .kind = TRANSPOSES,
        .pencils = {in->pencil, out->pencil},
        .dtype = dtype,
        .in_place = in->array && in->array == out->array,
    };

    copy_widths(key.halos[INPUT], in->halo);
    copy_widths(key.halos[OUTPUT], out->halo);
    copy_widths(key.paddings[INPUT], in->padding);
    copy_widths(key.paddings[OUTPUT], out->padding);
    return key;
}

static double array_bytes(cudecompGridDesc_t descriptor, const struct key *key, int end)
{
    double bytes = (double)penna_type_size(compat_penna_type(key->dtype));

    for (int axis = 0; axis < 3; axis++)
        bytes *= descriptor->parts[key->pencils[end]][axis].extent + 2.0 * key->halos[end][axis] +
                 key->paddings[end][axis];
    return bytes;
}

/** Puts @p work in the key of a call in place on @p array, if it is known to be full-sized and apart from
 * that. */
static void offer_work(struct call *call, const char *array, char *work)
{
    const struct buffer *buffer = compat_buffer_at(call->handle, work);
    const double bytes = work_bytes(call->descriptor, &call->key);
    const double ahead = (double)(intptr_t)((uintptr_t)work - (uintptr_t)array);

    if (!call->descriptor->may_use_buffers || !buffer || buffer->freed ||
        bytes > (double)(buffer->allocation.start + buffer->allocation.bytes - work))
        return;
    if (ahead > -bytes && (ahead < array_bytes(call->descriptor, &call->key, INPUT) ||
                           ahead < array_bytes(call->descriptor, &call->key, OUTPUT)))
        return;
    call->key.work_buffer = buffer->allocation.id;
    call->key.work = work;
}

static cudecompResult_t transpose(const char *name, cudecompHandle_t handle, cudecompGridDesc_t descriptor,
                                  struct operand in, struct operand out, void *work, cudecompDataType_t dtype,
                                  cudaStream_t stream)
{
    struct call call = {name, handle, descriptor, .stream = stream, .plan = plan_transpose};
    penna_plan *plan = NULL;
    penna_status status = check(&call, &in, &out, work, dtype);

    if (status == PENNA_OK) {
        call.key = key_of(descriptor, &in, &out, dtype);
        call.side = compat_side(in.pencil, out.pencil);
        if (in.array == out.array)
            offer_work(&call, in.array, work);
        else
            call.output = out.array;
    }
    if (handle)
        status = compat_cache_get(&call, status, &plan);
    if (status == PENNA_OK)
        status = from_penna(penna_transpose(plan, 1, &in.array, &out.array, stream));
    return compat_end_call(name, status);
}

cudecompResult_t cudecompTransposeXToY(cudecompHandle_t handle, cudecompGridDesc_t grid_desc, void *input,
                                       void *output, void *work, cudecompDataType_t dtype,
                                       const int32_t input_halo_extents[],
                                       const int32_t output_halo_extents[], const int32_t input_padding[],
                                       const int32_t output_padding[], cudaStream_t stream)
{
    const struct operand in = {PENNA_X, input, input_halo_extents, input_padding};
    const struct operand out = {PENNA_Y, output, output_halo_extents, output_padding};

    return transpose(__func__, handle, grid_desc, in, out, work, dtype, stream);
}

cudecompResult_t cudecompTransposeYToZ(cudecompHandle_t handle, cudecompGridDesc_t grid_desc, void *input,
                                       void *output, void *work, cudecompDataType_t dtype,
                                       const int32_t input_halo_extents[],
                                       const int32_t output_halo_extents[], const int32_t input_padding[],
                                       const int32_t output_padding[], cudaStream_t stream)
{
    const struct operand in = {PENNA_Y, input, input_halo_extents, input_padding};
    const struct operand out = {PENNA_Z, output, output_halo_extents, output_padding};

    return transpose(__func__, handle, grid_desc, in, out, work, dtype, stream);
}

cudecompResult_t cudecompTransposeZToY(cudecompHandle_t handle, cudecompGridDesc_t grid_desc, void *input,
                                       void *output, void *work, cudecompDataType_t dtype,
                                       const int32_t input_halo_extents[],
                                       const int32_t output_halo_extents[], const int32_t input_padding[],
                                       const int32_t output_padding[], cudaStream_t stream)
{
    const struct operand in = {PENNA_Z, input, input_halo_extents, input_padding};
    const struct operand out = {PENNA_Y, output, output_halo_extents, output_padding};

    return transpose(__func__, handle, grid_desc, in, out, work, dtype, stream);
}

cudecompResult_t cudecompTransposeYToX(cudecompHandle_t handle, cudecompGridDesc_t grid_desc, void *input,
                                       void *output, void *work, cudecompDataType_t dtype,
                                       const int32_t input_halo_extents[],
                                       const int32_t output_halo_extents[], const int32_t input_padding[],
                                       const int32_t output_padding[], cudaStream_t stream)
{
    const struct operand in = {PENNA_Y, input, input_halo_extents, input_padding};
    const struct operand out = {PENNA_X, output, output_halo_extents, output_padding};

    return transpose(__func__, handle, grid_desc, in, out, work, dtype, stream);
}
