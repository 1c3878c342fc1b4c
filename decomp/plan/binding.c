#include "decomp/plan/binding.h"

#include "decomp/backends/fallback.h"
#include "decomp/backends/pgas/two_levels.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

static struct platform *platform_of(const penna_plan *plan)
{
    return &plan->object.context->platform;
}

static void list_exchanges(const penna_plan *plan, struct exchange *exchanges[MOST_EXCHANGES])
{
    for (int i = 0; i < plan->job_count; i++)
        exchanges[i] = &plan->jobs[i]->exchange;
}

/** Collective. */
static penna_status prepare_exchange(const penna_plan *plan, struct job *job, bool sizing)
{
    const struct backend *backend = plan->backend;
    const penna_status status = two_levels_choose(&job->exchange, &backend);

    return status == PENNA_OK ? backend_prepare(backend, &job->exchange, sizing, &job->prepared) : status;
}

static penna_status prepare_exchanges(penna_plan *plan, const struct backend *backend, struct binding binding,
                                      bool sizing)
{
    struct exchange *exchanges[MOST_EXCHANGES];

    list_exchanges(plan, exchanges);
    plan->backend = backend;
    plan->binding = binding;
    plan->binding.backend = backend->name;

    penna_status status = backend_open(backend, platform_of(plan), exchanges, plan->job_count);
    int64_t fields = plan->fields;
    if (status != PENNA_OK)
        return status;
    if (plan->kind->fields_at_once) { /* by a setting, which ranks need not share */
        fields = plan->kind->fields_at_once(plan);
        status = pgas_agree_on_largest(&platform_of(plan)->group, PENNA_OK, &fields, 1);
    }
    for (int i = 0; i < plan->job_count && status == PENNA_OK; i++) {
        struct job *job = plan->jobs[i];

        job->exchange.fields = (int)fields;
        job->is_chunked = job->chunks && fields == plan->fields && !(binding.recipe & job->recipe_bit);
        for (struct job *part = job_first(job); part < job_end(job) && status == PENNA_OK; part++)
            status = prepare_exchange(plan, part, sizing);
    }
    if (status == PENNA_OK && plan->kind->bound)
        status = pgas_agree(&platform_of(plan)->group, plan->kind->bound(plan, sizing));
    return status;
}

static bool can_borrow_messages(const penna_plan *plan)
{
    const enum buffers buffers = plan->backend->buffers;

    return plan_borrows(plan) && plan->borrows_messages &&
           (buffers == BUFFERS_FOR_MPI || buffers == BUFFERS_IN_SPACE) &&
           workspace_placement(platform_of(plan), message_kind_of(plan->backend)) == PGAS_IN_SPACE;
}

/** Each rank takes as much as the one that needs most. */
static penna_status agree_on_needs(penna_plan *plan, struct footprint *needs)
{
    enum { OWN, STAGING, MESSAGES, OWNS_MESSAGES, BUFFERS, MAILBOXES };
    int64_t bytes[MAILBOXES + MOST_EXCHANGES] = {[OWN] = round_up(plan->own_bytes, PGAS_ALIGNMENT),
                                                 [OWNS_MESSAGES] = !can_borrow_messages(plan),
                                                 [BUFFERS] = plan->started ? plan_buffer_bytes(plan) : 0};

    for (int i = 0; i < plan->job_count; i++) {
        for (const struct job *job = job_first(plan->jobs[i]); job < job_end(plan->jobs[i]); job++) {
            bytes[STAGING] = max64(bytes[STAGING], job->prepared.staging_bytes);
            bytes[MESSAGES] = max64(bytes[MESSAGES], job->prepared.message_bytes);
            bytes[MAILBOXES + i] += round_up(job->prepared.mailbox_bytes, PGAS_ALIGNMENT);
        }
    }
    const penna_status status =
        pgas_agree_on_largest(&platform_of(plan)->group, PENNA_OK, bytes, PGAS_COUNT(bytes));
    if (status != PENNA_OK)
        return status;

    plan->own_bytes = bytes[OWN];
    plan->borrowed_message_bytes = bytes[OWNS_MESSAGES] ? 0 : bytes[MESSAGES];
    plan->workspace_bytes = bytes[OWN] + bytes[STAGING] + plan->borrowed_message_bytes;
    *needs = (struct footprint){.mailboxes = bytes[BUFFERS]};
    needs->bytes[message_kind_of(plan->backend)] = bytes[MESSAGES] - plan->borrowed_message_bytes;
    needs->bytes[workspace_kind_of(plan->backend)] = plan->workspace_bytes;
    for (int i = 0; i < plan->job_count; i++)
        needs->mailboxes += bytes[MAILBOXES + i];
    return PENNA_OK;
}

/** Collective. */
static penna_status crosses_nodes(const penna_plan *plan, bool *crosses)
{
    struct exchange *exchanges[MOST_EXCHANGES];

    list_exchanges(plan, exchanges);
    return backend_crosses_nodes(platform_of(plan), exchanges, plan->job_count, crosses);
}

penna_status plan_size(penna_plan *plan, struct binding binding, struct footprint *needs)
{
    penna_status status =
        prepare_exchanges(plan, backend_named(platform_of(plan), binding.backend), binding, true);

    if (status == PENNA_OK)
        status = agree_on_needs(plan, needs);
    plan_unbind(plan);
    return status;
}

/** Collective. */
static penna_status fit_buffers(penna_plan *plan)
{
    struct pgas_heap *heap = &platform_of(plan)->team.heap;
    int64_t bytes = plan_buffer_bytes(plan);
    const penna_status status = pgas_agree_on_largest(&platform_of(plan)->group, PENNA_OK, &bytes, 1);

    if (status != PENNA_OK || bytes <= (plan->buffers ? (int64_t)plan->buffers->bytes : 0))
        return status;
    pgas_heap_free(heap, plan->buffers);
    plan->buffers = NULL;
    return pgas_heap_allocate(heap, PENNA_OK, (size_t)bytes, &plan->buffers);
}

static penna_status bind_to(penna_plan *plan, const struct backend *backend, struct binding binding)
{
    penna_status status = prepare_exchanges(plan, backend, binding, false);

    if (status == PENNA_OK)
        status = agree_on_needs(plan, &plan->claim.needs);
    if (status == PENNA_OK && plan->started)
        status = fit_buffers(plan);
    if (status == PENNA_OK && plan_borrows(plan))
        plan->claim.needs.bytes[workspace_kind_of(plan->backend)] = 0;
    if (status == PENNA_OK)
        status = workspaces_claim(&plan->object.context->workspaces, &plan->claim);
    if (status != PENNA_OK)
        plan_unbind(plan);
    return status;
}

static penna_status bind_to_named(penna_plan *plan, struct binding binding, bool crosses)
{
    struct platform *platform = platform_of(plan);
    const struct backend *backend = backend_named(platform, binding.backend);
    const penna_status status = bind_to(plan, backend, binding);

    if (status == PENNA_OK)
        fallback_warn_of_drawback(platform, backend, backend_drawback(backend, &platform->findings, crosses),
                                  backend);
    return status;
}

/** Of the backends that "auto" would have preferred to the plan's, and of that one. */
static void warn_of_drawbacks(const penna_plan *plan, bool crosses)
{
    struct platform *platform = platform_of(plan);

    for (int row = 0; row == 0 || backends[row - 1] != plan->backend; row++)
        if (backend_serves(backends[row], platform))
            fallback_warn_of_drawback(platform, backends[row],
                                      backend_drawback(backends[row], &platform->findings, crosses),
                                      plan->backend);
}

/** Collective. Whether another backend may do better, and the group is still healthy on every rank. */
static bool can_go_on(struct pgas_group *group, penna_status status)
{
    return (status == PENNA_UNSUPPORTED || status == PENNA_NO_MEMORY || status == PENNA_SYSTEM_ERROR) &&
           pgas_agree(group, PENNA_OK) == PENNA_OK;
}

/** Local. Fails if the mappings of the peers' workspaces leave no address space for a call's arrays, which
 * the solver may have yet to make, while a backend that packs would. That one's buffers are as large as they.
 */
static penna_status check_room_for_arrays(const penna_plan *plan)
{
    const struct pgas_team *team = &platform_of(plan)->team;
    const int64_t arrays = (plan->array_bytes[0] + plan->array_bytes[1]) * plan->fields;
    const int64_t peers = plan->claim.needs.bytes[WORKSPACE_HEAP] * (team->node.local_size - 1);
    struct rlimit limit;

    if (team->space != &pgas_space_host || arrays == 0 || peers < 2 * arrays ||
        getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return PENNA_OK;

    void *room = mmap(NULL, (size_t)arrays, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED)
        return PGAS_FAIL(
            PENNA_NO_MEMORY,
            "mapping the workspaces of the node's other ranks takes %lld bytes, which leaves no room "
            "for the plan's arrays under ulimit -v, which is %llu KiB",
            (long long)peers, (unsigned long long)limit.rlim_cur >> 10);
    munmap(room, (size_t)arrays);
    return PENNA_OK;
}

/** Collective. Unbinds a plan that fails that check on any rank. */
static penna_status keep_if_arrays_fit(penna_plan *plan)
{
    struct pgas_error error = {0};

    pgas_error_keep(&error, pgas_agree(&platform_of(plan)->group, check_room_for_arrays(plan)));
    if (error.status != PENNA_OK) {
        plan_unbind(plan);
        workspaces_fit(&plan->object.context->workspaces);
    }
    return pgas_error_take(&error);
}

/** If none of them works, the failure is that of the first, unless that one only cannot run here. */
static penna_status bind_to_first_that_works(penna_plan *plan, struct binding binding, bool crosses)
{
    struct platform *platform = platform_of(plan);
    const struct backend_order order =
        backends_in_order(backends, platform->team.space, &platform->findings, crosses);
    struct pgas_error first = {0};
    struct pgas_error reported = {0};
    const struct backend *tight = NULL; /* it works, but leaves little address space */

    for (const struct backend *const *row = order.rows; *row; row++) {
        penna_status status = bind_to(plan, *row, binding);

        if (status == PENNA_OK && (*row)->stores_directly) {
            tight = *row;
            status = keep_if_arrays_fit(plan);
        }
        if (status == PENNA_OK) {
            if (first.status != PENNA_OK)
                fallback_warn_of_failure(platform, order.rows[0], &first, *row);
            warn_of_drawbacks(plan, crosses);
            return PENNA_OK;
        }
        pgas_error_keep(&first, status);
        if (reported.status == PENNA_UNSUPPORTED)
            reported.status = PENNA_OK;
        pgas_error_keep(&reported, status);
        if (!can_go_on(&platform->group, status))
            return pgas_group_health(&platform->group) == PENNA_OK ? status
                                                                   : pgas_group_health(&platform->group);
    }
    return tight ? bind_to(plan, tight, binding) : pgas_error_take(&reported);
}

/** Collective. Tells rank 0 of a step that any rank could not fuse. */
static void warn_of_unfused_step(penna_plan *plan)
{
    struct platform *platform = platform_of(plan);

    if (pgas_agree(&platform->group, pgas_error_take(&plan->unfused)) == PENNA_UNSUPPORTED &&
        fallback_should_warn(platform, WARNED_OF_UNFUSED_STEP))
        pgas_warn(
            "a step of an FFT is left unfused, and so slower: %s. PENNA_FFT_FUSION=never saves the attempt",
            pgas_message());
}

penna_status plan_bind(penna_plan *plan, struct binding binding)
{
    bool crosses = false;
    penna_status status = crosses_nodes(plan, &crosses);

    if (status == PENNA_OK)
        status = strcmp(binding.backend, "auto") == 0 ? bind_to_first_that_works(plan, binding, crosses)
                                                      : bind_to_named(plan, binding, crosses);
    if (status == PENNA_OK && plan->kind->bound)
        warn_of_unfused_step(plan);
    return status;
}

void plan_unbind(penna_plan *plan)
{
    pgas_heap_free(&platform_of(plan)->team.heap, plan->buffers);
    plan->buffers = NULL;
    plan_unbind_but_buffers(plan);
}

void plan_unbind_but_buffers(penna_plan *plan)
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
    plan->unfused.status = PENNA_OK;
}
