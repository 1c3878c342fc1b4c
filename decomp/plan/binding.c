#include "decomp/plan/binding.h"

static penna_status prepare_exchanges(penna_plan *plan, const char *backend, bool sizing)
{
    struct exchange *exchanges[MOST_EXCHANGES];

    for (int i = 0; i < plan->job_count; i++)
        exchanges[i] = &plan->jobs[i]->exchange;
    penna_status status =
        backend_choose(&plan->object.context->platform, backend, exchanges, plan->job_count, &plan->backend);
    int64_t fields = plan->fields;
    if (status == PENNA_OK && plan->kind->fields_at_once) { /* by a setting, which ranks need not share */
        fields = plan->kind->fields_at_once(plan);
        status = pgas_agree_on_largest(&plan->object.context->platform.group, PENNA_OK, &fields, 1);
    }
    for (int i = 0; i < plan->job_count && status == PENNA_OK; i++) {
        exchanges[i]->backend = plan->backend;
        exchanges[i]->sizing = sizing;
        exchanges[i]->fields = (int)fields;
        status = plan->backend->prepare(exchanges[i]);
    }
    return status;
}

static bool can_borrow_messages(const penna_plan *plan)
{
    const enum buffers buffers = plan->backend->buffers;

    return plan->borrows && plan->borrows_messages &&
           (buffers == BUFFERS_FOR_MPI || buffers == BUFFERS_IN_SPACE) &&
           workspace_placement(&plan->object.context->platform, message_kind_of(plan->backend)) ==
               PGAS_IN_SPACE;
}

/** Each rank takes as much as the one that needs most. */
static penna_status agree_on_needs(penna_plan *plan, struct footprint *needs)
{
    enum { OWN, STAGING, MESSAGES, OWNS_MESSAGES, SIGNALS };
    int64_t bytes[SIGNALS + MOST_EXCHANGES] = {
        [OWN] = round_up(plan->own_bytes, PGAS_ALIGNMENT), [OWNS_MESSAGES] = !can_borrow_messages(plan)};

    for (int i = 0; i < plan->job_count; i++) {
        const struct exchange *exchange = &plan->jobs[i]->exchange;

        bytes[STAGING] = max64(bytes[STAGING], exchange->staging_bytes);
        bytes[MESSAGES] = max64(bytes[MESSAGES], exchange->message_bytes);
        bytes[SIGNALS + i] = round_up(exchange->signal_bytes, PGAS_ALIGNMENT);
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
        needs->signals += bytes[SIGNALS + i];
    return PENNA_OK;
}

penna_status plan_size(penna_plan *plan, const char *backend, struct footprint *needs)
{
    penna_status status = prepare_exchanges(plan, backend, true);

    if (status == PENNA_OK)
        status = agree_on_needs(plan, needs);
    plan_unbind(plan);
    return status;
}

penna_status plan_bind(penna_plan *plan, const char *backend)
{
    penna_status status = prepare_exchanges(plan, backend, false);

    if (status == PENNA_OK && plan->kind->bound)
        status = pgas_agree(&plan->object.context->platform.group, plan->kind->bound(plan));
    if (status == PENNA_OK)
        status = agree_on_needs(plan, &plan->claim.needs);
    if (status == PENNA_OK && plan->borrows)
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
        struct exchange *exchange = &plan->jobs[i]->exchange;

        if (exchange->backend)
            exchange->backend->release(exchange);
        exchange->backend = NULL;
        exchange->state = NULL;
        exchange->spoiled = NULL;
        exchange->takes_producer = false;
        exchange->signal_bytes = exchange->staging_bytes = exchange->message_bytes = 0;
    }
    workspaces_drop(&plan->object.context->workspaces, &plan->claim);
    plan->backend = NULL;
    plan->route = PENNA_ROUTE_NONE;
}
