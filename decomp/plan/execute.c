#include "decomp/plan/execute.h"

static penna_status check_operand(const struct pgas_team *team, const struct operand *operand, int fields,
                                  pgas_address addresses[])
{
    for (int field = 0; field < fields; field++)
        addresses[field] = 0;
    if (!operand->name || operand->bytes == 0)
        return PENNA_OK;
    if (!operand->arrays)
        return require(operand->arrays, operand->name);
    for (int field = 0; field < fields; field++)
        if (pgas_team_locate(team, operand->arrays[field], (size_t)operand->bytes, &addresses[field]) !=
            PENNA_OK)
            return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%s[%d] %s", operand->name, field, pgas_message());
    return PENNA_OK;
}

static bool overlap(const void *a, int64_t a_bytes, const void *b, int64_t b_bytes)
{
    return (uintptr_t)a < (uintptr_t)b + (uint64_t)b_bytes && (uintptr_t)b < (uintptr_t)a + (uint64_t)a_bytes;
}

static penna_status check_overlaps(const struct arguments *arguments, struct ticket *ticket)
{
    const struct operand *in = &arguments->in;
    const struct operand *out = &arguments->out;

    for (int i = 0; i < arguments->fields && out->bytes > 0; i++) {
        for (int j = 0; j < i; j++)
            if (overlap(out->arrays[i], out->bytes, out->arrays[j], out->bytes))
                return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%s[%d] overlaps %s[%d]", out->name, i, out->name,
                                 j);
        for (int j = 0; j < arguments->fields && in->name && in->bytes > 0; j++) {
            const bool own = i == j && out->arrays[i] == in->arrays[j];

            if (own && arguments->may_alias)
                ticket->aliased = true;
            else if (overlap(out->arrays[i], out->bytes, in->arrays[j], in->bytes))
                return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%s[%d] %s %s[%d]%s", out->name, i,
                                 own ? "is" : "overlaps", in->name, j,
                                 own ? ", and the plan was made without in_place" : "");
        }
    }
    return PENNA_OK;
}

static penna_status check_clear_of_workspace(const penna_plan *plan, const struct operand *operand,
                                             int fields)
{
    for (int field = 0; field < fields && operand->bytes > 0 && plan->borrowed; field++)
        if (overlap(operand->arrays[field], operand->bytes, plan->borrowed, plan->workspace_bytes))
            return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%s[%d] overlaps the plan's workspace", operand->name,
                             field);
    return PENNA_OK;
}

static penna_status find_workspace(const penna_plan *plan, struct ticket *ticket)
{
    const penna_context *context = plan->object.context;
    const struct buffer *buffers = context->workspaces.buffers;
    const struct buffer *buffer = &buffers[workspace_kind_of(plan->backend)];

    for (int kind = 0; kind < WORKSPACE_KINDS; kind++)
        if (buffers[kind].bytes < plan->claim.needs.bytes[kind])
            return PGAS_FAIL(PENNA_NO_MEMORY,
                             "memory ran out while the workspace was resized: destroy any plan "
                             "or make one, and it is tried again");
    ticket->workspace = buffer->memory;
    ticket->workspace_address = buffer->block ? buffer->block->address : 0;
    if (!plan->borrows || plan->workspace_bytes == 0)
        return PENNA_OK;

    ticket->workspace = plan->borrowed;
    if (pgas_team_locate(&context->platform.team, plan->borrowed, (size_t)plan->workspace_bytes,
                         &ticket->workspace_address) != PENNA_OK ||
        (plan->backend->stores_directly && ticket->workspace_address == 0))
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                         "the plan has no workspace: call penna_plan_set_workspace()");
    return PENNA_OK;
}

static penna_status check_call(const penna_plan *plan, const struct arguments *arguments,
                               struct ticket *ticket)
{
    const struct pgas_team *team = &plan->object.context->platform.team;
    penna_status status = PENNA_OK;

    if (plan->in_flight)
        return PGAS_FAIL(PENNA_BUSY, "the plan has been started, and not finished");
    if (arguments->fields < 1 || arguments->fields > plan->fields)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "fields is %d, and the plan was made for 1 to %d",
                         arguments->fields, plan->fields);
    if (!plan->backend->only_enqueues && team->space->capture(arguments->stream))
        return PGAS_FAIL(PENNA_UNSUPPORTED, "the backend %s cannot be captured in a graph",
                         plan->backend->name);
    status = check_operand(team, &arguments->in, arguments->fields, ticket->targets);
    if (status == PENNA_OK)
        status = check_operand(team, &arguments->out, arguments->fields, ticket->targets);
    if (status == PENNA_OK)
        status = check_overlaps(arguments, ticket);
    if (status == PENNA_OK)
        status = check_clear_of_workspace(plan, &arguments->in, arguments->fields);
    if (status == PENNA_OK)
        status = check_clear_of_workspace(plan, &arguments->out, arguments->fields);
    for (int field = 0; field < arguments->fields && status == PENNA_OK && arguments->out.bytes > 0;
         field++) {
        if (arguments->alignment && (uintptr_t)arguments->out.arrays[field] % arguments->alignment != 0)
            status = PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%s[%d] is not aligned to %zu bytes",
                               arguments->out.name, field, arguments->alignment);
        else
            ticket->reachable &= ticket->targets[field] != 0;
    }
    return status == PENNA_OK ? find_workspace(plan, ticket) : status;
}

static penna_status agree_on_call(const penna_plan *plan, const struct arguments *arguments,
                                  penna_status status)
{
    struct pgas_facts facts;

    pgas_facts_begin(&facts, arguments->call);
    pgas_facts_add(&facts, "plan", "number %lld", (long long)plan->object.serial);
    pgas_facts_add(&facts, "fields", "%d", arguments->fields);
    return pgas_agree_on(&plan->object.context->platform.group, status, &facts);
}

penna_status execute_admit(penna_plan *plan, const struct plan_kind *kind, const struct arguments *arguments,
                           struct ticket *ticket)
{
    if (!plan)
        return require(plan, "plan");

    penna_context *context = plan->object.context;
    struct platform *platform = &context->platform;
    penna_status status = plan_check_kind(plan, kind);

    platform->team.space->activate(&platform->team.device);
    if (status == PENNA_OK)
        status = context_health(context);
    if (status == PENNA_OK)
        status = plan_check_bound(plan);

    ticket->refusal.status = PENNA_OK;
    ticket->aliased = false;
    ticket->reachable = true;
    ticket->workspace = NULL;
    ticket->workspace_address = 0;

    const penna_status verdict = status == PENNA_OK ? check_call(plan, arguments, ticket) : status;
    ticket->fields = verdict == PENNA_OK ? arguments->fields : 0;
    if (platform->settings.check_calls)
        status = agree_on_call(plan, arguments, verdict);
    else if (status == PENNA_OK && verdict != PENNA_OK)
        pgas_error_keep(&ticket->refusal, PGAS_FAIL(verdict, "%s: %s", arguments->call, pgas_message()));
    if (status == PENNA_OK && plan->record)
        stopwatch_start(&plan->record->calls, arguments->stream);
    return context_conclude(context, NULL, status);
}

penna_status execute_conclude(penna_plan *plan, const struct arguments *arguments, struct ticket *ticket,
                              penna_status status)
{
    if (plan->record) {
        stopwatch_stop(&plan->record->calls, arguments->stream);
        plan->record->fields += ticket->fields;
        plan->record->backend = plan->backend->name;
        plan->record->route = plan->route;
    }
    return context_conclude(plan->object.context, &ticket->refusal, status);
}

struct call *execute_prepare_call(penna_plan *plan, struct job *job, const struct ticket *ticket)
{
    penna_context *context = plan->object.context;
    const struct buffer *messages = &context->workspaces.buffers[message_kind_of(plan->backend)];
    struct call *call = &job->exchange.call;

    /* The job may still be queued: with a refused start, or with a started call whose plan is found busy. */
    queue_wait(&context->queue, job);
    if (plan->in_flight && plan->in_flight == job)
        pgas_error_keep(&plan->outcome, pgas_error_take(&job->error));
    call->fields = ticket->fields;
    call->in_place = false;
    call->is_empty = false;
    call->producer = NULL;
    call->reachable = ticket->reachable;
    call->staging = ticket->workspace ? ticket->workspace + plan->own_bytes : NULL;
    call->staging_address = ticket->workspace_address + (uint64_t)plan->own_bytes;
    call->messages = plan->borrowed_message_bytes > 0 && ticket->workspace
                         ? ticket->workspace + plan->workspace_bytes - plan->borrowed_message_bytes
                         : messages->memory;
    call->messages_address = messages->block ? messages->block->address : 0;
    for (int field = 0; field < ticket->fields; field++)
        call->targets[field] = ticket->targets[field];
    return call;
}

void execute_aim_at_workspace(struct call *call, const struct ticket *ticket)
{
    call->reachable = true;
    for (int field = 0; field < call->fields; field++)
        call->targets[field] =
            ticket->workspace_address + ((uintptr_t)call->out[field] - (uintptr_t)ticket->workspace);
}

penna_status execute_job(penna_plan *plan, struct job *job, void *stream)
{
    struct queue *queue = &plan->object.context->queue;

    queue_push(queue, job, stream, false);
    queue_wait(queue, job);
    return pgas_error_take(&job->error);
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

penna_status execute_exchange(penna_plan *plan, const struct plan_kind *kind,
                              const struct arguments *arguments, bool overlaps)
{
    struct ticket ticket;
    penna_status status = execute_admit(plan, kind, arguments, &ticket);

    if (status != PENNA_OK)
        return status;

    struct job *job = plan->jobs[0];
    struct call *call = execute_prepare_call(plan, job, &ticket);
    const struct operand *in = arguments->in.name ? &arguments->in : &arguments->out;
    call->in_place = ticket.aliased;
    for (int field = 0; field < ticket.fields; field++) {
        call->in[field] = operand_array(in, field);
        call->out[field] = operand_array(&arguments->out, field);
    }
    if (plan->is_identity && ticket.fields > 0)
        drop_fields_in_place(call);
    if (overlaps) {
        /* Nobody will finish a refusal, so it stays on the caller's stream, which it does not hold up. */
        plan->in_flight = ticket.fields > 0 ? job : plan->in_flight;
        queue_push(&plan->object.context->queue, job, arguments->stream, ticket.fields > 0);
    } else {
        status = execute_job(plan, job, arguments->stream);
    }
    plan->route = job->exchange.route;
    return execute_conclude(plan, arguments, &ticket, status);
}

penna_status execute_finish(penna_plan *plan, const struct plan_kind *kind, void *stream)
{
    penna_status status = plan_check_kind(plan, kind);

    if (status == PENNA_OK)
        status = pgas_check_mpi();
    if (status == PENNA_OK && !plan->in_flight)
        status = PGAS_FAIL(PENNA_INVALID_ARGUMENT, "the plan has not been started");
    if (status != PENNA_OK)
        return plan ? context_conclude(plan->object.context, NULL, status) : status;

    penna_context *context = plan->object.context;
    const struct pgas_team *team = &context->platform.team;
    struct job *job = plan->in_flight;

    team->space->activate(&team->device);
    if (plan->record)
        stopwatch_start(&plan->record->finishes, stream);
    plan->in_flight = NULL;
    queue_wait(&context->queue, job);
    plan->route = job->exchange.route;
    pgas_error_keep(&plan->outcome, pgas_error_take(&job->error));
    pgas_error_keep(&plan->outcome, team->space->follow(stream, job->ended));
    if (plan->record) {
        stopwatch_stop(&plan->record->finishes, stream);
        plan->record->route = plan->route;
    }
    return context_conclude(context, NULL, pgas_error_take(&plan->outcome));
}
