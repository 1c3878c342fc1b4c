#include "decomp/context/grid.h"

#include "decomp/geometry/default_grid.h"

#include <stdlib.h>

struct split {
    const char *name;
    int axis;
    int side;
    const int64_t *cells;
};

enum { SPLITS = 4 };

static void list_splits(const penna_grid_options *options, struct split splits[SPLITS])
{
    splits[0] = (struct split){"x_over_rows", PENNA_X, 0, options->x_over_rows};
    splits[1] = (struct split){"y_over_rows", PENNA_Y, 0, options->y_over_rows};
    splits[2] = (struct split){"y_over_columns", PENNA_Y, 1, options->y_over_columns};
    splits[3] = (struct split){"z_over_columns", PENNA_Z, 1, options->z_over_columns};
}

static penna_status check_ranks(const int32_t parts[2], int ranks)
{
    const int64_t given = max64(1, parts[0]) * max64(1, parts[1]);

    if (parts[0] < 0 || parts[1] < 0 || (parts[0] && parts[1] ? given != ranks : ranks % given != 0))
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                         "ranks is %d x %d, which does not fit the context's %d ranks", parts[0], parts[1],
                         ranks);
    return PENNA_OK;
}

static penna_status set_split(const penna_grid_options *options, const struct split *split,
                              struct tiling *tiling)
{
    const int64_t length = options->dims[split->axis];
    penna_status status = PENNA_OK;
    int64_t sum = 0;

    if (options->ranks[split->side] == 0)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%s is given, so ranks[%d] must be too", split->name,
                         split->side);
    for (int part = 0; part < options->ranks[split->side] && status == PENNA_OK; part++) {
        if (split->cells[part] < 0 || split->cells[part] > length)
            status = PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%s[%d] is %lld, and must be from 0 to %lld",
                               split->name, part, (long long)split->cells[part], (long long)length);
        else
            sum += split->cells[part];
    }
    if (status == PENNA_OK && sum != length)
        status = PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%s adds up to %lld, and dims[%d] is %lld", split->name,
                           (long long)sum, split->axis, (long long)length);
    return status == PENNA_OK ? tiling_set_split(tiling, split->axis, split->side, split->cells) : status;
}

penna_status grid_make_tiling(const penna_grid_options *given, int ranks, struct nodes nodes,
                              struct tiling *tiling, struct pgas_signature *signature)
{
    penna_grid_options options;
    struct split splits[SPLITS];
    penna_status status = OPTIONS_READ(penna_grid_options, given, &options);

    status = require_dims(status, options.dims);
    status = require_range(status, "rank_order", options.rank_order, PENNA_ROW_MAJOR, PENNA_COLUMN_MAJOR);
    status = require_range(status, "reserved", options.reserved, 0, 0);
    if (status == PENNA_OK)
        status = check_ranks(options.ranks, ranks);
    if (status != PENNA_OK)
        return status;

    *tiling = (struct tiling){
        .dims = {options.dims[0], options.dims[1], options.dims[2]},
        .parts = {options.ranks[0], options.ranks[1]},
        .column_major = options.rank_order == PENNA_COLUMN_MAJOR,
        .nodes = nodes,
    };
    default_grid_choose(tiling->dims, ranks, nodes, tiling->column_major, tiling->parts);
    signature_add_triple(signature, "dims", options.dims);
    pgas_signature_add(signature, "ranks", "%d x %d", tiling->parts[0], tiling->parts[1]);
    pgas_signature_add(signature, "rank_order", "%d", options.rank_order);

    list_splits(&options, splits);
    for (const struct split *split = splits; split < splits + SPLITS && status == PENNA_OK; split++) {
        const size_t bytes = split->cells ? (size_t)options.ranks[split->side] * sizeof *split->cells : 0;

        pgas_signature_add(signature, split->name, "%s (digest %llx)", split->cells ? "given" : "even",
                           (unsigned long long)pgas_digest(split->cells, bytes));
        if (split->cells)
            status = set_split(&options, split, tiling);
    }
    return status;
}

static penna_status make_lines(penna_grid *grid)
{
    struct pgas_group *group = &grid->object.context->platform.group;
    struct pgas_error error = {0};
    int position[2];

    tiling_position(&grid->tiling, group->rank, position);
    for (int side = 0; side < 2; side++) {
        const penna_status status =
            pgas_mpi_split(group, position[side], position[1 - side], &grid->lines[side]);

        pgas_error_keep(&error, status);
        if (status == PENNA_OK) /* the solver's own calls on it should fail as they do elsewhere */
            MPI_Comm_set_errhandler(grid->lines[side], MPI_ERRORS_ARE_FATAL);
    }
    return pgas_error_take(&error);
}

static void release_grid(struct object *object)
{
    penna_grid *grid = (penna_grid *)object;

    for (int side = 0; side < 2; side++)
        if (grid->lines[side] != MPI_COMM_NULL)
            MPI_Comm_free(&grid->lines[side]);
    tiling_release(&grid->tiling);
    free(grid);
}

penna_status penna_grid_create(penna_context *context, const penna_grid_options *options, penna_grid **grid)
{
    struct pgas_signature signature;

    if (grid)
        *grid = NULL;
    if (!context)
        return require(context, "context");

    penna_grid *made = pgas_calloc(1, sizeof *made);
    penna_status status = made ? require(grid, "grid") : PENNA_NO_MEMORY;
    if (made)
        *made = (penna_grid){
            .object = {.context = context, .release = release_grid},
            .lines = {MPI_COMM_NULL, MPI_COMM_NULL},
        };
    pgas_signature_begin(&signature, __func__);
    if (status == PENNA_OK)
        status = grid_make_tiling(options, context->platform.group.size, context->nodes, &made->tiling,
                                  &signature);
    status = context_agree(context, status, &signature);
    if (status == PENNA_OK)
        status = pgas_agree(&context->platform.group, make_lines(made));
    if (status != PENNA_OK) {
        if (made)
            release_grid(&made->object);
        return status;
    }
    object_adopt(&made->object);
    *grid = made;
    return PENNA_OK;
}

penna_status penna_grid_destroy(penna_grid *grid)
{
    return object_destroy((struct object *)grid, __func__);
}

penna_status penna_grid_query(const penna_grid *grid, penna_grid_info *info)
{
    if (!grid)
        return require(grid, "grid");

    const struct tiling *tiling = &grid->tiling;
    penna_grid_info known = {
        .dims = {tiling->dims[0], tiling->dims[1], tiling->dims[2]},
        .ranks = {tiling->parts[0], tiling->parts[1]},
        .rank_order = tiling->column_major ? PENNA_COLUMN_MAJOR : PENNA_ROW_MAJOR,
    };
    tiling_position(tiling, grid->object.context->platform.group.rank, known.position);
    return INFO_WRITE(penna_grid_info, info, &known);
}

penna_status penna_grid_communicators(const penna_grid *grid, MPI_Comm *row, MPI_Comm *column)
{
    if (grid && row)
        *row = grid->lines[0];
    if (grid && column)
        *column = grid->lines[1];
    return require(grid, "grid");
}

penna_status penna_grid_neighbour(const penna_grid *grid, int pencil, int axis, int steps, int periodic,
                                  int *rank)
{
    penna_status status = grid ? require(rank, "rank") : require(grid, "grid");
    int position[2];

    status = require_range(status, "pencil", pencil, PENNA_X, PENNA_Z);
    status = require_range(status, "axis", axis, PENNA_X, PENNA_Z);
    if (status != PENNA_OK)
        return status;

    const int side = tiling_side(pencil, axis);
    const int parts = axis == pencil ? 1 : grid->tiling.parts[side];
    tiling_position(&grid->tiling, grid->object.context->platform.group.rank, position);
    const int64_t reached = (int64_t)steps + (axis == pencil ? 0 : position[side]);
    const int64_t laps = divide_down(reached, parts);
    if (axis != pencil)
        position[side] = (int)(reached - laps * parts);
    *rank = periodic || laps == 0 ? tiling_rank_at(&grid->tiling, position) : -1;
    return PENNA_OK;
}
