#include "decomp/plan/execute.h"

#include <string.h>

struct transpose_plan {
    penna_plan plan;
    int64_t in_bytes;
    int64_t out_bytes;
    bool in_place;
};

static const struct plan_kind transpose_kind = {.name = "a transpose", .size = sizeof(struct transpose_plan)};

static penna_status check_same_size(const int64_t from[3], const int64_t to[3])
{
    if (memcmp(from, to, 3 * sizeof *from) == 0)
        return PENNA_OK;
    return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "from has dims %lld x %lld x %lld, and to %lld x %lld x %lld",
                     (long long)from[0], (long long)from[1], (long long)from[2], (long long)to[0],
                     (long long)to[1], (long long)to[2]);
}

static penna_status list_boxes(struct transpose_plan *made, const struct layout *from,
                               const struct layout *to, size_t element)
{
    const int rank = made->plan.object.context->platform.group.rank;
    struct exchange *exchange = NULL;
    penna_status status = check_same_size(from->tiling.dims, to->tiling.dims);

    if (status == PENNA_OK)
        status = plan_array_bytes(from, rank, element, &made->in_bytes);
    if (status == PENNA_OK)
        status = plan_array_bytes(to, rank, element, &made->out_bytes);
    if (status == PENNA_OK)
        status = plan_add_exchange(&made->plan, element, &exchange);
    if (status != PENNA_OK)
        return status;
    exchange->in_place = made->in_place;
    return traffic_of_transpose(from, to, rank, &exchange->traffic);
}

penna_status penna_plan_transpose(const penna_layout *from, const penna_layout *to, penna_type type,
                                  const penna_plan_options *options, penna_plan **plan)
{
    penna_plan_options known;
    struct pgas_facts facts;
    penna_plan *made = NULL;

    if (plan)
        *plan = NULL;
    if (!from && !to)
        return require(from, "from");

    penna_context *context = (from ? from : to)->object.context;
    penna_status status = OPTIONS_READ(penna_plan_options, options, &known);
    struct plan_request request = {type, known.backend, known.fields, known.borrow_workspace != 0};

    pgas_facts_begin(&facts, __func__);
    pgas_facts_add(&facts, "in_place", "%d", known.in_place != 0);
    status = require_range(status, "reserved", known.reserved, 0, 0);
    if (status == PENNA_OK)
        status = require(plan, "plan");
    if (status == PENNA_OK)
        status = plan_take_layout(from, "from", context, &facts);
    if (status == PENNA_OK)
        status = plan_take_layout(to, "to", context, &facts);
    status = plan_begin(context, &transpose_kind, &request, status, &facts, &made);
    if (status == PENNA_OK && from && to) {
        struct transpose_plan *transpose = (struct transpose_plan *)made;

        transpose->in_place = known.in_place != 0;
        status = list_boxes(transpose, &from->layout, &to->layout, penna_type_size(type));
    }
    return plan_end(made, &request, context_agree(context, status, &facts), plan);
}

static penna_status transpose(penna_plan *plan, struct arguments *arguments, bool overlaps)
{
    if (plan && plan->kind == &transpose_kind) {
        const struct transpose_plan *transpose = (const struct transpose_plan *)plan;

        arguments->in.bytes = transpose->in_bytes;
        arguments->out.bytes = transpose->out_bytes;
        arguments->may_alias = transpose->in_place;
    }
    return execute_exchange(plan, &transpose_kind, arguments, overlaps);
}

penna_status penna_transpose(penna_plan *plan, int fields, void *const in[], void *const out[],
                             penna_stream stream)
{
    struct arguments arguments = arguments_of(__func__, fields, in, out, stream);

    return transpose(plan, &arguments, false);
}

penna_status penna_transpose_start(penna_plan *plan, int fields, void *const in[], void *const out[],
                                   penna_stream stream)
{
    struct arguments arguments = arguments_of(__func__, fields, in, out, stream);

    return transpose(plan, &arguments, true);
}

penna_status penna_transpose_finish(penna_plan *plan, penna_stream stream)
{
    return execute_finish(plan, &transpose_kind, stream);
}
