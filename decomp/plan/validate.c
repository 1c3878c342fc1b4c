#include "decomp/plan/validate.h"

/** One of a call's lists of arrays. A rank with no cells need not pass it at all. */
struct operand {
    const char *name;
    void *const *arrays;
    int count;     /* 0 if they are not used */
    int64_t bytes; /* that each must have */
};

static bool overlap(const void *a, int64_t a_bytes, const void *b, int64_t b_bytes)
{
    return (uintptr_t)a < (uintptr_t)b + (uint64_t)b_bytes && (uintptr_t)b < (uintptr_t)a + (uint64_t)a_bytes;
}

static penna_status check_operand(const penna_plan *plan, const struct operand *operand,
                                  pgas_address addresses[])
{
    if (operand->count > 0 && !operand->arrays)
        return require(operand->arrays, operand->name);
    for (int field = 0; field < operand->count; field++) {
        if (plan_locate(plan, operand->arrays[field], (size_t)operand->bytes, &addresses[field]) != PENNA_OK)
            return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%s[%d] %s", operand->name, field, pgas_message());
        if (plan->binding.workspace &&
            overlap(operand->arrays[field], operand->bytes, plan->binding.workspace, plan->workspace_bytes))
            return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%s[%d] overlaps the plan's workspace", operand->name,
                             field);
    }
    return PENNA_OK;
}

static penna_status check_overlaps(struct execution *execution, const struct operand *in,
                                   const struct operand *out)
{
    for (int i = 0; i < out->count; i++) {
        for (int j = 0; j < i; j++)
            if (overlap(out->arrays[i], out->bytes, out->arrays[j], out->bytes))
                return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%s[%d] overlaps %s[%d]", out->name, i, out->name,
                                 j);
        for (int j = 0; j < in->count; j++) {
            const bool own = i == j && out->arrays[i] == in->arrays[j];

            if (own && (execution->plan->in_place || execution->plan->variants & CALL_IN_PLACE))
                execution->variant |= CALL_IN_PLACE;
            else if (overlap(out->arrays[i], out->bytes, in->arrays[j], in->bytes))
                return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%s[%d] %s %s[%d]%s", out->name, i,
                                 own ? "is" : "overlaps", in->name, j,
                                 own ? ", and the plan was made without in_place" : "");
        }
    }
    return PENNA_OK;
}

/** The first field that is not aligned to so many @p bytes, which may be 0; or -1. */
static int find_unaligned(const struct operand *operand, size_t bytes)
{
    for (int field = 0; field < operand->count && bytes > 0; field++)
        if ((uintptr_t)operand->arrays[field] % bytes != 0)
            return field;
    return -1;
}

static penna_status check_alignment(const struct operand *operand, size_t bytes)
{
    const int field = find_unaligned(operand, bytes);

    return field < 0 ? PENNA_OK
                     : PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%s[%d] is not aligned to %zu bytes", operand->name,
                                 field, bytes);
}

static penna_status check_arrays(struct execution *execution)
{
    const penna_plan *plan = execution->plan;
    const struct arguments *given = execution->arguments;
    const int inputs = plan_array_count(plan, 0, given->fields);
    const int outputs = plan_array_count(plan, 1, given->fields);
    const struct operand in = {"in", given->in, execution->in_bytes > 0 ? inputs : 0, execution->in_bytes};
    const struct operand out = {plan->kind->has_one_array ? "arrays" : "out", given->out,
                                execution->out_bytes > 0 ? outputs : 0, execution->out_bytes};
    penna_status status = check_operand(plan, &in, execution->targets);

    for (int field = 0; field < given->fields; field++)
        execution->targets[field] = 0;
    if (status == PENNA_OK)
        status = check_operand(plan, &out, execution->targets);
    if (status == PENNA_OK)
        status = check_overlaps(execution, &in, &out);
    if (status == PENNA_OK)
        status = check_alignment(&in, given->alignment);
    if (status == PENNA_OK)
        status = check_alignment(&out, given->alignment);
    if (status != PENNA_OK)
        return status;
    execution->variant |= (find_unaligned(&in, plan->alignment) < 0 ? 0 : CALL_IN_UNALIGNED) |
                          (find_unaligned(&out, plan->alignment) < 0 ? 0 : CALL_OUT_UNALIGNED);
    for (int field = 0; field < out.count; field++)
        execution->peer_accessible &= execution->targets[field] != 0;
    execution->variant |= execution->peer_accessible ? 0 : CALL_OUT_UNREACHABLE;
    if (plan->works_in_output && !execution->peer_accessible) /* whose size is then known, too */
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "with work_in_output, outputs must be from penna_alloc()");
    return plan->works_in_output ? check_alignment(&out, plan->alignment) : PENNA_OK;
}

static penna_status find_workspace(struct execution *execution)
{
    const penna_plan *plan = execution->plan;
    const penna_context *context = plan->object.context;
    const struct buffer *buffers = context->workspaces.buffers;
    const struct buffer *buffer = &buffers[workspace_kind_of(plan->backend)];

    for (int kind = 0; kind < WORKSPACE_KINDS; kind++)
        if (buffers[kind].bytes < plan->claim.needs.bytes[kind])
            return PGAS_FAIL(PENNA_NO_MEMORY,
                             "memory ran out while the workspace was resized: destroy any plan "
                             "or make one, and it is tried again");
    execution->workspace = buffer->memory;
    execution->workspace_address = buffer->block ? buffer->block->address : 0;
    if (!plan_borrows(plan) || plan->workspace_bytes == 0)
        return PENNA_OK;

    execution->workspace = plan->binding.workspace;
    if (plan_locate(plan, execution->workspace, (size_t)plan->workspace_bytes,
                    &execution->workspace_address) != PENNA_OK ||
        (plan->backend->stores_directly && execution->workspace_address == 0))
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                         "the plan has no workspace: call penna_plan_set_workspace()");
    return PENNA_OK;
}

static penna_status check_call(struct execution *execution)
{
    const penna_plan *plan = execution->plan;
    const struct arguments *arguments = execution->arguments;

    if (plan->in_flight)
        return PGAS_FAIL(PENNA_BUSY, "the plan has been started, and not finished");
    if (arguments->fields < 1 || arguments->fields > plan->fields)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "fields is %d, and the plan was made for 1 to %d",
                         arguments->fields, plan->fields);
    if (!plan->backend->only_enqueues &&
        plan->object.context->platform.team.space->capture(arguments->stream))
        return PGAS_FAIL(PENNA_UNSUPPORTED, "the backend %s cannot be captured in a graph",
                         plan->backend->name);
    /* Before the arrays, since the Fortran module reports their faults this way. */
    if (arguments->unreadable)
        return PGAS_FAIL(arguments->unreadable->status, "%s", arguments->unreadable->message);

    penna_status status = check_arrays(execution);
    if (status == PENNA_OK && plan->kind->check_call)
        status = plan->kind->check_call(plan, arguments);
    return status == PENNA_OK ? find_workspace(execution) : status;
}

static penna_status agree_on_call(const penna_plan *plan, const struct arguments *arguments,
                                  penna_status status)
{
    struct pgas_signature signature;

    pgas_signature_begin(&signature, arguments->call);
    pgas_signature_add(&signature, "plan", "number %lld", (long long)plan->object.serial);
    pgas_signature_add(&signature, "fields", "%d", arguments->fields);
    return pgas_agree_on(&plan->object.context->platform.group, status, &signature);
}

penna_status execution_validate(struct execution *execution, const struct plan_kind *kind)
{
    const penna_plan *plan = execution->plan;
    const struct arguments *arguments = execution->arguments;
    struct platform *platform = &plan->object.context->platform;
    penna_status status = plan_check_kind(plan, kind);

    platform->team.space->activate(&platform->team.device);
    if (status == PENNA_OK)
        status = context_health(plan->object.context);
    if (status == PENNA_OK)
        status = plan_check_bound(plan);

    /* The struct is large, and a small exchange is quick, so it is not zeroed as a whole. */
    execution->in_bytes = kind->has_one_array ? 0 : plan->array_bytes[arguments->direction];
    execution->out_bytes = plan->array_bytes[kind->has_one_array ? 0 : !arguments->direction];
    if (plan->works_in_output)
        execution->out_bytes = max64(execution->out_bytes, plan->field_bytes);
    execution->variant = 0;
    execution->peer_accessible = true;
    execution->workspace = NULL;
    execution->workspace_address = 0;
    execution->refusal.status = execution->error.status = PENNA_OK;

    const penna_status checked = status == PENNA_OK ? check_call(execution) : status;
    execution->fields = checked == PENNA_OK ? arguments->fields : 0;
    if (platform->settings.check_calls)
        return agree_on_call(plan, arguments, checked);
    if (status == PENNA_OK && checked != PENNA_OK)
        pgas_error_keep(&execution->refusal, PGAS_FAIL(checked, "%s: %s", arguments->call, pgas_message()));
    return status;
}
