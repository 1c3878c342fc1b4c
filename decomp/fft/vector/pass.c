#include "decomp/fft/vector/pass.h"

#include "decomp/copy/host.h"
#include "decomp/platform/threads.h"

enum { NEAR_BYTES = 512 << 10 }; /* of an array that stays in cache */
enum { ENOUGH_COLUMNS = 16 };

static int64_t element_of(const struct line_plan *line, int side)
{
    return line->sides[side].parts * (int64_t)(line->single ? sizeof(float) : sizeof(double));
}

/** Neighbouring columns are neighbours in memory wherever the lines are strided. */
static int choose_columns(int axis, const int *from, const int *to, const int64_t extent[3])
{
    if (from[0] != axis && extent[from[0]] > 1)
        return from[0];
    if (to[0] != axis && extent[to[0]] > 1)
        return to[0];

    const int faster = from[0] != axis ? from[0] : from[1];
    const int slower = 3 - axis - faster;
    return extent[faster] < ENOUGH_COLUMNS && extent[slower] > extent[faster] ? slower : faster;
}

static struct sweep *add_sweep(struct vector_pass *pass, const struct line_plan lines[3], int axis,
                               int across, int64_t columns, struct pass_role role)
{
    struct sweep *sweep = &pass->sweeps[pass->count++];

    *sweep = (struct sweep){&lines[axis], role, {axis, across, 3 - axis - across}, .columns = columns};
    return sweep;
}

/** Forward, the stage's own axis comes first. So the plane has its modes, and the second axis's cells. */
static void add_plane_sweeps(const struct stage *stage, const struct line_plan lines[3],
                             struct vector_pass *pass)
{
    const struct pass_role *role = &pass->role;
    const int axes[] = {[PHYSICAL] = stage->axis, [SPECTRAL] = stage->second_axis};
    const int64_t columns[] = {[PHYSICAL] = lines[axes[SPECTRAL]].sides[PHYSICAL].cells,
                               [SPECTRAL] = lines[axes[PHYSICAL]].sides[SPECTRAL].cells};
    const int side = role->sides[0];
    const int64_t element = element_of(&lines[stage->axis], SPECTRAL);

    add_sweep(pass, lines, axes[side], axes[!side], columns[side],
              (struct pass_role){{side, !side}, false, 1, 1});
    add_sweep(pass, lines, axes[!side], axes[side], columns[!side], *role);
    if (role->has_operation)
        add_sweep(pass, lines, axes[side], axes[!side], columns[side],
                  (struct pass_role){{!side, side}, false, 1, 1});

    /* An odd number of cache lines spreads the rows over a cache's sets. */
    const int64_t row_bytes = (divide_up(columns[SPECTRAL] * element, CACHE_LINE) | 1) * CACHE_LINE;
    pass->plane.stride[stage->axis] = 1;
    pass->plane.stride[stage->second_axis] = row_bytes / element;
    pass->plane_bytes = row_bytes * columns[PHYSICAL];
}

static bool has_far_planes(const struct vector_pass *pass)
{
    return pass->plane_bytes * max64(pass->role.inputs, pass->role.outputs) > NEAR_BYTES;
}

void vector_pass_size(const struct platform *platform, const struct stage *stage,
                      const struct line_plan lines[3], struct pass_role role, struct vector_pass *pass)
{
    const struct layout *layouts[] = {&stage->sides[role.sides[0]], &stage->sides[role.sides[1]]};
    const struct box own = tiling_box(&layouts[0]->tiling, platform->group.rank);

    *pass = (struct vector_pass){.role = role};
    if (stage->second_axis == NO_AXIS) {
        const int across = choose_columns(stage->axis, layouts[0]->order, layouts[1]->order, own.extent);

        add_sweep(pass, lines, stage->axis, across, own.extent[across], role);
    } else {
        add_plane_sweeps(stage, lines, pass);
    }
    pass->rows = own.extent[pass->sweeps->axes[ALONG_ROWS]];
    for (int end = 0; end < 2; end++) {
        struct sweep *sweep = &pass->sweeps[end * (pass->count - 1)];

        pass->field_bytes[end] =
            layout_array(layouts[end], platform->group.rank).count * element_of(sweep->line, role.sides[end]);
        sweep->is_far |=
            pass->field_bytes[end] > NEAR_BYTES && layouts[end]->order[0] != sweep->axes[ALONG_LINE];
    }
    for (struct sweep *sweep = pass->sweeps; sweep < pass->sweeps + pass->count; sweep++) {
        sweep->is_far |= has_far_planes(pass) && sweep->axes[ALONG_LINE] == stage->second_axis;
        sweep_size(platform, sweep);
        pass->tile_bytes = max64(pass->tile_bytes, round_up(sweep->bytes, CACHE_LINE));
    }
    if (pass->count == 1 && !role.has_operation) {
        pass->joined = pass->sweeps[0];
        pass->joined.columns *= pass->rows;
        pass->joined.joins_rows = true;
        sweep_size(platform, &pass->joined);
        pass->tile_bytes = max64(pass->tile_bytes, round_up(pass->joined.bytes, CACHE_LINE));
    }
}

int64_t vector_pass_bytes(const struct vector_pass *pass)
{
    return pass->tile_bytes + pass->plane_bytes * max64(pass->role.inputs, pass->role.outputs);
}

int64_t vector_pass_partials(const struct vector_pass *pass)
{
    return pass->rows * pass->sweeps[pass->count / 2].tiles;
}

/** A pass over one set of fields. */
struct set_run {
    const struct vector_pass *pass;
    const struct thread_buffers *buffers;
    struct sweep_call call; /* with the ends of the whole pass, and its first sweep */
    int64_t first_row;
    int64_t rows;
};

/** One sweep over some rows. */
struct sweep_run {
    struct sweep_call call;
    const struct thread_buffers *buffers;
    int64_t first_row;
};

static char *buffers_of(const struct thread_buffers *buffers, int thread)
{
    return buffers->memory + thread * buffers->stride;
}

static void tile_task(const void *data, int thread, int64_t index)
{
    const struct sweep_run *run = data;
    const int64_t tiles = run->call.sweep->tiles;
    const int64_t row = index < tiles ? 0 : index / tiles; /* a division takes as long as a small transform */

    sweep_tile(&run->call, run->first_row + row, index - row * tiles, buffers_of(run->buffers, thread));
}

/** A box that holds every cell. */
static struct dest_box whole_box(struct view view)
{
    return (struct dest_box){{.extent = {MOST_CELLS, MOST_CELLS, MOST_CELLS}}, 0, view};
}

/** The first of the threads lends its plane. Only a sweep with the operation needs several fields at once. */
static void run_plane(const struct set_run *set, const struct thread_buffers *buffers, int64_t row)
{
    const struct vector_pass *pass = set->pass;
    const struct dest_box box = whole_box(pass->plane);
    char *planes[PENNA_MAX_FIELDS];

    for (int field = 0; field < pass->role.inputs || field < pass->role.outputs; field++)
        planes[field] = buffers->memory + pass->tile_bytes + field * pass->plane_bytes;
    for (int i = 0; i < pass->count; i++) {
        const struct sweep *sweep = &pass->sweeps[i];
        const bool is_last = i == pass->count - 1;
        const int repeats = i == 0 ? pass->role.inputs : is_last ? pass->role.outputs : 1;
        struct sweep_run run = {set->call, buffers, row};

        run.call.sweep = sweep;
        if (i > 0)
            run.call.ends[0] = (struct sweep_end){&box, 1, planes, .links = 1, has_far_planes(pass)};
        if (!is_last) {
            run.call.ends[1] = (struct sweep_end){&box, 1, planes, .links = 1, has_far_planes(pass)};
            run.call.scales[1] = 1;
        }
        for (int field = 0; field < repeats; field++) {
            threads_parallel_for(buffers->threads, sweep->tiles, tile_task, &run);
            for (int end = 0; end < 2; end++)
                run.call.ends[end].arrays += run.call.ends[end].links;
        }
    }
}

static void plane_task(const void *data, int thread, int64_t row)
{
    const struct set_run *set = data;

    run_plane(set, &(struct thread_buffers){1, 0, buffers_of(set->buffers, thread)}, set->first_row + row);
}

/** Whether each box of an @p end has all the rows, whole and one after another. */
static bool can_join_rows(const struct vector_pass *pass, const struct sweep_end *end)
{
    const int across = pass->sweeps->axes[ALONG_COLUMNS];
    const int down = pass->sweeps->axes[ALONG_ROWS];

    for (const struct dest_box *box = end->boxes; box < end->boxes + end->box_count; box++)
        if (box->box.extent[across] < pass->sweeps->columns || box->box.extent[down] < pass->rows ||
            box->view.stride[down] != pass->sweeps->columns * box->view.stride[across])
            return false;
    return pass->joined.joins_rows;
}

/* Threads take whole planes if there are enough, since they then synchronise only once. */
static void run_set(const struct set_run *set)
{
    const struct vector_pass *pass = set->pass;
    const int threads = set->buffers->threads;

    if (pass->count == 1)
        threads_parallel_for(threads, (set->call.sweep->joins_rows ? 1 : set->rows) * set->call.sweep->tiles,
                             tile_task, &(struct sweep_run){set->call, set->buffers, set->first_row});
    else if (set->rows >= threads)
        threads_parallel_for(threads, set->rows, plane_task, set);
    else
        for (int64_t row = 0; row < set->rows; row++)
            run_plane(set, set->buffers, set->first_row + row);
}

void vector_pass_run(const struct vector_pass *pass, const struct pass_call *call,
                     const struct dest_list *dests, const struct pointwise *pointwise,
                     const struct thread_buffers *buffers)
{
    const struct dest_box boxes[] = {whole_box(call->views[0]), whole_box(call->views[1])};
    const int fields[] = {pass->role.inputs, pass->role.outputs};
    const int64_t first_row = rows_start(call->rows, call->rows.first, pass->rows);
    struct set_run set = {pass,
                          buffers,
                          {pass->sweeps,
                           {{boxes, 1, (char *const *)call->from, .links = 1},
                            {boxes + 1, 1, (char *const *)call->to, .links = 1}},
                           {call->scales[0], call->scales[1]},
                           pointwise,
                           &call->points,
                           0},
                          first_row,
                          rows_start(call->rows, call->rows.end, pass->rows) - first_row};
    struct sweep_end *ends = set.call.ends;

    if (call->peers)
        ends[1] =
            (struct sweep_end){dests->list, dests->count, call->peers->arrays, .links = call->peers->links};
    for (int end = 0; end < 2; end++)
        ends[end].is_far = pass->field_bytes[end] * fields[end] * call->sets > NEAR_BYTES;
    /* In place, the cache already holds what is overwritten. */
    ends[1].streams = (call->peers || call->from[0] != call->to[0]) &&
                      host_should_stream(pass->field_bytes[1] * fields[1] * call->sets);
    if (set.rows == pass->rows && can_join_rows(pass, &ends[0]) && can_join_rows(pass, &ends[1]))
        set.call.sweep = &pass->joined;
    for (int i = 0; i < call->sets; i++) {
        run_set(&set);
        for (int end = 0; end < 2; end++)
            ends[end].arrays += (ptrdiff_t)fields[end] * ends[end].links;
        set.call.first_partial += vector_pass_partials(pass);
    }
}
