/* Describes one candidate to penna_tune(). */
#include "compat/handle.h"
#include "compat/tune.h"

enum { MOST_OPERATIONS = 4, MOST_TRIALS = 1000 }; /* the second is penna_tune()'s limit */

/** The operations, and all that they point to. */
struct operations {
    int32_t count;
    penna_operation list[MOST_OPERATIONS];
    penna_layout_options from[MOST_OPERATIONS];
    penna_layout_options to[MOST_OPERATIONS];
    penna_plan_options transposes[MOST_OPERATIONS];
    penna_halo_options halos[MOST_OPERATIONS];
};

static void list_transposes(const cudecompGridDescConfig_t *config,
                            const cudecompGridDescAutotuneOptions_t *options, const struct routes *routes,
                            struct operations *all)
{
    static const int32_t cycle[] = {PENNA_X, PENNA_Y, PENNA_Z, PENNA_Y, PENNA_X};

    for (int i = 0; i < 4; i++) {
        if (options->transpose_op_weights[i] == 0)
            continue;
        all->from[i] = compat_layout(config, cycle[i], options->transpose_input_halo_extents[i],
                                     options->transpose_input_padding[i]);
        all->to[i] = compat_layout(config, cycle[i + 1], options->transpose_output_halo_extents[i],
                                   options->transpose_output_padding[i]);
        all->transposes[i] = (penna_plan_options){
            .size = sizeof(penna_plan_options),
            .backend = routes->backends[compat_side(cycle[i], cycle[i + 1])],
            .in_place = options->transpose_use_inplace_buffers[i],
        };
        all->list[all->count++] = (penna_operation){
            .size = sizeof(penna_operation),
            .kind = PENNA_OPERATION_TRANSPOSE,
            .type = compat_penna_type(options->dtype),
            .from = cycle[i],
            .to = cycle[i + 1],
            .from_layout = &all->from[i],
            .to_layout = &all->to[i],
            .transpose = &all->transposes[i],
            .weight = options->transpose_op_weights[i],
        };
    }
}

/** An update for each axis, as the program will make them, less the few cells of the other axes' halos. */
static void list_halos(const cudecompGridDescConfig_t *config,
                       const cudecompGridDescAutotuneOptions_t *options, const struct routes *routes,
                       struct operations *all)
{
    all->from[0] = compat_layout(config, options->halo_axis, options->halo_extents, options->halo_padding);
    for (int dim = 0; dim < 3; dim++) {
        if (options->halo_extents[dim] == 0)
            continue;
        all->halos[dim] = (penna_halo_options){
            .size = sizeof(penna_halo_options),
            .backend = routes->backends[compat_side(options->halo_axis, dim)],
            .sides = (PENNA_X_LOW | PENNA_X_HIGH) << 2 * dim,
        };
        all->halos[dim].periodic[dim] = options->halo_periods[dim];
        all->list[all->count++] = (penna_operation){
            .size = sizeof(penna_operation),
            .kind = PENNA_OPERATION_HALO,
            .type = compat_penna_type(options->dtype),
            .from = options->halo_axis,
            .from_layout = &all->from[0],
            .halo = &all->halos[dim],
        };
    }
}

penna_status compat_time(cudecompHandle_t handle, const struct search *search,
                         const cudecompGridDescConfig_t *config, enum kind kind, const struct routes *routes,
                         int32_t trials, double *seconds)
{
    const penna_grid_options grid = compat_grid(config, search->splits);
    const penna_tune_options options = {
        .size = sizeof options,
        .rows = {grid.ranks[0], grid.ranks[0]},
        .columns = {grid.ranks[1], grid.ranks[1]},
        .keep_rank_order = true,
        .trials = trials < MOST_TRIALS ? trials : MOST_TRIALS,
        .exhaustive = true,
    };
    struct operations all = {0};
    penna_choice choice = {.size = sizeof choice};

    if (kind == TRANSPOSES)
        list_transposes(config, search->options, routes, &all);
    else
        list_halos(config, search->options, routes, &all);
    for (int i = 0; i < all.count; i++)
        all.list[i].arrays = handle->settings.registers ? PENNA_ARRAYS_REGISTERED : PENNA_ARRAYS_PLAIN;

    const penna_workload workload = {
        .size = sizeof workload, .grid = &grid, .operations = all.list, .count = all.count};
    const penna_status status =
        all.count > 0 ? penna_tune(handle->context, &workload, &options, &choice) : PENNA_OK;
    *seconds = choice.seconds;
    return status;
}
