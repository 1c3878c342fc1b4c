#include "decomp/backends/refusal.h"
#include "decomp/backends/watchdog.h"
#include "decomp/context/context.h"

_Static_assert((int)PENNA_SUM == PGAS_SUM && (int)PENNA_MIN == PGAS_MIN && (int)PENNA_MAX == PGAS_MAX,
               "the operations have the same numbers");

static penna_status check(const penna_context *context, const void *values, int64_t count, penna_type type,
                          int op, void *stream)
{
    const struct pgas_team *team = &context->platform.team;
    enum pgas_number number = PGAS_DOUBLE;
    const int numbers = numbers_in(type, &number);
    pgas_address address = 0;
    penna_status status = require_range(PENNA_OK, "count", count, 0, MOST_LOCAL_BYTES / 16);

    status = require_range(status, "op", op, PENNA_SUM, PENNA_MAX);
    if (status != PENNA_OK)
        return status;
    if (numbers == 0 || (numbers > 1 && op != PENNA_SUM))
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "type is %d, which has no %s", type,
                         numbers ? "order" : "arithmetic");
    if (count > 0 &&
        pgas_team_locate(team, values, (size_t)count * penna_type_size(type), &address) != PENNA_OK)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "values %s", pgas_message());
    if (count > 0 && (uintptr_t)values % pgas_number_bytes(number) != 0)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "values is not aligned to %zu bytes",
                         pgas_number_bytes(number));
    if (!pgas_reducer_only_enqueues(&context->reducer) && team->space->capture(stream))
        return PGAS_FAIL(
            PENNA_UNSUPPORTED,
            "no transport joins the nodes, so it goes by MPI, and cannot be captured in a graph");
    return PENNA_OK;
}

static penna_status agree_on_call(penna_context *context, int64_t count, penna_type type, int op,
                                  penna_status status)
{
    struct pgas_signature signature;

    pgas_signature_begin(&signature, "penna_allreduce");
    pgas_signature_add(&signature, "count", "%lld", (long long)count);
    pgas_signature_add(&signature, "type", "%d", type);
    pgas_signature_add(&signature, "op", "%d", op);
    return pgas_agree_on(&context->platform.group, status, &signature);
}

static penna_status run(penna_context *context, void *stream)
{
    struct pgas_reduction *reduction = &context->reducer.reduction;
    struct pgas_error error = {0};
    uint64_t report = 0;

    reduction->report = pgas_reducer_only_enqueues(&context->reducer) ? context->platform.refusal : &report;
    reduction->mismatch = refusal_word(0, REFUSAL_OF_REDUCTION, 1);
    queue_drain(&context->queue);
    pgas_error_keep(&error, queue_enter(&context->queue, stream));
    if (reduction->count > 0 && !pgas_reducer_only_enqueues(&context->reducer))
        pgas_error_keep(&error, watchdog_wait(&context->platform, stream));
    pgas_error_keep(&error, pgas_reducer_run(&context->reducer, stream));
    pgas_error_keep(&error, queue_leave(&context->queue, stream));
    pgas_error_keep(&error, refusal_status(report));
    reduction->report = NULL;
    return pgas_error_take(&error);
}

penna_status penna_allreduce(penna_context *context, void *values, int64_t count, penna_type type, int op,
                             penna_stream stream)
{
    if (!context)
        return require(context, "context");

    struct platform *platform = &context->platform;
    struct pgas_reduction *reduction = &context->reducer.reduction;
    struct pgas_error refusal = {0};
    penna_status status = context_health(context);

    platform->team.space->activate(&platform->team.device);
    if (status != PENNA_OK)
        return context_end_call(context, NULL, status);
    status = check(context, values, count, type, op, stream);
    if (platform->settings.check_calls)
        status = agree_on_call(context, count, type, op, status);
    if (status != PENNA_OK && platform->settings.check_calls)
        return context_end_call(context, NULL, status);

    if (status == PENNA_OK) {
        reduction->values = values;
        reduction->count = count * numbers_in(type, &reduction->number);
        reduction->op = (enum pgas_op)op;
        reduction->signature = (uint64_t)count << 8 | (uint64_t)op << 4 | (uint64_t)-type;
    } else {
        pgas_error_keep(&refusal, PGAS_FAIL(status, "%s: %s", __func__, pgas_message()));
        reduction->count = 0;
        reduction->signature = 0;
    }
    return context_end_call(context, &refusal, run(context, stream));
}
