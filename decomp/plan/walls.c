#include "decomp/plan/walls.h"

#include <math.h>

static penna_status check_wall(const penna_wall *wall, bool is_periodic)
{
    penna_status status = require_range(PENNA_OK, "kind", wall->kind, PENNA_SIDE_DEFAULT, PENNA_SIDE_MIRROR);

    status = require_range(status, "place", wall->place, PENNA_WALL_BETWEEN, PENNA_WALL_ON_HALO);
    if (status != PENNA_OK || wall->kind == PENNA_SIDE_DEFAULT)
        return status;
    if (is_periodic)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "that axis is periodic");
    if (wall->place == PENNA_WALL_ON_HALO && wall->kind != PENNA_SIDE_DIRICHLET)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "only a Dirichlet wall can lie on a halo cell");
    if (!isfinite(wall->value) || (wall->kind == PENNA_SIDE_MIRROR && wall->value != 0))
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "value is %g, and must be finite, and 0 at a mirror",
                         wall->value);
    return PENNA_OK;
}

/** A rank finds the images in its own array: in the interior, or in the halo that the exchange has filled. */
static penna_status check_images(const penna_wall *wall, int side, const struct halo *halo,
                                 const struct box *own)
{
    const int axis = side / 2;
    const int64_t length = halo->layout->tiling.dims[axis];
    const int64_t first = own->start[axis] - halo->low[axis];
    const int64_t end = own->start[axis] + own->extent[axis] + halo->high[axis];
    const int64_t beyond = side % 2 ? end - length : -first;
    const int64_t held = side % 2 ? length - max64(0, first) : min64(length, end);

    if (wall->kind == PENNA_SIDE_DEFAULT || box_is_empty(own) || beyond <= 0 ||
        image_depth(wall, beyond) < held)
        return PENNA_OK;
    return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                     "its halo mirrors %lld cells, and the rank's interior and other halo have only %lld",
                     (long long)image_depth(wall, beyond) + 1, (long long)held);
}

static penna_status check_walls(const penna_plan *plan, const struct halo *halo,
                                const penna_halo_options *options)
{
    const struct box own = tiling_box(&halo->layout->tiling, plan->object.context->platform.group.rank);

    if (plan->type != PENNA_F32 && plan->type != PENNA_F64)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                         "walls is set, and the type is neither PENNA_F32 nor PENNA_F64");
    if (options->accumulates)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "walls is set, and so is accumulates");
    for (int i = 0; i < 6 * plan->fields; i++) {
        penna_status status = check_wall(&options->walls[i], halo->periodic[i % 6 / 2]);

        if (status == PENNA_OK)
            status = check_images(&options->walls[i], i % 6, halo, &own);
        if (status != PENNA_OK)
            return PGAS_FAIL(status, "the wall of arrays[%d] at %c %s: %s", i / 6, axis_name(i % 6 / 2),
                             i % 2 ? "high" : "low", pgas_message());
    }
    return PENNA_OK;
}

/** The planned halo cells beyond one @p side, less those that are beyond a side of a later axis. */
static struct wall_slab slab_beyond(const struct halo *halo, const struct box *own, int side)
{
    struct wall_slab slab = {0};

    for (int axis = 0; axis < 3; axis++) {
        const int64_t length = halo->layout->tiling.dims[axis];
        const bool has_halo = axis == side / 2 || !halo->faces_only;
        int64_t first = own->start[axis] - (has_halo ? halo->low[axis] : 0);
        int64_t end = own->start[axis] + own->extent[axis] + (has_halo ? halo->high[axis] : 0);

        if (axis == side / 2) {
            first = side % 2 ? length : first;
            end = side % 2 ? end : 0;
        } else if (axis > side / 2 && !halo->periodic[axis]) {
            first = max64(first, 0);
            end = min64(end, length);
        }
        slab.start[axis] = first;
        slab.extent[axis] = max64(0, end - first);
    }
    return slab;
}

static void describe(const penna_plan *plan, const struct halo *halo, const penna_halo_options *options,
                     struct wall_table *table)
{
    const struct array array = layout_array(halo->layout, plan->object.context->platform.group.rank);

    table->is_float = plan->type == PENNA_F32;
    table->components = options->components ? options->components : 1;
    table->origin = array.view.offset * table->components;
    for (int axis = 0; axis < 3; axis++) {
        table->dims[axis] = halo->layout->tiling.dims[axis];
        table->periodic[axis] = halo->periodic[axis];
        table->stride[axis] = array.view.stride[axis] * table->components;
        table->origin -= array.interior.start[axis] * table->stride[axis];
    }
    for (int side = 0; side < 6; side++) {
        bool has_wall = false;

        for (int field = 0; field < plan->fields; field++)
            has_wall |= options->walls[6 * field + side].kind != PENNA_SIDE_DEFAULT;
        if (has_wall && array.count > 0)
            table->slabs[side] = slab_beyond(halo, &array.interior, side);
        table->slabs[side].cells_before = table->cells;
        table->cells += cells_in(table->slabs[side].extent);
    }
}

static penna_status run_walls(const struct step *step, const struct execution *execution)
{
    const struct platform *platform = &execution->plan->object.context->platform;
    struct wall_run run;

    run.table = *(const struct wall_table *)step->data;
    run.fields = execution->field_count;
    run.threads = platform->team.device.threads;
    run.call_failed = step[-1].job->prepared.call_failed;
    execution_locate(execution, step->to, run.arrays);
    return local_kernels_of(platform)->fill_walls(&run, execution->arguments->stream);
}

penna_status walls_plan(penna_plan *plan, const struct halo *halo, const penna_halo_options *options,
                        struct pgas_signature *signature, struct wall_table *table)
{
    static const struct step_kind wall_step = {"walls", run_walls};
    const struct platform *platform = &plan->object.context->platform;
    const size_t bytes = 6 * (size_t)plan->fields * sizeof *options->walls;
    void *memory = NULL;

    pgas_signature_add(signature, "the digest of walls", "%llx",
                       options->walls ? (unsigned long long)pgas_digest(options->walls, bytes) : 0);
    if (!options->walls)
        return PENNA_OK;

    penna_status status = check_walls(plan, halo, options);
    if (status == PENNA_OK)
        status = plan_allow_start(plan);
    if (status == PENNA_OK)
        status = local_kernels_of(platform)->load();
    if (status == PENNA_OK)
        status = platform->team.space->allocate(PGAS_IN_SPACE, bytes, &memory);
    if (status != PENNA_OK)
        return status;
    table->walls = memory;
    describe(plan, halo, options, table);
    if (table->cells > 0)
        steps_add(plan->lists[FORWARD],
                  (struct step){.kind = &wall_step,
                                .from = BUFFER_OUT,
                                .to = BUFFER_OUT,
                                .data = table,
                                .passes = 1,
                                .bytes = table->cells * (int64_t)plan->jobs[0]->exchange.element});
    return pgas_transfer(&platform->team.device, memory, options->walls, bytes);
}

void walls_release(struct wall_table *table, const struct pgas_space *space)
{
    space->release(PGAS_IN_SPACE, table->walls);
}
