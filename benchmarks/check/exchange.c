#include "benchmarks/check/exchange.h"

#include "benchmarks/bench.h"
#include "benchmarks/check/guard.h"
#include "benchmarks/check/pattern.h"
#include "pgas/base/arithmetic.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HOST_BYTES = 4 << 20, GPU_BYTES = 32 << 20, SAMPLES = 3 };

struct exchange {
    struct session *session;
    struct row *row;
    struct pattern pattern;
    penna_layout *layouts[2]; /* of the input and the output, as are the next two */
    size_t bytes[2];
    void *arrays[2];
    penna_plan *plan;
};

/** A node that is smaller than the next receives several lines on each rank, so they are shortened to match.
 */
static penna_status choose_pattern(struct exchange *exchange, enum pattern_kind kind, int64_t words)
{
    struct session *session = exchange->session;
    struct pgas_group *group = &session->group;
    const struct pattern whole = pattern_make(kind, session->nodes, group->size, group->rank, words);
    int64_t lines = kind == PATTERN_NEXT_NODE ? whole.extent[1] : 1;
    const penna_status status = pgas_agree_on_largest(group, PENNA_OK, &lines, 1);

    exchange->pattern =
        pattern_make(kind, session->nodes, group->size, group->rank, divide_up(words, max64(1, lines)));
    return status;
}

static penna_status make_plan(struct exchange *exchange)
{
    const struct pattern *pattern = &exchange->pattern;
    const int64_t start[] = {0, pattern->line, 0};
    const int64_t extent[] = {pattern->dims[0], 1, 1};
    const penna_plan_options options = {.size = sizeof options,
                                        .backend = exchange->row->is_default ? NULL : exchange->row->backend};
    penna_context *context = exchange->session->context;
    penna_layout **layouts = exchange->layouts;

    guard_step("making a plan");
    exchange->bytes[0] = (size_t)extent[0] * sizeof(uint64_t);
    exchange->bytes[1] = (size_t)(pattern->extent[0] * pattern->extent[1]) * sizeof(uint64_t);

    penna_status status = penna_layout_brick(context, pattern->dims, start, extent, NULL, &layouts[0]);
    if (status == PENNA_OK)
        status =
            penna_layout_brick(context, pattern->dims, pattern->start, pattern->extent, NULL, &layouts[1]);
    if (status == PENNA_OK)
        status = penna_plan_transpose(layouts[0], layouts[1], PENNA_I64, &options, &exchange->plan);
    return from_penna(status);
}

static penna_status allocate(struct exchange *exchange, int end)
{
    struct session *session = exchange->session;
    const size_t bytes = exchange->bytes[end];

    guard_step("allocating arrays");
    if (exchange->row->arrays == PENNA_ARRAYS_HEAP)
        return from_penna(penna_alloc(session->context, bytes, &exchange->arrays[end]));

    const penna_status status = pgas_agree(
        &session->group, session->device->space->allocate(PGAS_IN_SPACE, bytes, &session->plain[end]));
    exchange->arrays[end] = session->plain[end];
    if (status != PENNA_OK || exchange->row->arrays == PENNA_ARRAYS_PLAIN)
        return status;
    return from_penna(penna_register(session->context, exchange->arrays[end], bytes));
}

static penna_status release(struct exchange *exchange)
{
    struct session *session = exchange->session;

    guard_step("destroying the plan");

    penna_status status = penna_plan_destroy(exchange->plan);
    for (int end = 0; end < 2 && status == PENNA_OK; end++) {
        status = penna_layout_destroy(exchange->layouts[end]);
        if (status == PENNA_OK && exchange->row->arrays == PENNA_ARRAYS_HEAP)
            status = penna_free(session->context, exchange->arrays[end]);
        if (status == PENNA_OK && exchange->row->arrays == PENNA_ARRAYS_REGISTERED)
            status = penna_unregister(session->context, exchange->arrays[end]);
    }
    for (int end = 0; end < 2 && status == PENNA_OK; end++) {
        session->device->space->release(PGAS_IN_SPACE, session->plain[end]);
        session->plain[end] = NULL;
    }
    return from_penna(status);
}

/** The slowest rank's @p seconds for one of so many calls. The synchronisation reports a call that failed. */
static penna_status run(const struct exchange *exchange, int calls, double *seconds)
{
    struct session *session = exchange->session;
    void *stream = session->device->stream;
    const double began = MPI_Wtime();

    guard_step("exchanging");
    for (int call = 0; call < calls; call++)
        penna_transpose(exchange->plan, 1, &exchange->arrays[0], &exchange->arrays[1], stream);

    penna_status status = from_penna(penna_context_synchronize(session->context, stream));
    if (status != PENNA_OK)
        return status;

    int64_t nanoseconds = 1 + (int64_t)(1e9 * (MPI_Wtime() - began));
    status = pgas_agree_on_largest(&session->group, PENNA_OK, &nanoseconds, 1);
    *seconds = 1e-9 * (double)nanoseconds / calls;
    return status;
}

/** Never 0, and another for each cell and each @p pass. */
static uint64_t word_at(const struct pattern *pattern, int64_t x, int64_t line, int64_t pass)
{
    return (uint64_t)((pass * pattern->dims[1] + line) * pattern->dims[0] + x + 1) *
           UINT64_C(0x9e3779b97f4a7c15);
}

static penna_status compare(const struct exchange *exchange, const uint64_t words[], int64_t pass)
{
    const struct session *session = exchange->session;
    const struct pattern *pattern = &exchange->pattern;

    for (int64_t line = pattern->start[1]; line < pattern->start[1] + pattern->extent[1]; line++) {
        int64_t wrong = 0;

        for (int64_t x = pattern->start[0]; x < pattern->start[0] + pattern->extent[0]; x++)
            wrong += *words++ != word_at(pattern, x, line, pass);
        if (wrong > 0)
            return PGAS_FAIL(WRONG_DATA, "%lld of the %lld words from rank %d did not arrive intact",
                             (long long)wrong, (long long)pattern->extent[0],
                             pattern_owner(session->nodes, session->group.size, line));
    }
    return PENNA_OK;
}

/** Each pass has other words, so those that an earlier one left in an array or a buffer are wrong. */
static penna_status verify(const struct exchange *exchange)
{
    struct session *session = exchange->session;
    const struct pattern *pattern = &exchange->pattern;
    static int64_t passes;
    int64_t pass = passes + 1;
    double seconds = 0;
    penna_status status = pgas_agree_on_largest(&session->group, PENNA_OK, &pass, 1);
    uint64_t *words =
        must_allocate((size_t)max64((int64_t)exchange->bytes[0], (int64_t)exchange->bytes[1]), 1);

    guard_step("verifying");
    passes = pass;
    for (int64_t x = 0; x < pattern->dims[0]; x++)
        words[x] = word_at(pattern, x, pattern->line, pass);
    if (status == PENNA_OK)
        status = pgas_agree(&session->group,
                            pgas_transfer(session->device, exchange->arrays[0], words, exchange->bytes[0]));
    if (status == PENNA_OK)
        status = run(exchange, 1, &seconds);
    if (status == PENNA_OK) {
        status = pgas_transfer(session->device, words, exchange->arrays[1], exchange->bytes[1]);
        status = pgas_agree(&session->group, status == PENNA_OK ? compare(exchange, words, pass) : status);
    }
    free(words);
    return status;
}

/** A sample ends with a synchronisation of all ranks, which the time of one call includes. So the number of
 * calls is set twice. */
static penna_status time_calls(const struct exchange *exchange, double *seconds)
{
    double samples[SAMPLES] = {0};
    penna_status status = run(exchange, 1, seconds);

    if (status == PENNA_OK)
        status = run(exchange, timing_repeats(*seconds), seconds);
    for (int i = 0; i < SAMPLES && status == PENNA_OK; i++)
        status = run(exchange, timing_repeats(*seconds), &samples[i]);
    *seconds = median(samples, SAMPLES);
    return status;
}

/** Also gives the most bytes that any rank @p sent in a call. */
static penna_status measure(struct session *session, struct row *row, enum pattern_kind kind, int64_t words,
                            double *seconds, int64_t *sent)
{
    struct exchange exchange = {.session = session, .row = row};
    penna_plan_info info = {.size = sizeof info};
    penna_status status = choose_pattern(&exchange, kind, words);

    if (status == PENNA_OK)
        status = make_plan(&exchange);
    if (status != PENNA_OK)
        return status;
    must(penna_plan_query(exchange.plan, &info));
    snprintf(row->backend, sizeof row->backend, "%s", info.backend);
    *sent = info.sent_bytes;
    status = pgas_agree_on_largest(&session->group, PENNA_OK, sent, 1);
    if (status == PENNA_OK && *sent == 0 && session->group.size > 1)
        status =
            PGAS_FAIL(PENNA_SYSTEM_ERROR, "no rank has such a peer: which ranks map each other has changed");
    for (int end = 0; end < 2 && status == PENNA_OK; end++)
        status = allocate(&exchange, end);
    if (status == PENNA_OK)
        status = verify(&exchange);
    if (status == PENNA_OK)
        status = time_calls(&exchange, seconds);
    if (status == PENNA_OK)
        status = verify(&exchange);
    return status == PENNA_OK ? release(&exchange) : status;
}

penna_status exchange_measure(struct session *session, struct row *row)
{
    const bool remote = row->peers == PEERS_REMOTE;
    const int64_t words =
        (row->memory == PENNA_MEMORY_HOST ? HOST_BYTES : GPU_BYTES) / (int64_t)sizeof(uint64_t);
    double seconds = 0;
    int64_t sent = 0;
    penna_status status =
        measure(session, row, remote ? PATTERN_NEXT_NODE : PATTERN_NEXT_RANK, 1, &row->latency, &sent);

    if (status == PENNA_OK)
        status =
            measure(session, row, remote ? PATTERN_NEXT_NODE : PATTERN_ALL_PAIRS, words, &seconds, &sent);
    row->bandwidth = status == PENNA_OK ? (double)sent / seconds : 0;
    return status;
}
