#include "compat/config.h"
#include "compat/handle.h"

static int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

cudecompResult_t cudecompGetGridDescConfigVersioned(cudecompHandle_t handle, cudecompGridDesc_t grid_desc,
                                                    cudecompGridDescConfig_t *config,
                                                    int64_t config_struct_size, int32_t config_version)
{
    penna_status status = require_given(require_descriptor(handle, grid_desc), "config", config);

    status = require_version(status, "config", config_struct_size, config_version, sizeof *config);
    if (status == PENNA_OK)
        *config = grid_desc->config;
    return compat_end_call("cudecompGetGridDescConfig", status);
}

cudecompResult_t cudecompGetGridDescConfig(cudecompHandle_t handle, cudecompGridDesc_t grid_desc,
                                           cudecompGridDescConfig_t *config)
{
    return cudecompGetGridDescConfigVersioned(handle, grid_desc, config, sizeof *config, STRUCT_VERSION);
}

/** In x, y, z order. */
static penna_status measure(const struct part parts[3], const penna_layout_options *layout, int64_t shape[3])
{
    for (int axis = 0; axis < 3; axis++)
        shape[axis] = parts[axis].extent + 2 * layout->halo_low[axis] + layout->padding[axis];
    if (larger(shape[0], larger(shape[1], shape[2])) <= INT32_MAX &&
        (double)shape[0] * (double)shape[1] * (double)shape[2] <= MOST_ELEMENTS)
        return PENNA_OK;
    return SUPPORT_MISUSE("with halos and padding the pencil would be %lld x %lld x %lld, which is too large",
                          (long long)shape[0], (long long)shape[1], (long long)shape[2]);
}

static penna_status describe_pencil(cudecompGridDesc_t descriptor, int pencil, const int32_t halo[],
                                    const int32_t padding[], cudecompPencilInfo_t *info)
{
    const penna_layout_options layout = compat_layout(&descriptor->config, pencil, halo, padding);
    const struct part *parts = descriptor->parts[pencil];
    int64_t shape[3];
    const penna_status status = measure(parts, &layout, shape);

    if (status != PENNA_OK)
        return status;
    *info = (cudecompPencilInfo_t){sizeof *info, CUDECOMP_PENCIL_INFO_MAGIC, STRUCT_VERSION,
                                   .size = shape[0] * shape[1] * shape[2]};
    for (int i = 0; i < 3; i++) {
        const int axis = layout.order[i];

        info->shape[i] = (int32_t)shape[axis];
        info->lo[i] = parts[axis].start;
        info->hi[i] = parts[axis].start + parts[axis].extent - 1;
        info->order[i] = axis;
        info->halo_extents[i] = (int32_t)layout.halo_low[i];
        info->padding[i] = (int32_t)layout.padding[i];
    }
    return PENNA_OK;
}

cudecompResult_t cudecompGetPencilInfoVersioned(cudecompHandle_t handle, cudecompGridDesc_t grid_desc,
                                                cudecompPencilInfo_t *pencil_info,
                                                int64_t pencil_info_struct_size, int32_t pencil_info_version,
                                                int32_t axis, const int32_t halo_extents[],
                                                const int32_t padding[])
{
    penna_status status = require_given(require_descriptor(handle, grid_desc), "pencil_info", pencil_info);

    status = require_version(status, "pencil_info", pencil_info_struct_size, pencil_info_version,
                             sizeof *pencil_info);
    status = require_axis(status, "axis", axis);
    status = require_widths(status, "halo_extents", halo_extents);
    status = require_widths(status, "padding", padding);
    if (status == PENNA_OK)
        status = describe_pencil(grid_desc, axis, halo_extents, padding, pencil_info);
    return compat_end_call("cudecompGetPencilInfo", status);
}

cudecompResult_t cudecompGetPencilInfo(cudecompHandle_t handle, cudecompGridDesc_t grid_desc,
                                       cudecompPencilInfo_t *pencil_info, int32_t axis,
                                       const int32_t halo_extents[], const int32_t padding[])
{
    return cudecompGetPencilInfoVersioned(handle, grid_desc, pencil_info, sizeof *pencil_info, STRUCT_VERSION,
                                          axis, halo_extents, padding);
}

static int32_t shift_rank(const cudecompGridDescConfig_t *config, int rank, int side, int32_t steps,
                          bool periodic)
{
    int32_t position[2];

    if (side == NO_SIDE)
        return steps == 0 || periodic ? rank : -1;
    compat_position(config, rank, position);

    const int64_t parts = config->pdims[side];
    const int64_t place = (int64_t)position[side] + steps;
    position[side] = (int32_t)((place % parts + parts) % parts);
    return periodic || position[side] == place ? compat_rank_at(config, position) : -1;
}

cudecompResult_t cudecompGetShiftedRank(cudecompHandle_t handle, cudecompGridDesc_t grid_desc, int32_t axis,
                                        int32_t dim, int32_t displacement, bool periodic,
                                        int32_t *shifted_rank)
{
    const int pencil = axis;
    penna_status status = require_given(require_descriptor(handle, grid_desc), "shifted_rank", shifted_rank);

    status = require_axis(status, "axis", axis);
    status = require_axis(status, "dim", dim);
    if (status == PENNA_OK)
        *shifted_rank = shift_rank(&grid_desc->config, handle->group.rank, compat_side(pencil, dim),
                                   displacement, periodic);
    return compat_end_call(__func__, status);
}

/* Penna needs less `work`, but programs size their own scratch by these two, so they are cuDecomp's. */

cudecompResult_t cudecompGetTransposeWorkspaceSize(cudecompHandle_t handle, cudecompGridDesc_t grid_desc,
                                                   int64_t *workspace_size)
{
    penna_status status =
        require_given(require_descriptor(handle, grid_desc), "workspace_size", workspace_size);

    if (status == PENNA_OK && grid_desc->work_elements < 0)
        status = SUPPORT_MISUSE("the pencils are too large for any workspace");
    if (status == PENNA_OK)
        *workspace_size = grid_desc->work_elements;
    return compat_end_call(__func__, status);
}

/** An empty pencil's face counts as one cell, since cudecompMalloc() refuses a size of 0. */
static penna_status halo_workspace(cudecompGridDesc_t descriptor, int pencil, const int32_t halo[],
                                   int64_t *elements)
{
    const penna_layout_options layout = compat_layout(&descriptor->config, pencil, halo, NULL);
    int64_t shape[3];
    const penna_status status = measure(descriptor->parts[pencil], &layout, shape);

    *elements = 0;
    for (int axis = 0; axis < 3 && status == PENNA_OK; axis++) {
        const int64_t face = larger(1, shape[(axis + 1) % 3] * shape[(axis + 2) % 3]);

        *elements = larger(*elements, 4 * compat_round_up(halo[axis] * face));
    }
    return status;
}

cudecompResult_t cudecompGetHaloWorkspaceSize(cudecompHandle_t handle, cudecompGridDesc_t grid_desc,
                                              int32_t axis, const int32_t halo_extents[],
                                              int64_t *workspace_size)
{
    penna_status status =
        require_given(require_descriptor(handle, grid_desc), "workspace_size", workspace_size);

    status = require_axis(status, "axis", axis);
    status = require_given(status, "halo_extents", halo_extents);
    status = require_widths(status, "halo_extents", halo_extents);
    if (status == PENNA_OK)
        status = halo_workspace(grid_desc, axis, halo_extents, workspace_size);
    return compat_end_call(__func__, status);
}
