#include "decomp/solve/lines.h"

#include "decomp/kernels/line_sweeps.h"
#include "decomp/solve/segments.h"

#include <stdlib.h>

enum { MADE = BUFFER_SMALL, JOINED };

static void describe_array(struct line_solver *solver, const struct line_problem *problem, int rank)
{
    const struct array array = layout_array(problem->layout, rank);
    struct line_table *table = &solver->table;
    enum pgas_number number = PGAS_DOUBLE;
    int count = 0;

    for (int i = 0; i < 3; i++)
        if (problem->layout->order[i] != problem->axis)
            solver->axes[count++] = problem->layout->order[i];
    solver->axes[LINE_ROW] = problem->axis;
    solver->is_cyclic = problem->is_cyclic;
    solver->length = problem->layout->tiling.dims[problem->axis];
    solver->own = array.interior;
    table->parts = numbers_in(problem->type, &number);
    table->is_float = number == PGAS_FLOAT;
    table->first = array.view.offset;
    for (int i = 0; i < 3; i++) {
        table->extent[i] = array.count > 0 ? array.interior.extent[solver->axes[i]] : 0;
        table->stride[i] = array.view.stride[solver->axes[i]];
    }

    /* A tile's factors lie together. */
    const bool rows_are_fastest = problem->layout->order[0] == problem->axis;
    table->factor_stride[LINE_FAST] = rows_are_fastest ? table->extent[LINE_ROW] : 1;
    table->factor_stride[LINE_ROW] = rows_are_fastest ? 1 : table->extent[LINE_FAST];
    table->factor_stride[LINE_SLOW] = table->extent[LINE_FAST] * table->extent[LINE_ROW];
}

static penna_status describe_segments(struct line_solver *solver, const struct segments *segments, int rank)
{
    const int axis = solver->axes[LINE_ROW];
    const struct array made = layout_array(&segments->ends[0], rank);
    const struct array joined = layout_array(&segments->ends[1], rank);
    struct line_table *table = &solver->table;

    table->has_separators = solver->is_cyclic || segments->count > 1;
    table->all_segments = segments->count;
    table->segments = (int)(made.interior.extent[axis] / 2);
    table->joined_lines = table->has_separators ? joined.count / 2 / segments->count : 0;
    solver->joined = joined.interior;
    solver->end_cells[0] = (table->has_separators ? made.count : 0) + 2 * table->segments;
    solver->end_cells[1] = 2 * segments->count * (table->joined_lines + 1);
    solver->starts = pgas_calloc((size_t)table->segments + 1, sizeof *solver->starts);
    for (int i = 1; i <= table->segments && solver->starts; i++)
        solver->starts[i] = segments->cuts[made.interior.start[axis] / 2 + i] - solver->own.start[axis];
    return solver->starts ? PENNA_OK : PENNA_NO_MEMORY;
}

penna_status line_solver_connect(struct line_solver *solver, penna_plan *plan,
                                 const struct line_problem *problem)
{
    const struct platform *platform = &plan->object.context->platform;
    const size_t element = penna_type_size(problem->type);
    struct segments segments = {0};

    describe_array(solver, problem, platform->group.rank);

    penna_status status = segments_create(&problem->layout->tiling, solver->axes, &segments);
    if (status == PENNA_OK)
        status = describe_segments(solver, &segments, platform->group.rank);
    for (int returns = 0; returns < 2 && solver->table.has_separators && status == PENNA_OK; returns++) {
        status = plan_add_exchange(plan, element, &solver->jobs[returns]);
        if (status != PENNA_OK)
            break;
        solver->jobs[returns]->exchange.always_peer_accessible = true;
        status = segments_traffic(&segments, platform->group.rank, returns, problem->may_be_singular,
                                  &solver->jobs[returns]->exchange.traffic);
    }
    segments_release(&segments);
    solver->end_bytes =
        round_up(max64(solver->end_cells[0], solver->end_cells[1]) * (int64_t)element, PGAS_ALIGNMENT);
    plan->small_field_bytes = solver->end_bytes;
    if (local_kernels_of(platform)->keeps_checkpoints)
        plan->small_field_bytes += round_up(checkpoint_bytes(&solver->table), PGAS_ALIGNMENT);
    return status == PENNA_OK ? local_kernels_of(platform)->load() : status;
}

/** @p after is the exchange whose failure keeps the task from running, or NULL. */
static penna_status run_task(const struct step *step, const struct execution *execution, enum line_task task,
                             const struct job *after)
{
    const struct platform *platform = &execution->plan->object.context->platform;
    const struct line_solver *solver = step->data;
    struct line_run run;

    if (!solver->factors || (!solver->table.singular && (task == LINES_WEIGH || task == LINES_CORRECT)))
        return PENNA_OK; /* only a trial runs with no factors */
    run.table = solver->table;
    run.task = task;
    run.fields = execution->field_count;
    run.threads = platform->team.device.threads;
    run.call_failed = after ? after->prepared.call_failed : NULL;
    run.checkpoint_offsets[0] = solver->end_bytes;
    run.checkpoint_offsets[1] =
        solver->end_bytes + execution->plan->fields * execution->plan->small_field_bytes;
    execution_locate(execution, task == LINES_JOIN ? JOINED : MADE, run.ends);
    execution_locate(execution, step->to == MADE ? step->from : step->to, run.arrays);
    return local_kernels_of(platform)->solve_lines(&run, execution->arguments->stream);
}

static penna_status run_reduce(const struct step *step, const struct execution *execution)
{
    const penna_status status = run_task(step, execution, LINES_WEIGH, NULL);

    return status == PENNA_OK ? run_task(step, execution, LINES_REDUCE, NULL) : status;
}

static penna_status run_join(const struct step *step, const struct execution *execution)
{
    return run_task(step, execution, LINES_JOIN, step[-1].job);
}

static penna_status run_finish(const struct step *step, const struct execution *execution)
{
    const struct job *returned = ((const struct line_solver *)step->data)->jobs[1];
    penna_status status = returned ? PENNA_OK : run_task(step, execution, LINES_WEIGH, NULL);

    if (status == PENNA_OK)
        status = run_task(step, execution, LINES_FINISH, returned);
    return status == PENNA_OK ? run_task(step, execution, LINES_CORRECT, returned) : status;
}

static void add_local(struct line_solver *solver, const struct step_kind *kind, int from, int to,
                      int64_t cells, struct step_list *list)
{
    static const char *const names[] = {"along x", "along y", "along z"};
    const int64_t element =
        solver->table.parts * (int64_t)(solver->table.is_float ? sizeof(float) : sizeof(double));

    if (cells > 0)
        steps_add(list, (struct step){.kind = kind,
                                      .from = from,
                                      .to = to,
                                      .data = solver,
                                      .passes = 1,
                                      .bytes = cells * element,
                                      .detail = names[solver->axes[LINE_ROW]]});
}

void line_solver_add_steps(struct line_solver *solver, int buffer, struct step_list *list)
{
    static const struct step_kind reduce = {"reduce segments", run_reduce};
    static const struct step_kind join = {"join segments", run_join};
    static const struct step_kind finish = {"solve lines", run_finish};
    const struct line_table *table = &solver->table;

    if (table->has_separators) {
        add_local(solver, &reduce, buffer, MADE, solver->end_cells[0], list);
        steps_add(list, (struct step){.job = solver->jobs[0], .from = MADE, .to = JOINED});
        add_local(solver, &join, JOINED, JOINED, 2 * table->all_segments * table->joined_lines, list);
        steps_add(list, (struct step){.job = solver->jobs[1], .from = JOINED, .to = MADE});
    }
    add_local(solver, &finish, buffer, buffer, cells_in(table->extent), list);
}

void line_solver_release(struct line_solver *solver, const struct pgas_space *space)
{
    space->release(PGAS_IN_SPACE, solver->factors);
    free(solver->starts);
}
