#include "decomp/lists/steps.h"

/** The packed cells that leave, and the cells that have come. */
enum { LEAVING, ARRIVED };

static const struct list_tables *tables_of(const penna_plan *plan)
{
    return &((const struct scatter_plan *)plan)->tables;
}

static int64_t cell_bytes(const penna_plan *plan)
{
    return (int64_t)plan->jobs[FORWARD]->exchange.element;
}

/** As execution_locate(), but gives the ghosts of the caller's arrays. */
static void locate_ghosts(const struct execution *execution, void *arrays[])
{
    execution_locate(execution, BUFFER_OUT, arrays);
    for (int i = 0; i < execution->field_count; i++)
        arrays[i] = (char *)arrays[i] + tables_of(execution->plan)->owned * cell_bytes(execution->plan);
}

static void describe_copy(const struct execution *execution, struct index_table table,
                          struct indexed_copy *run)
{
    run->table = table;
    run->cell_bytes = cell_bytes(execution->plan);
    run->unit = ((const struct scatter_plan *)execution->plan)->unit;
    run->fields = execution->field_count;
    run->threads = execution->plan->object.context->platform.team.device.threads;
    run->links = execution->peer_outputs.links;
    run->peer_arrays = execution->peer_outputs.arrays;
    run->call_failed = NULL;
}

static const struct index_kernels *kernels_of(const struct execution *execution)
{
    return execution->plan->object.context->platform.copy->indexed;
}

/** If it is fused, a gather stores each cell where the peer wants it, and otherwise packs them. */
static struct index_table gather_table(const struct step *step, const struct list_tables *tables)
{
    struct index_table table = step->direction == FORWARD ? tables->sent : tables->returned;

    if (step->join != STEP_FUSED) {
        table.to = NULL;
        table.range_count = step->direction == FORWARD ? table.range_count : 0;
    }
    return table;
}

static struct index_table unpack_table(const struct step *step, const struct list_tables *tables)
{
    const bool is_in_order = tables->arrives_in_order || step[-2].join == STEP_FUSED;

    return (struct index_table){.to = is_in_order ? NULL : tables->returned.from,
                                .count = tables->returned.count};
}

static penna_status run_gather(const struct step *step, const struct execution *execution)
{
    struct indexed_copy run;

    describe_copy(execution, gather_table(step, tables_of(execution->plan)), &run);
    if (run.table.count == 0)
        return PENNA_OK;
    if (step->direction == FORWARD)
        execution_locate(execution, BUFFER_OUT, run.from);
    else
        locate_ghosts(execution, run.from);
    execution_locate(execution, step->to, run.to);
    return kernels_of(execution)->copy(&run, execution->arguments->stream);
}

static penna_status run_unpack(const struct step *step, const struct execution *execution)
{
    struct indexed_copy run;

    describe_copy(execution, unpack_table(step, tables_of(execution->plan)), &run);
    run.peer_arrays = NULL;
    run.call_failed = step[-1].job->prepared.call_failed;
    execution_locate(execution, step->from, run.from);
    locate_ghosts(execution, run.to);
    return kernels_of(execution)->copy(&run, execution->arguments->stream);
}

static penna_status run_sums(const struct step *step, const struct execution *execution)
{
    const penna_plan *plan = execution->plan;
    const struct list_tables *tables = tables_of(plan);
    struct indexed_sums run = {
        .table = tables->sums,
        .first_zeroed = tables->owned,
        .zeroed = tables->returned.count,
        .numbers = cell_bytes(plan) / ((const struct scatter_plan *)plan)->unit,
        .fields = execution->field_count,
        .threads = plan->object.context->platform.team.device.threads,
        .call_failed = step[-1].job->prepared.call_failed,
    };

    numbers_in(plan->type, &run.number);
    execution_locate(execution, step->from, run.buffers);
    execution_locate(execution, step->to, run.arrays);
    return kernels_of(execution)->add(&run, execution->arguments->stream);
}

static struct step local_step(const penna_plan *plan, const struct step_kind *kind, int from, int to,
                              int64_t cells)
{
    return (struct step){
        .kind = kind, .from = from, .to = to, .passes = 1, .bytes = cells * cell_bytes(plan)};
}

/* A fused gather leaves the cells in another order than an exchange, so all ranks must choose alike. They do,
 * since an exchange takes a producer on all of them or on none. */
static void begin_list(const penna_plan *plan, int direction, int64_t cells, struct step_list *list)
{
    static const struct step_kind gather = {"gather", run_gather};

    list->count = 0;
    steps_add(list, local_step(plan, &gather, BUFFER_OUT, LEAVING, cells));
    list->steps->direction = direction;
    list->steps->join = plan->jobs[direction]->prepared.takes_producer ? STEP_FUSED : STEP_ALONE;
    steps_add(list, (struct step){.job = plan->jobs[direction], .from = LEAVING, .to = ARRIVED});
}

static void list_forward(penna_plan *plan, int variant)
{
    static const struct step_kind unpack = {"unpack", run_unpack};
    const struct list_tables *tables = tables_of(plan);
    struct step_list *list = &plan->lists[FORWARD][variant];

    begin_list(plan, FORWARD, tables->sent.count, list);
    if ((tables->arrives_in_order || list->steps->join == STEP_FUSED) &&
        !(variant & CALL_OUT_UNREACHABLE && plan->backend->stores_directly)) {
        list->steps[1].to = BUFFER_OUT;
        list->steps[1].to_offset = tables->owned * cell_bytes(plan);
    } else if (tables->returned.count > 0) {
        steps_add(list, local_step(plan, &unpack, ARRIVED, BUFFER_OUT, tables->returned.count));
    }
}

static void list_backward(penna_plan *plan, int variant)
{
    static const struct step_kind sum = {"sum", run_sums};
    const struct list_tables *tables = tables_of(plan);
    const int64_t written = tables->sums.count + tables->returned.count;
    struct step_list *list = &plan->lists[BACKWARD][variant];

    begin_list(plan, BACKWARD, tables->returned.count, list);
    if (written > 0)
        steps_add(list, local_step(plan, &sum, ARRIVED, BUFFER_OUT, written));
}

penna_status scatter_list_steps(penna_plan *plan, bool sizing)
{
    (void)sizing;
    for (int variant = 0; variant <= CALL_OUT_UNREACHABLE; variant += CALL_OUT_UNREACHABLE) {
        list_forward(plan, variant);
        if (plan->job_count > BACKWARD)
            list_backward(plan, variant);
    }
    return PENNA_OK;
}

/* A large scatter is faster in kernels of its own, which take the whole GPU. */
bool scatter_describe_work(const struct execution *execution, const struct step_list *list,
                           struct kernel_work *work)
{
    enum { MOST_UNITS_ALONE = 1 << 17, MOST_UNITS = 1 << 30 };
    const struct scatter_plan *scatter = (const struct scatter_plan *)execution->plan;
    const struct list_tables *tables = &scatter->tables;
    const int64_t bytes = cell_bytes(&scatter->plan);
    const int64_t units =
        max64(tables->sent.count, tables->returned.count) * execution->fields * (bytes / scatter->unit);

    if (execution->fields > MOST_INDEXED_FIELDS ||
        units > (execution->arguments->kernel ? MOST_UNITS : MOST_UNITS_ALONE))
        return false;
    work->parts = tables->pulses;
    work->indexed = (struct indexed_work){.gather = gather_table(list->steps, tables),
                                          .is_fused = list->steps->join == STEP_FUSED,
                                          .unit = scatter->unit,
                                          .cell_bytes = bytes,
                                          .ghost_offset = tables->owned * bytes};
    if (list->count > 2)
        work->indexed.unpack = unpack_table(&list->steps[2], tables);
    for (int field = 0; field < execution->fields; field++)
        work->indexed.arrays[field] = execution_array(execution, BUFFER_OUT, field);
    return true;
}
