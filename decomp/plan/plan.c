#include "decomp/plan/plan.h"

#include "decomp/plan/binding.h"

#include <stdlib.h>
#include <string.h>

const char plan_unbound[] = "auto";

static void close_job(struct job *job, const struct pgas_space *space)
{
    traffic_release(&job->exchange.traffic);
    space->destroy_event(job->started);
    space->destroy_event(job->ended);
}

static void release_job(struct job *job, const struct pgas_space *space)
{
    for (int i = 0; i < CHUNKS && job->chunks; i++)
        close_job(&job->chunks[i], space);
    close_job(job, space);
    free(job->chunks);
    free(job);
}

static void release_plan(struct object *object)
{
    penna_plan *plan = (penna_plan *)object;

    plan_unbind(plan);
    profile_retire(plan->record);
    if (plan->kind->release)
        plan->kind->release(plan);
    for (int i = 0; i < plan->job_count; i++)
        release_job(plan->jobs[i], object->context->platform.team.space);
    free(plan->started);
    free(plan->explanation);
    free(plan);
}

static penna_status check_request(const struct platform *platform, struct plan_request *request,
                                  penna_status status)
{
    if (!request->backend || !*request->backend)
        request->backend = platform->settings.backend;
    status = require_range(status, "fields", request->fields, 0, PENNA_MAX_FIELDS);
    request->fields = request->fields ? request->fields : 1;
    status = require_type(status, request->type);
    status = require_wire(status, request->type, request->wire);
    return status == PENNA_OK ? backend_check_name(platform, request->backend) : status;
}

penna_status plan_begin(penna_context *context, const struct plan_kind *kind, struct plan_request *request,
                        penna_status status, struct pgas_signature *signature, penna_plan **plan)
{
    *plan = NULL;
    context->platform.team.space->activate(&context->platform.team.device);
    status = check_request(&context->platform, request, status);
    if (status != PENNA_OK)
        return status;

    const bool narrow_wire = wire_is_narrow(request->type, request->wire);
    pgas_signature_add(signature, "type", "%d", request->type);
    pgas_signature_add(signature, "wire", "%s", narrow_wire ? "PENNA_F32" : "the type's own");
    pgas_signature_add(signature, "backend", "%s", request->backend);
    pgas_signature_add(signature, "fields", "%d", request->fields);
    pgas_signature_add(signature, "borrow_workspace", "%d", request->borrow_workspace);

    *plan = pgas_calloc(1, kind->size);
    if (!*plan)
        return PENNA_NO_MEMORY;
    **plan = (penna_plan){
        .object = {.context = context, .release = release_plan},
        .kind = kind,
        .type = request->type,
        .narrow_wire = narrow_wire,
        .has_inverse = kind->has_inverse,
        .fields = request->fields,
        .borrows_workspace = request->borrow_workspace,
        .binding.recipe = request->recipe,
    };
    if (request->input)
        memcpy((*plan)->dims, request->input->layout.tiling.dims, sizeof(*plan)->dims);
    return PENNA_OK;
}

static penna_status open_job(const penna_plan *plan, size_t element, struct job *job)
{
    struct platform *platform = &plan->object.context->platform;

    job->exchange = (struct exchange){
        .platform = platform, .element = element, .fields = plan->fields, .narrow_wire = plan->narrow_wire};
    job->call.exchange = &job->exchange;

    const penna_status status = platform->team.space->create_event(&job->started);
    return status == PENNA_OK ? platform->team.space->create_event(&job->ended) : status;
}

penna_status plan_add_exchange(penna_plan *plan, size_t element, struct job **job)
{
    *job = pgas_calloc(1, sizeof **job);
    if (!*job)
        return PENNA_NO_MEMORY;
    plan->jobs[plan->job_count++] = *job;
    return open_job(plan, element, *job);
}

penna_status plan_cell_bytes(penna_type type, int components, struct pgas_signature *signature, size_t *bytes)
{
    const int64_t number = (int64_t)penna_type_size(type);

    *bytes = (size_t)(number * max64(1, components));
    pgas_signature_add(signature, "components", "%d", components ? components : 1);
    return require_range(PENNA_OK, "components", components, 0, MOST_CELL_BYTES / number);
}

penna_status plan_add_chunks(penna_plan *plan, struct job *job, const struct layout *from,
                             const struct layout *to)
{
    job->chunks = pgas_calloc(CHUNKS, sizeof *job->chunks);

    penna_status status = job->chunks ? PENNA_OK : PENNA_NO_MEMORY;
    for (int i = 0; i < CHUNKS && status == PENNA_OK; i++) {
        const struct rows rows[] = {chunk_rows(job, i, 0), chunk_rows(job, i, 1)};
        struct exchange *exchange = &job->chunks[i].exchange;

        status = open_job(plan, job->exchange.element, &job->chunks[i]);
        exchange->always_peer_accessible = job->exchange.always_peer_accessible;
        if (status == PENNA_OK)
            status = traffic_of_rows(from, to, rows, exchange->platform->group.rank, &exchange->traffic);
    }
    return status;
}

static bool stays_on_island(struct job *job)
{
    const struct traffic *traffic = &job->exchange.traffic;
    const struct pgas_node *node = &job->exchange.platform->team.node;

    for (int i = 0; i < traffic->count; i++) {
        const int peer = pgas_local_rank(node, traffic->links[i].rank);

        if (peer >= 0 && !pgas_shares_island(node, peer))
            return false;
    }
    for (const struct job *part = job_first(job); part < job_end(job); part++)
        if (part->prepared.aggregated_ranks > 0)
            return false;
    return true;
}

penna_status plan_locate(const penna_plan *plan, const void *array, size_t bytes, pgas_address *address)
{
    const struct pgas_team *team = &plan->object.context->platform.team;
    const penna_status status = pgas_team_locate(team, array, bytes, address);

    if (team->node.by_fabric && pgas_window_at(&team->windows, *address)->exports)
        for (int i = 0; i < plan->job_count && *address; i++)
            *address = stays_on_island(plan->jobs[i]) ? *address : 0;
    return status;
}

int64_t plan_buffer_bytes(const penna_plan *plan)
{
    int64_t buffers = 0;

    for (int direction = FORWARD; direction < DIRECTIONS; direction++)
        for (const struct step_list *list = plan->lists[direction];
             list <= &plan->lists[direction][plan->variants]; list++)
            buffers = max64(buffers, steps_total(list->steps, list->count).buffers);
    buffers = plan->works_in_output ? min64(buffers, 1) : buffers;
    return plan->fields * (SMALL_BUFFERS * plan->small_field_bytes + buffers * plan->field_bytes);
}

static penna_status add_to_profile(penna_plan *plan)
{
    penna_context *context = plan->object.context;
    char type[TYPE_NAME_BYTES];
    const penna_status status = profile_add(&context->profile, &plan->record);

    if (plan->record) {
        profile_name(plan->record, plan->kind->label, type_name(plan->type, type), plan->dims);
        plan->record->sent_bytes = plan_totals(plan, FORWARD).sent_bytes;
    }
    return status;
}

penna_status plan_end(penna_plan *plan, const struct plan_request *request, penna_status status,
                      penna_plan **result)
{
    if (status == PENNA_OK)
        status = context_quiesce(plan->object.context);
    if (status == PENNA_OK && request->backend != plan_unbound) {
        status = add_to_profile(plan);
        if (status == PENNA_OK)
            status =
                plan_bind(plan, (struct binding){.backend = request->backend, .recipe = request->recipe});
    }
    if (status == PENNA_OK) {
        workspaces_warn_of_host_memory(&plan->object.context->workspaces, &plan->claim);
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
                              struct pgas_signature *signature)
{
    if (!layout)
        return require(layout, name);
    pgas_signature_add(signature, name, "layout number %lld", (long long)layout->object.serial);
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

penna_status plan_begin_change(const penna_plan *plan, const char *call, penna_status status,
                               const char *setting)
{
    struct pgas_signature signature;

    pgas_signature_begin(&signature, call);
    pgas_signature_add(&signature, "plan", "number %lld", (long long)plan->object.serial);
    if (setting)
        pgas_signature_add(&signature, NULL, "%s", setting);
    status = context_agree(plan->object.context, status, &signature);
    return status == PENNA_OK ? context_quiesce(plan->object.context) : status;
}

penna_status plan_check_bound(const penna_plan *plan)
{
    const penna_status status =
        plan->backend ? PENNA_OK : pgas_group_health(&plan->object.context->platform.group);

    if (plan->backend || status != PENNA_OK)
        return status;
    return PGAS_FAIL(PENNA_NO_MEMORY,
                     "memory ran out while the plan was tuned: tune it again, or destroy it");
}

penna_status penna_plan_destroy(penna_plan *plan)
{
    return object_destroy((struct object *)plan, __func__);
}

penna_status penna_plan_query(const penna_plan *plan, penna_plan_info *info)
{
    if (!plan || !plan->backend)
        return plan ? plan_check_bound(plan) : require(plan, "plan");

    const struct step_totals totals = plan_totals(plan, FORWARD);
    const penna_plan_info known = {
        .backend = plan->backend->name,
        .fields = plan->fields,
        .route = plan->route,
        .exchanges = totals.exchanges,
        .peers = totals.peers,
        .sent_bytes = totals.sent_bytes,
        .workspace_bytes = plan->workspace_bytes,
        .message_bytes = plan->claim.needs.bytes[message_kind_of(plan->backend)],
    };
    return INFO_WRITE(penna_plan_info, info, &known);
}

static penna_status check_workspace(const penna_plan *plan, void *workspace, size_t bytes)
{
    const struct pgas_team *team = &plan->object.context->platform.team;
    pgas_address address = 0;

    if (!plan->backend)
        return plan_check_bound(plan);
    if (!plan->borrows_workspace)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "the plan was made without borrow_workspace");
    if (plan->workspace_bytes == 0)
        return PENNA_OK;
    if (bytes < (size_t)plan->workspace_bytes)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "bytes is %zu, and the plan's workspace needs %lld", bytes,
                         (long long)plan->workspace_bytes);
    if (plan_locate(plan, workspace, bytes, &address) != PENNA_OK)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "workspace %s", pgas_message());
    if ((uintptr_t)workspace % PGAS_ALIGNMENT != 0)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "workspace is %p, which is not aligned to %d bytes",
                         workspace, PGAS_ALIGNMENT);
    if (plan->backend->stores_directly && address == 0)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "the backend %s needs a workspace from penna_alloc()",
                         plan->backend->name);
    if (plan->borrowed_message_bytes > 0 && plan->backend->buffers == BUFFERS_FOR_MPI &&
        team->space->asynchronous && pgas_heap_find(&team->heap, workspace))
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "workspace is from penna_alloc(), which MPI may crash on");
    return PENNA_OK;
}

penna_status penna_plan_set_workspace(penna_plan *plan, void *workspace, size_t bytes)
{
    struct pgas_signature signature;

    if (!plan)
        return require(plan, "plan");
    pgas_signature_begin(&signature, __func__);
    pgas_signature_add(&signature, "plan", "number %lld", (long long)plan->object.serial);

    const penna_status status =
        context_agree(plan->object.context, check_workspace(plan, workspace, bytes), &signature);
    if (status == PENNA_OK && plan->workspace_bytes > 0)
        plan->binding.workspace = workspace;
    return status;
}
