/* The host's table of kernels, and its walls. */
#include "decomp/kernels/host.h"

/** Fills the cells of a slab along an @p axis, from @p cell on. Those within the array's own range go
 *  together. */
static void fill_row(const struct wall_run *run, int field, const struct wall_slab *slab, int axis,
                     int64_t cell[3])
{
    const struct wall_table *table = &run->table;
    const int64_t end = slab->start[axis] + slab->extent[axis];

    for (cell[axis] = slab->start[axis]; cell[axis] < end;) {
        const bool is_within = cell[axis] >= 0 && cell[axis] < table->dims[axis];
        const int64_t count = is_within ? min64(end, table->dims[axis]) - cell[axis] : 1;

        fill_wall_cells(run, field, cell, axis, count);
        cell[axis] += count;
    }
}

static void fill_slab(const void *data, int thread, int64_t index)
{
    const struct wall_run *run = data;
    const struct wall_slab *slab = &run->table.slabs[index % 6];
    const int across = (int)(index % 6 / 2);
    const int others[] = {(across + 1) % 3, (across + 2) % 3};
    const bool second_is_faster = run->table.stride[others[1]] < run->table.stride[others[0]];
    const int slow = others[!second_is_faster];
    int64_t cell[3];

    (void)thread;
    for (cell[across] = slab->start[across]; cell[across] < slab->start[across] + slab->extent[across];
         cell[across]++)
        for (cell[slow] = slab->start[slow]; cell[slow] < slab->start[slow] + slab->extent[slow];
             cell[slow]++)
            fill_row(run, (int)(index / 6), slab, others[second_is_faster], cell);
}

static penna_status host_fill_walls(const struct wall_run *run, void *stream)
{
    const int64_t bytes = run->table.cells * run->table.components * run->fields * (int64_t)sizeof(double);

    (void)stream;
    threads_parallel_for(pgas_shares(run->threads, bytes), 6 * run->fields, fill_slab, run);
    return PENNA_OK;
}

penna_status host_load_nothing(void)
{
    return PENNA_OK;
}

const struct local_kernels local_kernels_host = {
    .load = host_load_nothing,
    .fill_walls = host_fill_walls,
    .fold = host_fold,
    .solve_lines = host_solve_lines,
};
