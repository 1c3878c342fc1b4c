#include "decomp/fft/vector/sweep.h"

#include "decomp/copy/host.h"
#include "decomp/fft/pointwise/host.h"

#include <string.h>

enum {
    NEAR_TILE_BYTES = 16 << 10, /* fits L1 */
    FAR_TILE_BYTES = 128 << 10  /* fits L2 */
};

/* The groups of a tile take so many cells in turn, so that an operation reads its own arrays in long runs. */
enum { CELLS_IN_TURN = 8 };

static int64_t number_bytes(const struct sweep *sweep)
{
    return sweep->line->single ? sizeof(float) : sizeof(double);
}

static int64_t vector_bytes(const struct sweep *sweep)
{
    return sweep->kernels->lanes * number_bytes(sweep);
}

static int most_fields(const struct sweep *sweep)
{
    return (int)max64(sweep->role.inputs, sweep->role.outputs);
}

/** Each group's transform puts it in the buffer before its own, so a tile has one spare for each transform.
 */
static int spare_buffers(const struct sweep *sweep)
{
    return 1 + sweep->role.has_operation;
}

/** The most idle lanes that may come before column 0, to align the stores. */
static int64_t most_skipped(const struct sweep *sweep)
{
    const int64_t element = sweep->line->sides[sweep->role.sides[1]].parts * number_bytes(sweep);

    return sweep->is_far && !sweep->role.has_operation ? CACHE_LINE / element - 1 : 0;
}

/** From one point's inputs to the next's, or its @p outputs. */
static int64_t point_stride(const struct sweep *sweep, bool outputs)
{
    const int numbers = (outputs ? sweep->role.outputs : sweep->role.inputs) *
                        sweep->line->sides[!sweep->role.sides[0]].parts;

    return (numbers * number_bytes(sweep) + vector_bytes(sweep) - 1) & -vector_bytes(sweep);
}

/** The transforms' work area, which the operation's points take in between. */
static int64_t scratch_bytes(const struct sweep *sweep)
{
    const int64_t points = sweep->role.has_operation ? CELLS_IN_TURN * sweep->kernels->lanes : 0;

    return max64(sweep->line->scratch_numbers * vector_bytes(sweep),
                 points * (point_stride(sweep, false) + point_stride(sweep, true)));
}

void sweep_size(const struct platform *platform, struct sweep *sweep)
{
    sweep->kernels = vector_kernels_for(platform, sweep->line, sweep->columns);
    /* An odd number of pairs of cache lines spreads the buffers over a cache's sets. */
    sweep->buffer_stride =
        (divide_up(sweep->line->numbers * vector_bytes(sweep), 2 * CACHE_LINE) | 1) * 2 * CACHE_LINE;

    const int64_t groups = divide_up(sweep->columns + most_skipped(sweep), sweep->kernels->lanes);
    const int64_t tile_bytes = sweep->is_far ? FAR_TILE_BYTES : NEAR_TILE_BYTES;

    sweep->tiles = divide_up(groups, divide_up(tile_bytes, sweep->buffer_stride * most_fields(sweep)));
    sweep->groups = divide_up(groups, sweep->tiles);
    sweep->scratch_offset =
        (sweep->groups * most_fields(sweep) + spare_buffers(sweep)) * sweep->buffer_stride;
    sweep->bytes = sweep->scratch_offset + scratch_bytes(sweep);
}

struct tile_run {
    const struct sweep_call *call;
    int64_t row;
    int64_t column;     /* of lane 0 of the first group */
    int64_t first_line; /* the lanes that have columns, counted through the groups */
    int64_t end_line;
    int64_t groups; /* up to the last that has any */
    char *buffers;  /* by field and group */
    char *scratch;
};

static char *buffer_of(const struct tile_run *tile, int field, int64_t group)
{
    return tile->buffers + (field * tile->groups + group) * tile->call->sweep->buffer_stride;
}

/** The offset of a @p cell of that @p side in a buffer. */
static int64_t place_of(const struct sweep *sweep, const struct line_side *side, int64_t cell)
{
    return (cell + (cell >= side->gap_index ? side->gap_cells : 0)) * side->parts * vector_bytes(sweep);
}

/** Loads or stores the cells of a field that lie in one box. */
static void move_box(const struct tile_run *tile, bool stores, int field, const struct dest_box *box)
{
    const struct sweep *sweep = tile->call->sweep;
    const struct sweep_end *end = &tile->call->ends[stores];
    const struct line_side *side = &sweep->line->sides[sweep->role.sides[stores]];
    const int64_t element = side->parts * number_bytes(sweep);
    const int *axes = sweep->axes;
    const int64_t *stride = box->view.stride;
    const int64_t row = tile->row - box->box.start[axes[ALONG_ROWS]];
    const int64_t column = tile->column - box->box.start[axes[ALONG_COLUMNS]];
    const int64_t start = box->box.start[axes[ALONG_LINE]];
    const int64_t stop = min64(side->cells, start + box->box.extent[axes[ALONG_LINE]]);
    const int64_t first_line = max64(tile->first_line, -column);
    const int64_t end_line = sweep->joins_rows
                                 ? tile->end_line
                                 : min64(tile->end_line, box->box.extent[axes[ALONG_COLUMNS]] - column);

    if (row < 0 || row >= box->box.extent[axes[ALONG_ROWS]] || first_line >= end_line)
        return;
    for (int64_t cell = start, cells = 0; cell < stop; cell += cells) {
        const int64_t offset = box->view.offset + row * stride[axes[ALONG_ROWS]] +
                               column * stride[axes[ALONG_COLUMNS]] +
                               (cell - start) * stride[axes[ALONG_LINE]];

        cells = (cell >= side->gap_index ? stop : min64(stop, side->gap_index)) - cell;
        const struct transfer transfer = {
            .array = end->arrays[field * end->links + box->link] + offset * element,
            .line_stride = stride[axes[ALONG_COLUMNS]] * element,
            .cell_stride = stride[axes[ALONG_LINE]] * element,
            .first_line = first_line,
            .end_line = end_line,
            .cells = cells,
            .parts = side->parts,
            .buffer = buffer_of(tile, field, 0) + place_of(sweep, side, cell),
            .buffer_stride = sweep->buffer_stride,
            .scale = tile->call->scales[1],
            .is_far = end->is_far,
            .streams = end->streams,
        };
        (stores ? sweep->kernels->store : sweep->kernels->load)(&transfer);
    }
}

static void move_fields(const struct tile_run *tile, bool stores, int fields)
{
    const struct sweep_end *end = &tile->call->ends[stores];

    for (int field = 0; field < fields; field++)
        for (size_t i = 0; i < end->box_count; i++)
            move_box(tile, stores, field, &end->boxes[i]);
}

/** From that @p side of the lines, with zeros for what arrays lack, to the other. */
static void transform_fields(struct tile_run *tile, int side, int fields)
{
    const struct sweep *sweep = tile->call->sweep;
    const struct line_side *given = &sweep->line->sides[side];
    const int64_t value_bytes = given->parts * vector_bytes(sweep);

    for (int64_t i = 0; i < fields * tile->groups; i++) {
        char *buffer = buffer_of(tile, 0, i);

        if (given->gap_cells > 0)
            memset(buffer + given->gap_index * value_bytes, 0, (size_t)(given->gap_cells * value_bytes));
        sweep->kernels->transform(sweep->line, side == SPECTRAL, buffer, buffer - sweep->buffer_stride,
                                  tile->scratch);
    }
    tile->buffers -= sweep->buffer_stride;
}

/** The operation on some cells of a @p group's lines, which span no gap. */
static void apply_to_group(const struct tile_run *tile, int64_t group, int64_t cell, int64_t cells,
                           double totals[])
{
    const struct sweep *sweep = tile->call->sweep;
    const struct line_side *side = &sweep->line->sides[!sweep->role.sides[0]];
    const int64_t lanes = sweep->kernels->lanes;
    const int64_t strides[] = {point_stride(sweep, false), point_stride(sweep, true)};
    struct point_run run = {.axes = {sweep->axes[ALONG_COLUMNS], sweep->axes[ALONG_LINE]},
                            .counts = {min64(lanes, tile->end_line - group * lanes), cells},
                            .in = tile->scratch,
                            .in_strides = {strides[0], lanes * strides[0]},
                            .out = tile->scratch + cells * lanes * strides[0],
                            .out_strides = {strides[1], lanes * strides[1]}};
    struct point_transfer transfer = {.buffer = buffer_of(tile, 0, group) + place_of(sweep, side, cell),
                                      .field_stride = tile->groups * sweep->buffer_stride,
                                      .fields = sweep->role.inputs,
                                      .parts = side->parts,
                                      .cells = cells,
                                      .points = tile->scratch,
                                      .point_stride = strides[0],
                                      .scale = tile->call->scales[0]};

    run.first[sweep->axes[ALONG_LINE]] = cell;
    run.first[sweep->axes[ALONG_COLUMNS]] = tile->column + group * lanes;
    run.first[sweep->axes[ALONG_ROWS]] = tile->row;
    sweep->kernels->gather_points(&transfer);
    memset(run.out, 0, (size_t)(cells * lanes * strides[1]));
    pointwise_apply(tile->call->pointwise, tile->call->points, &run, totals);
    transfer.fields = sweep->role.outputs;
    transfer.points = run.out;
    transfer.point_stride = strides[1];
    sweep->kernels->scatter_points(&transfer);
}

static void apply_operation(const struct tile_run *tile, double totals[])
{
    const struct line_side *side = &tile->call->sweep->line->sides[!tile->call->sweep->role.sides[0]];

    for (int64_t cell = 0, cells = 0; cell < side->cells; cell += cells) {
        cells = min64(CELLS_IN_TURN, (cell < side->gap_index ? side->gap_index : side->cells) - cell);
        for (int64_t group = 0; group < tile->groups; group++)
            apply_to_group(tile, group, cell, cells, totals);
    }
}

/** The idle lanes before column 0 that put the first box's groups at the start of cache lines. */
static int64_t skipped_lanes(const struct sweep_call *call, int64_t row)
{
    const struct sweep *sweep = call->sweep;
    const struct dest_box *box = call->ends[1].boxes;
    const int64_t most = most_skipped(sweep);

    if (most == 0 || !call->ends[1].streams || box->view.stride[sweep->axes[ALONG_COLUMNS]] != 1)
        return 0;
    return (int64_t)(((uintptr_t)call->ends[1].arrays[box->link] / (uintptr_t)(CACHE_LINE / (most + 1)) +
                      (uintptr_t)(box->view.offset + row * box->view.stride[sweep->axes[ALONG_ROWS]])) %
                     (uintptr_t)min64(most + 1, sweep->kernels->lanes));
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is written through the tile_run
void sweep_tile(const struct sweep_call *call, int64_t row, int64_t tile, char *buffers)
{
    const struct sweep *sweep = call->sweep;
    const struct pass_role *role = &sweep->role;
    const int64_t width = sweep->groups * sweep->kernels->lanes;
    const int64_t column = tile * width - skipped_lanes(call, row);
    struct tile_run run = {
        .call = call,
        .row = row,
        .column = column,
        .first_line = max64(0, -column),
        .end_line = min64(width, sweep->columns - column),
        .buffers = buffers + spare_buffers(sweep) * sweep->buffer_stride,
        .scratch = buffers + sweep->scratch_offset,
    };

    if (run.end_line <= 0)
        return;
    run.groups = ((run.end_line - 1) >> __builtin_ctz((unsigned)sweep->kernels->lanes)) + 1;
    move_fields(&run, false, role->inputs);
    transform_fields(&run, role->sides[0], role->inputs);
    if (role->has_operation) {
        double totals[2 * PENNA_MAX_REDUCTIONS];

        pointwise_clear(call->pointwise, totals);
        apply_operation(&run, totals);
        pointwise_keep(call->pointwise, call->first_partial + row * sweep->tiles + tile, totals);
        transform_fields(&run, !role->sides[0], role->outputs);
    }
    move_fields(&run, true, role->outputs);
}
