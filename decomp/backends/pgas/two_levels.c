/* An exchange in two levels is the three of geometry/aggregation.h, each by the "pgas" backend. The staging
 * holds each field of the aggregator's send buffer, then of its receive buffer, and then the three's own
 * staging. */
#include "decomp/backends/pgas/two_levels.h"

#include "decomp/backends/pgas/grouping.h"
#include "decomp/backends/pgas/mailboxes.h"

#include <stdlib.h>

struct two_levels {
    struct exchange exchanges[LEVEL_EXCHANGES];
    struct prepared prepared[LEVEL_EXCHANGES];
    int64_t field_bytes[2]; /* of the two buffers */

    int step;
    struct call call; /* of that step */
    struct pgas_error error;
    uint64_t failed; /* whether there is one */
};

/** Collective. Gives each member of a @p group the moves of all, in @p all, which the caller frees. */
static penna_status share_moves(const struct exchange *exchange, const struct rank_group *group,
                                const struct group_port theirs[], struct group_move **all, size_t *count)
{
    struct pgas_group *ranks = &exchange->platform->group;
    int64_t most = (int64_t)aggregation_list(&exchange->traffic, theirs, NULL);
    penna_status status = pgas_agree_on_largest(ranks, PENNA_OK, &most, 1);

    if (status != PENNA_OK)
        return status;

    const size_t half = (size_t)most * (size_t)group->count;
    struct group_move *parts = pgas_calloc(2 * half, sizeof *parts);
    for (int i = 0; i < group->count && parts; i++)
        aggregation_list(&exchange->traffic, theirs, parts + i * most);
    status = pgas_sendrecv(ranks, parts ? PENNA_OK : PENNA_NO_MEMORY, group->ranks, (size_t)group->count,
                           parts, (size_t)most * sizeof *parts);
    *all = ranks->abandoned ? NULL : parts;
    *count = 0;
    for (size_t i = 0; i < half && parts && status == PENNA_OK; i++)
        if (cells_in(parts[half + i].move.extent) > 0) /* the rest is padding */
            parts[(*count)++] = parts[half + i];
    return pgas_agree(ranks, status); // NOLINT(clang-analyzer-unix.Malloc): MPI may still write there
}

/** Collective. Tells each peer its one of the first half of the @p ports, and assigns the group's moves. */
static penna_status learn_ports(const struct exchange *exchange, const struct rank_group *group,
                                struct group_port ports[], struct group_move **moves, size_t *count)
{
    penna_status status = swap_with_links(exchange, ports, sizeof *ports);

    free(*moves);
    *moves = NULL;
    if (status == PENNA_OK)
        status = share_moves(exchange, group, ports + exchange->traffic.count, moves, count);
    if (status == PENNA_OK)
        grouping_assign(&exchange->platform->team.node, group, *moves, *count);
    return status;
}

/** Collective. Peers first learn each other's groups, and then the aggregators that those have chosen. */
static penna_status make_traffics(const struct exchange *exchange, const struct rank_group *group,
                                  struct traffic traffics[LEVEL_EXCHANGES], int64_t cells[2])
{
    struct pgas_group *ranks = &exchange->platform->group;
    struct group_port *ports = pgas_calloc(2 * (size_t)exchange->traffic.count, sizeof *ports);
    struct group_move *moves = NULL;
    size_t count = 0;

    for (int i = 0; i < exchange->traffic.count && ports; i++)
        ports[i].group = group->ranks[0];

    penna_status status = learn_ports(exchange, group, ports, &moves, &count);
    for (size_t i = 0; i < count && ports && moves && status == PENNA_OK; i++)
        if (moves[i].member == ranks->rank)
            ports[moves[i].link] = moves[i].ours;
    if (status == PENNA_OK)
        status = learn_ports(exchange, group, ports, &moves, &count);
    if (status == PENNA_OK)
        status = pgas_agree(ranks, aggregation_traffics(group, moves, count, ranks->rank, traffics, cells));
    free(moves);
    if (!ranks->abandoned)
        free(ports);
    return status; // NOLINT(clang-analyzer-unix.Malloc): MPI may still write there
}

/** Collective. */
static penna_status agree_on_group_size(const struct exchange *exchange, int *size)
{
    struct grouping_needs needs = grouping_needed(exchange);
    const penna_status status = pgas_agree_on_largest(&exchange->platform->group, PENNA_OK, (int64_t *)&needs,
                                                      sizeof needs / sizeof(int64_t));

    *size = status == PENNA_OK ? grouping_size(needs) : 0;
    return status;
}

/** Collective. Makes the three exchanges. */
static penna_status divide(const struct exchange *exchange, struct prepared *prepared)
{
    struct two_levels *state = prepared->state;
    struct traffic traffics[LEVEL_EXCHANGES] = {{0}};
    int64_t cells[2] = {0};
    int size = 0;
    penna_status status = agree_on_group_size(exchange, &size);

    if (status != PENNA_OK)
        return status;

    const struct rank_group group = grouping_group(&exchange->platform->team.node, size);
    status = make_traffics(exchange, &group, traffics, cells);
    for (int step = GATHER; step < LEVEL_EXCHANGES; step++)
        state->exchanges[step] = grouping_exchange(exchange, step, traffics[step]);
    for (int i = 0; i < 2; i++)
        state->field_bytes[i] = round_up(cells[i] * (int64_t)exchange->element, PGAS_ALIGNMENT);
    prepared->aggregated_ranks = group.count;
    return status;
}

/** The offset in the staging of a @p field in one of the two buffers; with a @p buffer of 2, of their end. */
static int64_t buffer_offset(const struct two_levels *state, int buffer, int field)
{
    int64_t offset = 0;

    for (int i = 0; i < 2 && i <= buffer; i++)
        offset += state->field_bytes[i] * (i < buffer ? state->exchanges->fields : field);
    return offset;
}

static penna_status two_levels_prepare(const struct exchange *exchange, struct prepared *prepared)
{
    struct two_levels *state = prepared->state;
    const struct backend *const *pgas = backends;
    penna_status status = divide(exchange, prepared);

    while (!backend_answers_to(*pgas, exchange->platform, "pgas"))
        pgas++;
    if (status == PENNA_OK && !prepared->sizing)
        status = backend_connect_peers(&exchange->platform->team,
                                       (struct exchange *[]){&state->exchanges[ACROSS]}, 1);
    for (int step = GATHER; step < LEVEL_EXCHANGES && status == PENNA_OK; step++) {
        const struct prepared *inner = &state->prepared[step];

        status = backend_prepare(*pgas, &state->exchanges[step], prepared->sizing, &state->prepared[step]);
        prepared->mailbox_bytes += inner->mailbox_bytes;
        prepared->staging_bytes =
            max64(prepared->staging_bytes, buffer_offset(state, 2, 0) + inner->staging_bytes);
        prepared->message_bytes = max64(prepared->message_bytes, inner->message_bytes);
        prepared->call_failed = inner->call_failed;
    }
    return status;
}

/** A step that follows a failed one is aborted, so that the peers hear of it and take no stale cells. */
static penna_status begin_step(struct two_levels *state, const struct call *whole, int step)
{
    const struct prepared *prepared = &state->prepared[step];
    struct call *call = &state->call;

    state->step = step;
    *call = *whole;
    call->exchange = &state->exchanges[step];
    call->in_place = false;
    call->peer_accessible |= step != SCATTER;
    call->progress = 0;
    if (step != GATHER)
        call->earlier_failed = prepared[-1].call_failed ? prepared[-1].call_failed : &state->failed;
    for (int field = 0; field < call->fields; field++) {
        if (step != GATHER)
            call->in[field] = (char *)whole->staging + buffer_offset(state, step - 1, field);
        if (step != SCATTER) {
            call->out[field] = (char *)whole->staging + buffer_offset(state, step, field);
            call->targets[field] = whole->staging_address + (uint64_t)buffer_offset(state, step, field);
        }
    }
    call->staging = whole->staging ? (char *)whole->staging + buffer_offset(state, 2, 0) : NULL;
    call->staging_address += (uint64_t)buffer_offset(state, 2, 0);
    return prepared->backend->begin(prepared->state, call);
}

static penna_status two_levels_begin(void *own, struct call *call)
{
    struct two_levels *state = own;

    state->error.status = PENNA_OK;
    state->failed = 0;
    call->route = PENNA_ROUTE_STAGED;
    return begin_step(state, call, GATHER);
}

static penna_status two_levels_advance(void *own, struct call *call, bool *done)
{
    struct two_levels *state = own;

    for (;;) {
        const struct prepared *prepared = &state->prepared[state->step];
        bool step_done = !prepared->backend->advance;

        if (!step_done)
            pgas_error_keep(&state->error,
                            prepared->backend->advance(prepared->state, &state->call, &step_done));
        state->failed = state->error.status != PENNA_OK;
        call->awaited = state->call.awaited;
        call->progress += state->call.progress + step_done;
        state->call.progress = 0;
        if (!step_done)
            return PENNA_OK;
        *done = state->step == SCATTER;
        if (*done)
            return pgas_error_take(&state->error);

        const penna_status status = begin_step(state, call, state->step + 1);
        if (status != PENNA_OK)
            return status;
    }
}

static void two_levels_release(const struct exchange *exchange, void *own)
{
    struct two_levels *state = own;

    (void)exchange;
    for (int step = GATHER; step < LEVEL_EXCHANGES; step++) {
        backend_release(&state->exchanges[step], &state->prepared[step]);
        traffic_release(&state->exchanges[step].traffic);
    }
}

#define TWO_LEVELS(enqueues)                                                                     \
    {                                                                                            \
        .only_enqueues = (enqueues), .state_bytes = sizeof(struct two_levels),                   \
        .prepare = two_levels_prepare, .begin = two_levels_begin, .advance = two_levels_advance, \
        .release = two_levels_release                                                            \
    }

penna_status two_levels_choose(const struct exchange *exchange, const struct backend **backend)
{
    static const struct backend rows[] = {TWO_LEVELS(false), TWO_LEVELS(true)};
    int size = 0;
    const penna_status status =
        backend_uses_network(*backend, exchange->platform) ? agree_on_group_size(exchange, &size) : PENNA_OK;

    if (size > 0)
        *backend = &rows[(*backend)->only_enqueues];
    return status;
}
