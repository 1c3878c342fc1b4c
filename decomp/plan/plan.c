#include "decomp/plan/plan.h"

#include <stdlib.h>

enum { LARGEST_ELEMENT = 1 << 24 };

static void release_job(struct job *job, const struct pgas_space *space)
{
    if (job->exchange.backend)
        job->exchange.backend->release(&job->exchange);
    traffic_release(&job->exchange.traffic);
    space->destroy_event(job->started);
    space->destroy_event(job->ended);
    free(job);
}

static void release_plan(struct object *object)
{
    penna_plan *plan = (penna_plan *)object;

    if (plan->kind->release)
        plan->kind->release(plan);
    for (int i = 0; i < plan->job_count; i++)
        release_job(plan->jobs[i], object->context->platform.team.space);
    workspaces_drop(&object->context->workspaces, &plan->claim);
    free(plan);
}

static penna_status check_request(const struct platform *platform, struct plan_request *request,
                                  penna_status status)
{
    const size_t element = penna_type_size(request->type);

    if (!request->backend || !*request->backend)
        request->backend = platform->settings.backend;
    status = require_range(status, "fields", request->fields, 0, PENNA_MAX_FIELDS);
    request->fields = request->fields ? request->fields : 1;
    if (status == PENNA_OK && (element == 0 || element > LARGEST_ELEMENT))
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                         "type is %d, and must be a PENNA_ type, or PENNA_BYTES(n) for n from 1 to %d",
                         request->type, LARGEST_ELEMENT);
    return status == PENNA_OK ? backend_check_name(platform, request->backend) : status;
}

penna_status plan_begin(penna_context *context, const struct plan_kind *kind, struct plan_request *request,
                        penna_status status, struct pgas_facts *facts, penna_plan **plan)
{
    *plan = NULL;
    context->platform.team.space->activate(&context->platform.team.device);
    status = check_request(&context->platform, request, status);
    if (status != PENNA_OK)
        return status;
    pgas_facts_add(facts, "type", "%d", request->type);
    pgas_facts_add(facts, "backend", "%s", request->backend);
    pgas_facts_add(facts, "fields", "%d", request->fields);
    pgas_facts_add(facts, "borrow_workspace", "%d", request->borrow_workspace);

    *plan = pgas_calloc(1, kind->size);
    if (!*plan)
        return PENNA_NO_MEMORY;
    **plan = (penna_plan){
        .object = {.context = context, .release = release_plan},
        .kind = kind,
        .fields = request->fields,
        .exchanges_per_call = 1,
        .borrows = request->borrow_workspace,
    };
    return PENNA_OK;
}

penna_status plan_add_exchange(penna_plan *plan, size_t element, struct exchange **exchange)
{
    struct platform *platform = &plan->object.context->platform;
    struct job *job = pgas_calloc(1, sizeof *job);

    if (!job)
        return PENNA_NO_MEMORY;
    plan->jobs[plan->job_count++] = job;
    *exchange = &job->exchange;
    job->exchange.platform = platform;
    job->exchange.element = element;
    job->exchange.fields = plan->fields;

    const penna_status status = platform->team.space->create_event(&job->started);
    return status == PENNA_OK ? platform->team.space->create_event(&job->ended) : status;
}

static penna_status prepare_exchanges(penna_plan *plan, const char *backend)
{
    struct exchange *exchanges[MOST_EXCHANGES];

    for (int i = 0; i < plan->job_count; i++)
        exchanges[i] = &plan->jobs[i]->exchange;
    penna_status status =
        backend_choose(&plan->object.context->platform, backend, exchanges, plan->job_count, &plan->backend);
    for (int i = 0; i < plan->job_count && status == PENNA_OK; i++) {
        exchanges[i]->backend = plan->backend;
        status = plan->backend->prepare(exchanges[i]);
    }
    return status;
}

static penna_status take_workspace(penna_plan *plan)
{
    penna_context *context = plan->object.context;
    enum { OWN, STAGING, MESSAGES };
    int64_t bytes[] = {[OWN] = round_up(plan->own_bytes, PGAS_ALIGNMENT), [STAGING] = 0, [MESSAGES] = 0};

    for (int i = 0; i < plan->job_count; i++) {
        bytes[STAGING] = max64(bytes[STAGING], plan->jobs[i]->exchange.staging_bytes);
        bytes[MESSAGES] = max64(bytes[MESSAGES], plan->jobs[i]->exchange.message_bytes);
    }
    const penna_status status =
        pgas_agree_on_largest(&context->platform.group, PENNA_OK, bytes, PGAS_COUNT(bytes));
    if (status != PENNA_OK)
        return status;
    plan->own_bytes = bytes[OWN];
    plan->workspace_bytes = bytes[OWN] + bytes[STAGING];
    plan->claim.bytes[message_kind_of(plan->backend)] = bytes[MESSAGES];
    if (!plan->borrows)
        plan->claim.bytes[workspace_kind_of(plan->backend)] = plan->workspace_bytes;
    return workspaces_claim(&context->workspaces, &plan->claim);
}

penna_status plan_end(penna_plan *plan, const struct plan_request *request, penna_status status,
                      penna_plan **result)
{
    if (status == PENNA_OK)
        status = context_quiesce(plan->object.context);
    if (status == PENNA_OK)
        status = prepare_exchanges(plan, request->backend);
    if (status == PENNA_OK)
        status = take_workspace(plan);
    if (status == PENNA_OK) {
        object_adopt(&plan->object);
        *result = plan;
    } else if (plan) {
        release_plan(&plan->object);
    }
    return status;
}

penna_status plan_array_bytes(const struct layout *layout, int rank, size_t element, int64_t *bytes)
{
    const int64_t count = layout_array(layout, rank).count;

    if (count > MOST_LOCAL_BYTES / (int64_t)element)
        return PGAS_FAIL(PENNA_NO_MEMORY, "an array of %lld cells of %zu bytes is more than a rank can hold",
                         (long long)count, element);
    *bytes = count * (int64_t)element;
    return PENNA_OK;
}

penna_status plan_take_layout(const penna_layout *layout, const char *name, const penna_context *context,
                              struct pgas_facts *facts)
{
    if (!layout)
        return require(layout, name);
    pgas_facts_add(facts, name, "layout number %lld", (long long)layout->object.serial);
    if (layout->object.context != context)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%s is a layout of another context", name);
    return PENNA_OK;
}

penna_status plan_check_kind(const penna_plan *plan, const struct plan_kind *kind)
{
    if (!plan)
        return require(plan, "plan");
    if (plan->kind != kind)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "plan is for %s, not %s", plan->kind->name, kind->name);
    return PENNA_OK;
}

penna_status penna_plan_destroy(penna_plan *plan)
{
    return object_destroy((struct object *)plan, __func__);
}

penna_status penna_plan_query(const penna_plan *plan, penna_plan_info *info)
{
    if (!plan)
        return require(plan, "plan");

    penna_plan_info known = {
        .backend = plan->backend->name,
        .fields = plan->fields,
        .route = plan->route,
        .exchanges = plan->exchanges_per_call,
        .workspace_bytes = plan->workspace_bytes,
        .message_bytes = plan->claim.bytes[message_kind_of(plan->backend)],
    };
    for (int i = 0; i < plan->exchanges_per_call; i++) {
        const struct exchange *exchange = &plan->jobs[i]->exchange;

        known.peers += exchange->traffic.count - 1;
        for (int link = 0; link < exchange->traffic.count; link++)
            if (link != exchange->traffic.self)
                known.sent_bytes += exchange->traffic.links[link].sends.cells * (int64_t)exchange->element;
    }
    return INFO_WRITE(penna_plan_info, info, &known);
}

static penna_status check_workspace(const penna_plan *plan, void *workspace, size_t bytes)
{
    pgas_address address = 0;

    if (!plan->borrows)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "the plan was made without borrow_workspace");
    if (plan->workspace_bytes == 0)
        return PENNA_OK;
    if (bytes < (size_t)plan->workspace_bytes)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "bytes is %zu, and the plan's workspace needs %lld", bytes,
                         (long long)plan->workspace_bytes);
    if (pgas_team_locate(&plan->object.context->platform.team, workspace, bytes, &address) != PENNA_OK)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "workspace %s", pgas_message());
    if ((uintptr_t)workspace % PGAS_ALIGNMENT != 0)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "workspace is %p, which is not aligned to %d bytes",
                         workspace, PGAS_ALIGNMENT);
    if (plan->backend->stores_directly && address == 0)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "the backend %s needs a workspace from penna_alloc()",
                         plan->backend->name);
    return PENNA_OK;
}

penna_status penna_plan_set_workspace(penna_plan *plan, void *workspace, size_t bytes)
{
    struct pgas_facts facts;

    if (!plan)
        return require(plan, "plan");
    pgas_facts_begin(&facts, __func__);
    pgas_facts_add(&facts, "plan", "number %lld", (long long)plan->object.serial);

    const penna_status status =
        context_agree(plan->object.context, check_workspace(plan, workspace, bytes), &facts);
    if (status == PENNA_OK && plan->workspace_bytes > 0)
        plan->borrowed = workspace;
    return status;
}
