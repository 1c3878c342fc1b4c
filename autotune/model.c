#include "autotune/kinds.h"
#include "decomp/fft/problem.h"

#include <math.h>
#include <stdlib.h>

/* Costs, relative to a local copy of as many bytes. The search prunes by them, so they understate. */
static const double mapped_cost = 1.25; /* sending to a rank that is mapped */
static const double remote_cost = 4;    /* to one that is not */
static const double transform_cost = 2; /* an FFT along one axis */
static const double peer_cost = 0.1;    /* a peer, in empty exchanges */
static const double shortest_run = 64;  /* bytes: a shorter one costs as much */

/** Of the largest pencil. */
static double extent_of(const struct estimate *estimate, int pencil, int axis)
{
    const int parts = axis == pencil ? 1 : estimate->shape->ranks[tiling_side(pencil, axis)];

    return (double)divide_up(estimate->dims[axis], parts);
}

static double cell_bytes(const struct operation *operation)
{
    return (double)penna_type_size(operation->type) * (double)max64(1, operation->halo.components);
}

/** A narrow wire halves what crosses the network. Within a node, its second pass takes back what it saves. */
static double remote_cost_of(const struct operation *operation)
{
    return wire_is_narrow(operation->type, operation->wire) ? remote_cost / 2 : remote_cost;
}

static double pencil_cells(const struct estimate *estimate, int pencil)
{
    return extent_of(estimate, pencil, 0) * extent_of(estimate, pencil, 1) * extent_of(estimate, pencil, 2);
}

static double pencil_bytes(const struct estimate *estimate, int pencil)
{
    return pencil_cells(estimate, pencil) * cell_bytes(estimate->operation) * estimate->operation->fields;
}

/** How many of the ranks along a side of the grid are on one node. */
static double mapped_ranks(const struct estimate *estimate, int side)
{
    const struct grid_shape *shape = estimate->shape;

    return nodes_mapped_ranks(estimate->machine->nodes, shape->ranks, shape->rank_order == PENNA_COLUMN_MAJOR,
                              side);
}

/** X and Y pencils exchange over the rows, Y and Z over the columns, and X and Z over both. */
static double transpose_cost(const struct estimate *estimate, int from, int to)
{
    const double bytes = fmax(pencil_bytes(estimate, from), pencil_bytes(estimate, to));
    double ranks = 1;
    double mapped = 1;

    for (int side = (int)min64(from, to); side < max64(from, to); side++) {
        ranks *= estimate->shape->ranks[side];
        mapped *= mapped_ranks(estimate, side);
    }
    return bytes * (1 + (mapped - 1) * mapped_cost) / ranks +
           remote_cost_of(estimate->operation) *
               nodes_link_bytes(estimate->machine->nodes, bytes, ranks, mapped) +
           estimate->machine->call_bytes * (1 + peer_cost * (ranks - 1));
}

double model_transpose_cost(const struct estimate *estimate)
{
    return transpose_cost(estimate, estimate->operation->pencils[0], estimate->operation->pencils[1]);
}

double model_halo_cost(const struct estimate *estimate)
{
    const struct operation *operation = estimate->operation;
    const penna_layout_options *layout = &operation->layouts[0];
    const int pencil = operation->pencils[0];
    double cost = estimate->machine->call_bytes;

    for (int face = 0; face < 6; face++) {
        const int axis = face / 2;
        const int side = tiling_side(pencil, axis);
        const int parts = axis == pencil ? 1 : estimate->shape->ranks[side];
        const int64_t asked = (face % 2 ? operation->halo.width_high : operation->halo.width_low)[axis];
        const int64_t width = asked ? asked : (face % 2 ? layout->halo_high : layout->halo_low)[axis];
        double run = (double)width * cell_bytes(operation);

        if (width == 0 || (operation->halo.sides && !(operation->halo.sides >> face & 1)) ||
            (parts == 1 && !operation->halo.periodic[axis]))
            continue;
        if (axis == layout->order[0])
            run = fmax(run, shortest_run);

        double bytes =
            run * pencil_cells(estimate, pencil) / extent_of(estimate, pencil, axis) * operation->fields;
        if (parts > 1)
            bytes *= mapped_ranks(estimate, side) < parts ? remote_cost_of(operation) : mapped_cost;
        cost += bytes + (parts > 1) * peer_cost * estimate->machine->call_bytes;
    }
    return cost;
}

/** The @p pending axis nearest to that of the @p pencil. Fourier axes wait for the halved one. */
static int next_axis(const struct fft_problem *problem, const bool pending[3], int pencil)
{
    const bool halving = problem->real_axis != NO_AXIS && pending[problem->real_axis];

    for (int i = 0; i < 3; i++) {
        const int axis = pencil == PENNA_Z ? 2 - i : (pencil + i) % 3;

        if (pending[axis] &&
            !(halving && axis != problem->real_axis && problem->kinds[axis] == PENNA_FFT_FOURIER))
            return axis;
    }
    return NO_AXIS;
}

/** One direction of so many @p fields. It visits the pencils of the transformed axes, with no exchange where
 * two of them are the same, and each transform gives its axis the spectrum's length. */
static double direction_cost(const struct estimate *given, int64_t fields)
{
    struct operation array = *given->operation;
    int64_t dims[] = {given->dims[0], given->dims[1], given->dims[2]};
    const struct estimate estimate = {given->machine, given->shape, dims, &array};
    struct fft_problem problem;
    bool pending[3];
    int pencil = array.pencils[0];
    double cost = given->machine->call_bytes;

    if (fft_problem_read(array.type, &array.fft, dims, &problem) != PENNA_OK)
        return cost; /* planning says what is wrong */
    array.fields = (int)max64(1, min64(fields, PENNA_MAX_FIELDS));
    for (int axis = 0; axis < 3; axis++)
        pending[axis] = problem.kinds[axis] != PENNA_FFT_NONE;
    for (int axis; (axis = next_axis(&problem, pending, pencil)) != NO_AXIS; pending[axis] = false) {
        if (extent_of(&estimate, pencil, axis) < (double)dims[axis]) {
            cost += transpose_cost(&estimate, pencil, axis);
            pencil = axis;
        }

        const double before = pencil_bytes(&estimate, pencil);
        dims[axis] = problem.spectral_dims[axis];
        if (axis == problem.real_axis)
            array.type = problem.single ? PENNA_C64 : PENNA_C128;
        if (is_transform(problem.kinds[axis]))
            cost += transform_cost * (before + pencil_bytes(&estimate, pencil)) / 2;
    }
    if (array.has_output && array.pencils[1] != pencil)
        cost += transpose_cost(&estimate, pencil, array.pencils[1]);
    return cost;
}

double model_fft_cost(const struct estimate *estimate)
{
    return direction_cost(estimate, estimate->operation->fields);
}

/** The operation itself may be fused with a transform, and so counts for nothing. */
double model_pointwise_cost(const struct estimate *estimate)
{
    const struct operation *operation = estimate->operation;
    const int64_t sets = operation->fields;

    return direction_cost(estimate, sets * operation->pointwise.inputs) +
           direction_cost(estimate, sets * operation->pointwise.outputs);
}

/** As if it were solved along the stretched axis, or else the last that the pencils divide, for nothing. */
double model_poisson_cost(const struct estimate *estimate)
{
    const penna_poisson_options *poisson = &estimate->operation->poisson;
    struct operation transforms = *estimate->operation;
    const int divided = transforms.pencils[0] == PENNA_Z ? PENNA_Y : PENNA_Z;
    const bool is_stretched = poisson->coordinates[0] || poisson->coordinates[1] || poisson->coordinates[2];

    for (int axis = 0; axis < 3; axis++) {
        const bool is_solved =
            is_stretched ? poisson->coordinates[axis] != NULL
                         : axis == divided && !poisson->spectral && poisson->low[axis] != PENNA_SIDE_OPEN;

        transforms.fft.kind[axis] = is_solved ? PENNA_FFT_NONE : PENNA_FFT_FOURIER;
    }
    return 2 * direction_cost(
                   &(struct estimate){estimate->machine, estimate->shape, estimate->dims, &transforms}, 1);
}

static void estimate_costs(const struct machine_model *machine, const struct workload *workload,
                           struct grid_cost *grid)
{
    for (int i = 0; i < workload->count; i++) {
        const struct operation *operation = &workload->operations[i];
        const struct estimate estimate = {machine, &grid->shape, workload->grid.dims, operation};

        grid->costs[i] = operation_kinds[operation->kind].cost(&estimate);
        grid->total += workload->usages[i].weight * grid->costs[i];
    }
}

/** The rows divide x and y, and the columns y and z. A count in the grid's options overrides the rules. */
static bool is_allowed(const penna_grid_options *grid, const struct rules *rules, const int32_t parts[2],
                       bool may_be_empty)
{
    bool allowed = true;

    if (grid->ranks[0] || grid->ranks[1])
        return grid->ranks[0] == parts[0] || grid->ranks[1] == parts[1];
    for (int side = 0; side < 2; side++) {
        allowed &= parts[side] >= rules->parts[side].least && parts[side] <= rules->parts[side].most;
        for (int axis = side; axis < side + 2; axis++)
            allowed &= rules->even_splits ? grid->dims[axis] % parts[side] == 0
                                          : may_be_empty || grid->dims[axis] >= parts[side];
    }
    return allowed;
}

/** Counts the grids, and fills them in if there is a @p list. Within one node, rank orders do not differ. */
static int list_grids(const struct machine_model *machine, const penna_grid_options *grid,
                      const struct rules *rules, bool may_be_empty, struct grid_cost list[])
{
    int count = 0;

    for (int rows = 1; rows <= machine->ranks; rows++) {
        const int32_t parts[2] = {rows, machine->ranks / rows};
        const bool both = !rules->keep_rank_order && machine->nodes.size > 1 &&
                          nodes_are_several(machine->nodes, machine->ranks) && parts[0] > 1 && parts[1] > 1;

        if (machine->ranks % rows != 0 || !is_allowed(grid, rules, parts, may_be_empty))
            continue;
        for (int other = 0; other <= both; other++, count++)
            if (list)
                list[count].shape = (struct grid_shape){{parts[0], parts[1]}, grid->rank_order ^ other};
    }
    return count;
}

/** Of grids that cost the same, that with fewer rows keeps more of x together. */
static int compare_grids(const void *first, const void *second)
{
    const struct grid_cost *a = first;
    const struct grid_cost *b = second;

    if (a->total != b->total)
        return a->total < b->total ? -1 : 1;
    if (a->shape.ranks[0] != b->shape.ranks[0])
        return a->shape.ranks[0] - b->shape.ranks[0];
    return a->shape.rank_order - b->shape.rank_order;
}

/** For a message: the bound that was given, if one was. */
static long long highest(const struct machine_model *machine, const pgas_range *range)
{
    return range->most < INT32_MAX ? range->most : max64(range->least, machine->ranks);
}

penna_status model_list_grids(const struct machine_model *machine, const struct workload *workload,
                              const struct rules *rules, struct grid_cost **list, int *count)
{
    const bool may_be_empty = list_grids(machine, &workload->grid, rules, false, NULL) == 0;

    *list = NULL;
    *count = list_grids(machine, &workload->grid, rules, may_be_empty, NULL);
    if (*count == 0)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                         "no grid of %d ranks has %lld to %lld rows and %lld to %lld columns%s, as the "
                         "options or PENNA_TUNE_* ask",
                         machine->ranks, (long long)max64(1, rules->parts[0].least),
                         highest(machine, &rules->parts[0]), (long long)max64(1, rules->parts[1].least),
                         highest(machine, &rules->parts[1]),
                         rules->even_splits ? ", and divides every axis evenly" : "");
    *list = pgas_calloc((size_t)*count, sizeof **list);
    if (!*list)
        return PENNA_NO_MEMORY;
    list_grids(machine, &workload->grid, rules, may_be_empty, *list);
    for (int i = 0; i < *count; i++)
        estimate_costs(machine, workload, &(*list)[i]);
    qsort(*list, (size_t)*count, sizeof **list, compare_grids);
    return PENNA_OK;
}
