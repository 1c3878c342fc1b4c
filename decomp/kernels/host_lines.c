/* The host sweeps a tile of neighbouring lines row by row, in vectors where they are neighbours in memory. */
#include "decomp/kernels/host.h"

enum {
    WIDEST_TILE = 256, /* lines, whose rows are then long enough for the processor to prefetch */
    STRIDED_TILE = 8   /* if each line is contiguous itself: enough to hide the recurrence's latency */
};

#define SPECIALISED static inline __attribute__((always_inline))

SPECIALISED void sweep(const struct line_run *run, struct line_form form, struct line_tile tile)
{
    double carried[5 * WIDEST_TILE];

    if (run->task == LINES_REDUCE)
        reduce_tile(run, form, tile, carried);
    else
        finish_tile(run, form, tile, carried);
}

SPECIALISED void sweep_cells(const struct line_run *run, bool is_float, int parts, struct line_tile tile)
{
    const int sharing = run->table.sharing;

    if (run->table.stride[LINE_FAST] != 1 || run->table.factor_stride[LINE_FAST] != 1)
        sweep(run, (struct line_form){is_float, parts, sharing, false}, tile);
    else if (sharing == FACTORS_SHARED)
        sweep(run, (struct line_form){is_float, parts, FACTORS_SHARED, true}, tile);
    else if (sharing == FACTORS_OWN_PIVOTS)
        sweep(run, (struct line_form){is_float, parts, FACTORS_OWN_PIVOTS, true}, tile);
    else
        sweep(run, (struct line_form){is_float, parts, FACTORS_OWN, true}, tile);
}

static int64_t tiles_across(const struct line_table *table)
{
    return divide_up(table->extent[LINE_FAST], table->stride[LINE_FAST] == 1 ? WIDEST_TILE : STRIDED_TILE);
}

static void sweep_tile(const void *data, int thread, int64_t index)
{
    const struct line_run *run = data;
    const struct line_table *table = &run->table;
    const int64_t across = tiles_across(table);
    const int64_t slow = index / across;
    const int64_t fast = table->extent[LINE_FAST] * (index % across) / across;
    const struct line_tile tile = {
        .field = (int)(slow / table->extent[LINE_SLOW] / table->segments),
        .segment = (int)(slow / table->extent[LINE_SLOW] % table->segments),
        .fast = fast,
        .slow = slow % table->extent[LINE_SLOW],
        .count = table->extent[LINE_FAST] * (index % across + 1) / across - fast,
    };

    (void)thread;
    if (table->is_float && table->parts == 1)
        sweep_cells(run, true, 1, tile);
    else if (table->is_float)
        sweep_cells(run, true, 2, tile);
    else if (table->parts == 1)
        sweep_cells(run, false, 1, tile);
    else
        sweep_cells(run, false, 2, tile);
}

penna_status host_solve_lines(const struct line_run *run, void *stream)
{
    const struct line_table *table = &run->table;
    const int64_t bytes =
        table->extent[0] * table->extent[1] * table->extent[2] * run->fields * (int64_t)sizeof(double);

    (void)stream;
    if (run->task == LINES_REDUCE || run->task == LINES_FINISH) {
        threads_parallel_for(pgas_shares(run->threads, bytes),
                             tiles_across(table) * table->extent[LINE_SLOW] * table->segments * run->fields,
                             sweep_tile, run);
        return PENNA_OK;
    }
    for (int field = 0; field < run->fields; field++)
        for (int64_t i = 0; i < line_threads(run); i++)
            line_task_one(run, field, i);
    return PENNA_OK;
}
