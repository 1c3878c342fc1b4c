#include "decomp/backends/solver_kernel.h"
#include "decomp/plan/validate.h"

static const struct rows all_rows = {.end = 1, .parts = 1};

static bool is_in_output(const penna_plan *plan, int buffer)
{
    return buffer == BUFFER_OUT || (buffer == 1 && plan->works_in_output);
}

char *execution_array(const struct execution *execution, int buffer, int field)
{
    const penna_plan *plan = execution->plan;

    if (buffer == BUFFER_IN)
        return execution->in_bytes > 0 ? execution->arguments->in[field] : NULL;
    if (is_in_output(plan, buffer))
        return execution->out_bytes > 0 ? execution->arguments->out[field] : NULL;

    char *buffers = plan->buffers ? plan->buffers->memory : execution->workspace;
    if (!buffers)
        return NULL;
    if (buffer >= BUFFER_SMALL)
        return buffers + ((buffer - BUFFER_SMALL) * plan->fields + field) * plan->small_field_bytes;
    return buffers + SMALL_BUFFERS * plan->fields * plan->small_field_bytes +
           (buffer * plan->fields + field) * plan->field_bytes;
}

void execution_locate(const struct execution *execution, int buffer, void *arrays[])
{
    for (int i = 0; i < execution->field_count; i++)
        arrays[i] = execution_array(execution, buffer, execution->first_field + i);
}

static void locate_targets(const struct execution *execution, const struct step *exchange, void *arrays[])
{
    execution_locate(execution, exchange->to, arrays);
    for (int i = 0; i < execution->field_count; i++)
        arrays[i] = arrays[i] ? (char *)arrays[i] + exchange->to_offset : NULL;
}

/** The address by which peers reach a place in a buffer. */
static pgas_address address_in_buffers(const struct execution *execution, const void *place)
{
    const struct pgas_block *own = execution->plan->buffers;

    return (own ? own->address : execution->workspace_address) +
           ((uintptr_t)place - (uintptr_t)(own ? own->memory : execution->workspace));
}

/** The most fields that the current step can have. */
static int fields_of_step(const struct execution *execution)
{
    return execution->step->fields ? execution->step->fields : execution->plan->fields;
}

/** Makes so many fields from the @p first the current ones, as far as the call and the step have them. */
static void select_fields(struct execution *execution, int first, int count)
{
    execution->first_field = first;
    execution->field_count =
        (int)max64(0, min64(count, min64(execution->fields, fields_of_step(execution)) - first));
}

/** After an error the remaining steps run with no fields, which tells the peers. */
static void record_error(struct execution *execution, penna_status status)
{
    pgas_error_keep(&execution->error, status);
    if (status != PENNA_OK)
        execution->fields = execution->field_count = 0;
}

static void run_local(struct execution *execution, const struct step *step)
{
    execution->peer_outputs = (struct peer_outputs){0};
    if (execution->field_count > 0)
        record_error(execution, step->kind->run(step, execution));
}

/** Runs a fused step from within its exchange. */
static penna_status produce(struct producer *producer, struct peer_outputs outputs)
{
    struct execution *execution = (struct execution *)producer;

    execution->peer_outputs = outputs;
    return execution->step->kind->run(execution->step, execution);
}

/** No rank of an identity has a peer, so the ranks need not be left with as many fields. */
static void drop_fields_in_place(struct call *call)
{
    int kept = 0;

    for (int field = 0; field < call->fields; field++) {
        call->in[kept] = call->in[field];
        call->out[kept] = call->out[field];
        call->targets[kept] = call->targets[field];
        kept += call->in[field] != call->out[field];
    }
    call->fields = kept;
    call->in_place = false;
    call->is_empty = kept == 0;
}

/** Sets the arguments of an exchange of the current fields. */
static void fill_call(const struct execution *execution, const struct step *step, struct call *call)
{
    const penna_plan *plan = execution->plan;
    const struct buffer *messages = &plan->object.context->workspaces.buffers[message_kind_of(plan->backend)];
    char *workspace = execution->workspace;

    call->fields = execution->field_count;
    call->in_place = step->job->exchange.in_place && execution->variant & CALL_IN_PLACE;
    call->is_empty = false;
    call->work = execution->work;
    call->kernel = execution->work ? execution->arguments->kernel : NULL;
    call->peer_accessible =
        (step->to != BUFFER_OUT || execution->peer_accessible) && !exchange_narrows(&step->job->exchange);
    call->staging = workspace ? workspace + plan->own_bytes : NULL;
    call->staging_address = execution->workspace_address + (uint64_t)plan->own_bytes;
    call->messages = plan->borrowed_message_bytes > 0 && workspace
                         ? workspace + plan->workspace_bytes - plan->borrowed_message_bytes
                         : messages->memory;
    call->messages_address = messages->block ? messages->block->address : 0;
    execution_locate(execution, step->from, call->in);
    locate_targets(execution, step, call->out);
    for (int i = 0; i < call->fields; i++)
        call->targets[i] = is_in_output(plan, step->to)
                               ? execution->targets[execution->first_field + i] + (uint64_t)step->to_offset
                               : address_in_buffers(execution, call->out[i]);
    if (plan->is_identity && call->fields > 0)
        drop_fields_in_place(call);
}

/** Waits for the job's last call: a refused start, or a started call whose plan has been found busy. */
static void retire_last_call(penna_plan *plan, struct job *job)
{
    queue_wait(&plan->object.context->queue, job);
    if (plan->in_flight == job)
        pgas_error_keep(&plan->outcome, pgas_error_take(&job->error));
    /* On a GPU, the refused call that follows leaves a mark that keeps the last step from running. */
    if (plan->in_flight == job && plan->started && plan->started->last && job->prepared.call_failed)
        pgas_error_keep(&plan->outcome, PGAS_FAIL(PENNA_BUSY, "the plan was called again before its finish"));
    job->error.status = PENNA_OK;
}

/** Keeps a call, since the step before its exchange runs when the queue gets to that, on the context's
 * stream, and the step after it at the finish. */
static struct execution *keep_call(const struct execution *execution, const struct step *last)
{
    struct started_call *kept = execution->plan->started;

    *kept = (struct started_call){.execution = *execution, .arguments = *execution->arguments, .last = last};
    for (int field = 0; field < execution->fields; field++)
        kept->arrays[field] = execution_array(execution, BUFFER_OUT, field);
    kept->arguments.out = kept->arrays;
    kept->arguments.stream = execution->plan->object.context->platform.team.device.stream;
    kept->execution.arguments = &kept->arguments;
    return &kept->execution;
}

static void start_steps(struct execution *execution, const struct step_list *list)
{
    penna_plan *plan = execution->plan;
    const struct step *exchange = list->steps->job ? list->steps : list->steps + 1;
    const struct step *last = &list->steps[list->count - 1];
    struct job *job = exchange->job;
    struct producer *first = NULL;

    execution->step = list->steps;
    execution->producer.takes_handshake = false;
    select_fields(execution, 0, execution->fields);
    retire_last_call(plan, job);
    fill_call(execution, exchange, &job->call);
    if (execution->fields > 0 && plan->started)
        first = &keep_call(execution, last == exchange ? NULL : last)->producer;
    job->call.producer = list->steps->join == STEP_FUSED ? first : NULL;
    job->packer = exchange > list->steps && list->steps->join != STEP_FUSED ? first : NULL;
    /* Nobody will finish a refusal, so it stays on the caller's stream, which it does not hold up. */
    plan->in_flight = execution->fields > 0 ? job : plan->in_flight;
    queue_push(&plan->object.context->queue, job, execution->arguments->stream, execution->fields > 0);
    plan->route = job->call.route;
}

/** Runs an exchange, and the step before it if that is joined to it. One that takes a field at a time has a
 * call for each that the plan has room for. So ranks that pass different numbers of fields stay in step, and
 * those that pass more are told. */
static void run_exchange(struct execution *execution, const struct step *step, enum step_join join)
{
    penna_plan *plan = execution->plan;
    struct job *job = step->job;
    struct queue *queue = &plan->object.context->queue;
    void *stream = execution->arguments->stream;
    bool overlapped = false;

    retire_last_call(plan, job);
    execution->producer.takes_handshake = execution->step->takes_handshake;
    for (int first = 0; first < fields_of_step(execution); first += job->exchange.fields) {
        if (join == STEP_PIPELINED) {
            select_fields(execution, first, 1);
            run_local(execution, execution->step);
        }
        queue_wait(queue, job);
        record_error(execution, pgas_error_take(&job->error));
        select_fields(execution, first, job->exchange.fields);
        fill_call(execution, step, &job->call);
        job->call.producer = join == STEP_FUSED ? &execution->producer : NULL;
        queue_push(queue, job, stream, join == STEP_PIPELINED && job->call.fields > 0);
        overlapped |= job->call.overlaps;
    }
    queue_wait(queue, job);
    record_error(execution, pgas_error_take(&job->error));
    if (overlapped)
        record_error(execution, queue->platform->team.space->wait_event(stream, job->ended));
    plan->route = (int)max64(plan->route, job->call.route);
}

/** The host has no thread to advance the chunks that are under way, so it does that between slices of the
 * rows. */
static void run_rows(struct execution *execution, const struct step *step, struct rows rows)
{
    enum { HOST_SLICES = 8 }; /* of a part */
    struct queue *queue = &execution->plan->object.context->queue;
    struct pgas_team *team = &queue->platform->team;
    const int slices = team->space->asynchronous ? 1 : HOST_SLICES;

    execution->step = step;
    for (int slice = rows.first * slices; slice < rows.end * slices; slice++) {
        execution->rows = (struct rows){rows.axis, slice, slice + 1, rows.parts * slices};
        run_local(execution, step);
        if (team->network.ops && !team->space->asynchronous)
            pgas_network_poll(&team->network);
        queue_advance(queue);
    }
    execution->rows = all_rows;
}

/** Runs an exchange in chunks, and the steps @p before and @p after it, unless those are NULL. */
static void run_chunks(struct execution *execution, const struct step *before, const struct step *step,
                       const struct step *after)
{
    penna_plan *plan = execution->plan;
    struct queue *queue = &plan->object.context->queue;
    void *stream = execution->arguments->stream;

    for (int i = 0; i < CHUNKS; i++) {
        struct job *chunk = &step->job->chunks[i];

        if (before && i < ROW_PARTS)
            run_rows(execution, before, chunk_rows(step->job, i, 0));
        fill_call(execution, step, &chunk->call);
        queue_push(queue, chunk, stream, chunk->call.fields > 0 && (before || after));
    }
    for (int i = 0; i < CHUNKS; i++) {
        struct job *chunk = &step->job->chunks[i];

        queue_wait(queue, chunk);
        record_error(execution, pgas_error_take(&chunk->error));
        if (chunk->call.overlaps)
            record_error(execution, queue->platform->team.space->wait_event(stream, chunk->ended));
        plan->route = (int)max64(plan->route, chunk->call.route);
        if (after && i >= ROW_PARTS - 1)
            run_rows(execution, after, chunk_rows(step->job, i, 1));
    }
}

static void observe(struct execution *execution, const struct step *step, bool after)
{
    struct observer *observer = execution->arguments->observer;
    void *arrays[PENNA_MAX_FIELDS];

    select_fields(execution, 0, execution->fields);
    if (after)
        locate_targets(execution, step, arrays);
    else
        execution_locate(execution, step->from, arrays);
    if (execution->fields > 0)
        record_error(execution, observer->observe(observer, &step->job->exchange, after,
                                                  execution->field_count, arrays));
}

static void run_dry(struct execution *execution, const struct step *step)
{
    observe(execution, step, false);
    if (step->job->is_chunked)
        run_chunks(execution, NULL, step, NULL);
    else
        run_exchange(execution, step, STEP_ALONE);
    observe(execution, step, true);
}

/** Runs a step, and those that are joined to it. Returns how many that is. */
static int run_step(struct execution *execution, const struct step *step)
{
    execution->step = step;
    select_fields(execution, 0, execution->fields);
    if (execution->arguments->observer) {
        if (step->job)
            run_dry(execution, step);
        return 1;
    }

    const struct step *exchange = !step->job && step->join == STEP_CHUNKED ? step + 1 : step;
    if (exchange->job && exchange->job->is_chunked) {
        const bool has_after = exchange->join == STEP_CHUNKED;

        run_chunks(execution, exchange == step ? NULL : step, exchange, has_after ? exchange + 1 : NULL);
        return (int)(exchange - step) + 1 + has_after;
    }
    if (step->job)
        run_exchange(execution, step, STEP_ALONE);
    else if (step->join != STEP_ALONE && step[1].job)
        run_exchange(execution, step + 1, step->join);
    else
        run_local(execution, step);
    return step->join == STEP_ALONE ? 1 : 2;
}

static bool overlaps_exchanges(const penna_plan *plan)
{
    for (int i = 0; i < plan->job_count; i++)
        if (plan->jobs[i]->is_chunked || plan->jobs[i]->exchange.fields < plan->fields)
            return true;
    return false;
}

/* An exchange takes its own place in the context's order. Local steps share the workspace too, and so need
 * one. */
static void run_steps(struct execution *execution, const struct step_list *list)
{
    penna_plan *plan = execution->plan;
    struct queue *queue = &plan->object.context->queue;
    const bool is_one_exchange = list->count == 1 && list->steps->job;

    plan->route = PENNA_ROUTE_DIRECT;
    if (!is_one_exchange && (execution->arguments->observer || !list->steps->job)) {
        queue_drain(queue);
        record_error(execution, queue_enter(queue, execution->arguments->stream));
        queue->is_held = plan->backend->only_enqueues && !overlaps_exchanges(plan);
    }
    for (int i = 0; i < list->count;)
        i += run_step(execution, &list->steps[i]);
    queue->is_held = false;
    if (!is_one_exchange)
        record_error(execution, queue_leave(queue, execution->arguments->stream));
}

/** A kernel that cannot make the exchange itself follows it. */
static void launch_after(struct execution *execution, const struct job *job)
{
    const struct arguments *arguments = execution->arguments;
    penna_kernel_launch launch =
        solver_kernel_grid(job->exchange.platform, arguments->kernel, 0, arguments->stream);

    launch.failed = job->prepared.call_failed;
    record_error(execution, solver_kernel_launch(arguments->kernel, &launch));
    /* So that no later call changes that word while the kernel reads it. */
    record_error(execution, queue_leave(&execution->plan->object.context->queue, arguments->stream));
}

/** Runs the list as one kernel, if the plan's kind and its exchange can. */
static void run_call(struct execution *execution, const struct step_list *list)
{
    penna_plan *plan = execution->plan;
    const struct arguments *arguments = execution->arguments;

    if (!plan->kind->describe_work || arguments->direction != FORWARD || arguments->observer ||
        execution->fields == 0) {
        run_steps(execution, list);
        return;
    }

    const struct step *exchange = list->steps->job ? list->steps : list->steps + 1;
    const struct job *job = exchange->job;
    struct kernel_work work = {0};

    if (job->prepared.takes_kernel_work && plan->kind->describe_work(execution, list, &work) &&
        (!arguments->kernel || solver_kernel_can_exchange(job->exchange.platform, arguments->kernel))) {
        execution->work = &work;
        plan->route = PENNA_ROUTE_DIRECT;
        run_step(execution, exchange);
        execution->work = NULL;
        return;
    }
    run_steps(execution, list);
    if (arguments->kernel && execution->fields > 0)
        launch_after(execution, job);
}

penna_status plan_execute(penna_plan *plan, const struct plan_kind *kind, struct arguments arguments)
{
    struct execution execution;

    if (!plan)
        return require(plan, "plan");
    execution.producer.produce = produce;
    execution.plan = plan;
    execution.rows = all_rows;
    execution.work = NULL;
    execution.arguments = &arguments;
    const penna_status status = execution_validate(&execution, kind);
    if (status != PENNA_OK)
        return context_end_call(plan->object.context, NULL, status);

    struct record *record = plan->binding.trial ? NULL : plan->record;
    if (record) {
        record->fields += execution.fields;
        stopwatch_start(&record->calls, arguments.stream);
    }
    (arguments.starts ? start_steps : run_call)(
        &execution, &plan->lists[arguments.direction][execution.variant & plan->variants]);
    if (record) {
        stopwatch_stop(&record->calls, arguments.stream);
        record->backend = plan->backend->name;
        record->route = plan->route;
    }
    return context_end_call(plan->object.context, &execution.refusal, pgas_error_take(&execution.error));
}

penna_status plan_accumulate(penna_plan *plan, const struct plan_kind *kind, struct arguments arguments)
{
    enum pgas_number number = PGAS_DOUBLE;
    const char *obstacle = NULL; /* all ranks meet it, so none need be told */

    if (plan && plan->kind == kind && numbers_in(plan->type, &number) == 0)
        obstacle = "the plan's type is PENNA_BYTES(n), which has no arithmetic";
    else if (plan && plan->kind == kind && plan->lists[BACKWARD]->count == 0 && plan->backend)
        obstacle = "the plan has walls";
    else if (plan && plan->kind == kind && arguments.starts && !plan->started)
        obstacle = "the plan was made without accumulates";
    if (obstacle)
        return context_end_call(plan->object.context, NULL,
                                PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%s: %s", arguments.call, obstacle));
    arguments.direction = BACKWARD;
    arguments.alignment = pgas_number_bytes(number);
    return plan_execute(plan, kind, arguments);
}

penna_status plan_launch(penna_plan *plan, const struct plan_kind *kind, struct arguments arguments,
                         const penna_kernel *kernel)
{
    struct pgas_error error = {0};
    penna_kernel known;

    pgas_error_keep(&error, kernel ? OPTIONS_READ(penna_kernel, kernel, &known) : require(kernel, "kernel"));
    if (plan && error.status == PENNA_OK)
        pgas_error_keep(&error, solver_kernel_check(&plan->object.context->platform, &known));
    arguments.kernel = &known;
    arguments.unreadable = error.status != PENNA_OK ? &error : NULL;
    return plan_execute(plan, kind, arguments);
}

void plan_reduce_over_ranks(penna_plan *plan, double *values, int64_t count, int op, void *stream,
                            struct pgas_error *error)
{
    penna_context *context = plan->object.context;
    const bool has_failed = error->status != PENNA_OK;
    const penna_status refused = context->refused.status;

    if (count == 0)
        return;
    pgas_error_keep(error,
                    penna_allreduce(context, has_failed ? NULL : values, count, PENNA_F64, op, stream));
    if (has_failed)
        context->refused.status = refused;
}

penna_status plan_allow_start(penna_plan *plan)
{
    plan->started = pgas_calloc(1, sizeof *plan->started);
    return plan->started ? PENNA_OK : PENNA_NO_MEMORY;
}

static penna_status run_last_step(struct started_call *started, void *stream)
{
    struct execution *execution = &started->execution;
    struct queue *queue = &execution->plan->object.context->queue;

    started->arguments.stream = stream;
    execution->step = started->last;
    record_error(execution, queue_enter_finish(queue, stream));
    run_local(execution, started->last);
    record_error(execution, queue_leave_finish(queue, stream));
    return pgas_error_take(&execution->error);
}

penna_status plan_finish(penna_plan *plan, const struct plan_kind *kind, void *stream)
{
    penna_status status = plan_check_kind(plan, kind);

    if (status == PENNA_OK)
        status = pgas_check_mpi();
    if (status == PENNA_OK && !plan->in_flight)
        status = PGAS_FAIL(PENNA_INVALID_ARGUMENT, "the plan has not been started");
    if (status != PENNA_OK)
        return plan ? context_end_call(plan->object.context, NULL, status) : status;

    penna_context *context = plan->object.context;
    const struct pgas_team *team = &context->platform.team;
    struct job *job = plan->in_flight;

    team->space->activate(&team->device);
    if (plan->record)
        stopwatch_start(&plan->record->finishes, stream);
    plan->in_flight = NULL;
    queue_wait(&context->queue, job);
    plan->route = job->call.route;
    pgas_error_keep(&plan->outcome, pgas_error_take(&job->error));
    pgas_error_keep(&plan->outcome, team->space->wait_event(stream, job->ended));
    if (plan->outcome.status == PENNA_OK && plan->started && plan->started->last)
        pgas_error_keep(&plan->outcome, run_last_step(plan->started, stream));
    if (plan->record) {
        stopwatch_stop(&plan->record->finishes, stream);
        plan->record->route = plan->route;
    }
    return context_end_call(context, NULL, pgas_error_take(&plan->outcome));
}
