#include "decomp/plan/execute.h"

#include <string.h>

static const struct plan_kind transpose_kind = {
    .name = "a transpose",
    .label = "transpose",
    .directions = {"transpose"},
    .operation = PENNA_OPERATION_TRANSPOSE,
    .size = sizeof(penna_plan),
};

static penna_status check_same_size(const int64_t from[3], const int64_t to[3])
{
    if (memcmp(from, to, 3 * sizeof *from) == 0)
        return PENNA_OK;
    return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "from has dims %lld x %lld x %lld, and to %lld x %lld x %lld",
                     (long long)from[0], (long long)from[1], (long long)from[2], (long long)to[0],
                     (long long)to[1], (long long)to[2]);
}

static penna_status list_boxes(penna_plan *plan, const struct layout *from, const struct layout *to,
                               bool in_place)
{
    const int rank = plan->object.context->platform.group.rank;
    const size_t element = penna_type_size(plan->type);
    struct job *job = NULL;
    penna_status status = check_same_size(from->tiling.dims, to->tiling.dims);

    if (status == PENNA_OK)
        status = plan_array_bytes(from, rank, element, &plan->array_bytes[0]);
    if (status == PENNA_OK)
        status = plan_array_bytes(to, rank, element, &plan->array_bytes[1]);
    if (status == PENNA_OK)
        status = plan_add_exchange(plan, element, &job);
    if (status != PENNA_OK)
        return status;
    plan->in_place = in_place;
    plan->is_identity = in_place && layouts_coincide(from, to);
    job->exchange.in_place = in_place && !plan->is_identity;
    steps_add(plan->lists[FORWARD], (struct step){.job = job, .from = BUFFER_IN, .to = BUFFER_OUT});
    return traffic_of_transpose(from, to, rank, &job->exchange.traffic);
}

penna_status penna_plan_transpose(const penna_layout *from, const penna_layout *to, penna_type type,
                                  const penna_plan_options *options, penna_plan **plan)
{
    penna_plan_options known;
    struct pgas_signature signature;
    penna_plan *made = NULL;

    if (plan)
        *plan = NULL;
    if (!from && !to)
        return require(from, "from");

    penna_context *context = (from ? from : to)->object.context;
    penna_status status = OPTIONS_READ(penna_plan_options, options, &known);
    struct plan_request request = {type, known.backend, known.fields, known.borrow_workspace != 0, from,
                                   0,    known.wire};

    pgas_signature_begin(&signature, __func__);
    pgas_signature_add(&signature, "in_place", "%d", known.in_place != 0);
    pgas_signature_add(&signature, "borrow_messages", "%d", known.borrow_messages != 0);
    status = require_range(status, "reserved", known.reserved, 0, 0);
    status = require_range(status, "reserved2", known.reserved2, 0, 0);
    status = require_range(status, "reserved3", known.reserved3, 0, 0);
    if (status == PENNA_OK)
        status = require(plan, "plan");
    if (status == PENNA_OK)
        status = plan_take_layout(from, "from", context, &signature);
    if (status == PENNA_OK)
        status = plan_take_layout(to, "to", context, &signature);
    status = plan_begin(context, &transpose_kind, &request, status, &signature, &made);
    if (status == PENNA_OK && from && to) {
        made->borrows_messages = known.borrow_messages != 0;
        status = list_boxes(made, &from->layout, &to->layout, known.in_place != 0);
    }
    return plan_end(made, &request, context_agree(context, status, &signature), plan);
}

penna_status penna_transpose(penna_plan *plan, int fields, void *const in[], void *const out[],
                             penna_stream stream)
{
    return plan_execute(plan, &transpose_kind,
                        (struct arguments){__func__, fields, in, out, stream, .starts = false});
}

penna_status penna_transpose_start(penna_plan *plan, int fields, void *const in[], void *const out[],
                                   penna_stream stream)
{
    return plan_execute(plan, &transpose_kind,
                        (struct arguments){__func__, fields, in, out, stream, .starts = true});
}

penna_status penna_transpose_finish(penna_plan *plan, penna_stream stream)
{
    return plan_finish(plan, &transpose_kind, stream);
}
