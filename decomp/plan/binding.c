#include "decomp/plan/binding.h"

#include "decomp/backends/pgas/two_levels.h"

/** Collective. */
static penna_status prepare_exchange(const penna_plan *plan, struct job *job, bool sizing)
{
    const struct backend *backend = plan->backend;
    const penna_status status = two_levels_choose(&job->exchange, &backend);

    return status == PENNA_OK ? backend_prepare(backend, &job->exchange, sizing, &job->prepared) : status;
}

static penna_status prepare_exchanges(penna_plan *plan, struct binding binding, bool sizing)
{
    struct exchange *exchanges[MOST_EXCHANGES];

    for (int i = 0; i < plan->job_count; i++)
        exchanges[i] = &plan->jobs[i]->exchange;
    plan->binding = binding;
    penna_status status = backend_choose(&plan->object.context->platform, binding.backend, exchanges,
                                         plan->job_count, &plan->backend);
    int64_t fields = plan->fields;
    if (status != PENNA_OK)
        return status;
    plan->binding.backend = plan->backend->name;
    if (plan->kind->fields_at_once) { /* by a setting, which ranks need not share */
        fields = plan->kind->fields_at_once(plan);
        status = pgas_agree_on_largest(&plan->object.context->platform.group, PENNA_OK, &fields, 1);
    }
    for (int i = 0; i < plan->job_count && status == PENNA_OK; i++) {
        struct job *job = plan->jobs[i];

        job->exchange.fields = (int)fields;
        job->is_chunked = job->chunks && fields == plan->fields && !(binding.recipe & job->recipe_bit);
        for (struct job *part = job_first(job); part < job_end(job) && status == PENNA_OK; part++)
            status = prepare_exchange(plan, part, sizing);
    }
    if (status == PENNA_OK && plan->kind->bound)
        status = pgas_agree(&plan->object.context->platform.group, plan->kind->bound(plan, sizing));
    return status;
}

static bool can_borrow_messages(const penna_plan *plan)
{
    const enum buffers buffers = plan->backend->buffers;

    return plan_borrows(plan) && plan->borrows_messages &&
           (buffers == BUFFERS_FOR_MPI || buffers == BUFFERS_IN_SPACE) &&
           workspace_placement(&plan->object.context->platform, message_kind_of(plan->backend)) ==
               PGAS_IN_SPACE;
}

/** Each rank takes as much as the one that needs most. */
static penna_status agree_on_needs(penna_plan *plan, struct footprint *needs)
{
    enum { OWN, STAGING, MESSAGES, OWNS_MESSAGES, MAILBOXES };
    int64_t bytes[MAILBOXES + MOST_EXCHANGES] = {
        [OWN] = round_up(plan->own_bytes, PGAS_ALIGNMENT), [OWNS_MESSAGES] = !can_borrow_messages(plan)};

    for (int i = 0; i < plan->job_count; i++) {
        for (const struct job *job = job_first(plan->jobs[i]); job < job_end(plan->jobs[i]); job++) {
            bytes[STAGING] = max64(bytes[STAGING], job->prepared.staging_bytes);
            bytes[MESSAGES] = max64(bytes[MESSAGES], job->prepared.message_bytes);
            bytes[MAILBOXES + i] += round_up(job->prepared.mailbox_bytes, PGAS_ALIGNMENT);
        }
    }
    const penna_status status =
        pgas_agree_on_largest(&plan->object.context->platform.group, PENNA_OK, bytes, PGAS_COUNT(bytes));
    if (status != PENNA_OK)
        return status;

    plan->own_bytes = bytes[OWN];
    plan->borrowed_message_bytes = bytes[OWNS_MESSAGES] ? 0 : bytes[MESSAGES];
    plan->workspace_bytes = bytes[OWN] + bytes[STAGING] + plan->borrowed_message_bytes;
    *needs = (struct footprint){0};
    needs->bytes[message_kind_of(plan->backend)] = bytes[MESSAGES] - plan->borrowed_message_bytes;
    needs->bytes[workspace_kind_of(plan->backend)] = plan->workspace_bytes;
    for (int i = 0; i < plan->job_count; i++)
        needs->mailboxes += bytes[MAILBOXES + i];
    return PENNA_OK;
}

penna_status plan_size(penna_plan *plan, struct binding binding, struct footprint *needs)
{
    penna_status status = prepare_exchanges(plan, binding, true);

    if (status == PENNA_OK)
        status = agree_on_needs(plan, needs);
    plan_unbind(plan);
    return status;
}

penna_status plan_bind(penna_plan *plan, struct binding binding)
{
    penna_status status = prepare_exchanges(plan, binding, false);

    if (status == PENNA_OK)
        status = agree_on_needs(plan, &plan->claim.needs);
    if (status == PENNA_OK && plan_borrows(plan))
        plan->claim.needs.bytes[workspace_kind_of(plan->backend)] = 0;
    if (status == PENNA_OK)
        status = workspaces_claim(&plan->object.context->workspaces, &plan->claim);
    if (status != PENNA_OK)
        plan_unbind(plan);
    return status;
}

void plan_unbind(penna_plan *plan)
{
    for (int i = 0; i < plan->job_count; i++) {
        for (struct job *job = job_first(plan->jobs[i]); job < job_end(plan->jobs[i]); job++)
            backend_release(&job->exchange, &job->prepared);
        plan->jobs[i]->is_chunked = false;
    }
    workspaces_drop(&plan->object.context->workspaces, &plan->claim);
    plan->backend = NULL;
    plan->binding.backend = NULL;
    plan->route = PENNA_ROUTE_NONE;
}
