/* The "pgas" backend on a GPU: it chooses the kernel and its grid, and only ever enqueues. */
#include "decomp/copy/cuda.h"
#include "decomp/backends/pgas/schedule.h"
#include "decomp/backends/pgas/whole_exchange.h"
#include "decomp/backends/solver_kernel.h"
#include "pgas/memory/cuda_calls.h"

#include <string.h>

enum {
    MOST_UNITS_OF_A_THREAD = 16, /* beyond that, tiles are faster than a list */
    UNITS_BESIDE_SOLVER = 4,     /* for each thread of an exchange inside the solver's kernel */
    OVERLAPPED_FRACTION = 4      /* overlapping the solver, an exchange takes its share of SMs over this */
};

struct cuda_state {
    struct schedule schedule;
    struct exchange_launch launch;
};

static penna_status make_state(const struct exchange *exchange, struct cuda_state *state)
{
    enum { STATE, CHANNELS, OUTPUTS, REMOTE_LINKS, PUT_BYTES, PARTS };
    const struct pgas_team *team = &exchange->platform->team;
    const struct schedule *schedule = &state->schedule;
    const size_t links = (size_t)exchange->traffic.count;
    const size_t remote = schedule->put_bytes ? links : 0;
    const struct {
        const void *table; /* NULL for zeros */
        size_t bytes;
    } parts[PARTS] = {
        [STATE] = {NULL, sizeof(struct kernel_state)},
        [CHANNELS] = {schedule->channels, links * sizeof *schedule->channels},
        [OUTPUTS] = {NULL, links * (size_t)exchange->fields * sizeof(char *)},
        [REMOTE_LINKS] = {schedule->remote, remote * sizeof *schedule->remote},
        [PUT_BYTES] = {schedule->put_bytes, (size_t)schedule->puts * sizeof *schedule->put_bytes},
    };
    void *places[PARTS] = {NULL};
    size_t bytes = 0;

    for (int i = STATE; i < PARTS; i++)
        bytes += parts[i].bytes;

    penna_status status = team->space->allocate(PGAS_IN_SPACE, bytes, &places[STATE]);
    state->launch.state = places[STATE];
    for (int i = STATE; i < PARTS && parts[i].bytes > 0 && status == PENNA_OK; i++) {
        if (i > STATE)
            places[i] = (char *)places[i - 1] + parts[i - 1].bytes;
        status = pgas_transfer(&team->device, places[i], parts[i].table, parts[i].bytes);
    }
    if (status != PENNA_OK)
        return status;
    state->launch.channels = places[CHANNELS];
    state->launch.outputs = places[OUTPUTS];
    state->launch.remote = places[REMOTE_LINKS];
    state->launch.put_bytes = places[PUT_BYTES];
    return PENNA_OK;
}

static penna_status make_launch(const struct exchange *exchange, struct cuda_state *state)
{
    const struct tile_list *tiled = state->schedule.copies.compiled;

    state->launch = (struct exchange_launch){
        .sections = tiled->memory,
        .direct = tiled->sections[0],
        .refusal = exchange->platform->refusal,
        .links = exchange->traffic.count,
        .self = exchange->traffic.self,
        .rounds = state->schedule.rounds,
        .version = 1,
    };

    penna_status status = unit_list_create(&state->schedule.copies, exchange->traffic.count, tiled->unit,
                                           &exchange->platform->team.device, &state->launch.listed);
    if (status == PENNA_OK)
        status = pgas_cuda(exchange_kernel_load(tiled, &state->launch.starts_early),
                           "loading the exchange kernel");
    if (status == PENNA_OK)
        status = pgas_cuda(small_kernel_load(tiled), "loading the exchange kernel");
    if (status == PENNA_OK)
        status = pgas_cuda(scatter_kernel_load(), "loading the exchange kernel");
    return status == PENNA_OK ? make_state(exchange, state) : status;
}

static penna_status cuda_prepare(const struct exchange *exchange, struct prepared *prepared)
{
    struct cuda_state *state = prepared->state;
    penna_status status = schedule_create(&state->schedule, exchange, prepared, CUDA_RING_BYTES, PENNA_OK);

    prepared->takes_kernel_work = !exchange_narrows(exchange);
    if (status != PENNA_OK || prepared->sizing)
        return status;
    status = pgas_agree(&exchange->platform->group, make_launch(exchange, state));
    prepared->call_failed = status == PENNA_OK ? &state->launch.state->call_failed : NULL;
    return status;
}

/** Penna's own blocks each take a whole multiprocessor. */
static int64_t most_blocks(const struct call *call)
{
    const int share = solver_kernel_most_blocks(call->exchange->platform, 1);

    return max64(1, call->overlaps ? share / OVERLAPPED_FRACTION : share);
}

static penna_status produce_with_handshake(const struct exchange_launch *arguments, struct producer *producer)
{
    struct producer_launch launch = {
        .view = arguments->view,
        .state = arguments->state,
        .channels = arguments->channels,
        .refusal = arguments->refusal,
        .links = arguments->links,
        .self = arguments->self,
        .version = arguments->version,
        .fields = arguments->fields,
        .arrival = arguments->arrival,
    };

    memcpy(launch.targets, arguments->targets, (size_t)launch.fields * sizeof *launch.targets);
    return producer->produce(producer, (struct peer_outputs){.handshake = &launch});
}

/** If a producer's one kernel cannot be launched, the two around it still tell the peers. */
static penna_status run_producer(const struct exchange_launch *arguments, const struct call *call)
{
    const struct peer_outputs outputs = {arguments->outputs, arguments->links, NULL};
    struct pgas_error error = {0};

    if (call->producer->takes_handshake) {
        pgas_error_keep(&error, produce_with_handshake(arguments, call->producer));
        if (error.status == PENNA_OK)
            return PENNA_OK;
    }

    const penna_status status =
        pgas_cuda(ready_kernel_launch(arguments, call->stream), "launching an exchange");
    if (status != PENNA_OK)
        return status;
    if (error.status == PENNA_OK)
        pgas_error_keep(&error, call->producer->produce(call->producer, outputs));
    pgas_error_keep(&error, pgas_cuda(filled_kernel_launch(arguments, error.status != PENNA_OK, call->stream),
                                      "launching an exchange"));
    return pgas_error_take(&error);
}

/** The blocks for the kernel of small exchanges, or 0 if the call is not for that one. */
static int small_blocks(const struct call *call, const struct unit_list *listed)
{
    const int fields = call->fields;
    const int64_t units = max64(listed->counts[0], max64(listed->counts[1], listed->counts[2])) * fields;
    const int64_t blocks = min64(most_blocks(call), max64(1, divide_up(units, SMALL_THREADS)));

    if (!listed->memory || fields == 0 || fields * call->exchange->traffic.count > SMALL_ARRAYS)
        return 0;
    return units <= blocks * SMALL_THREADS * MOST_UNITS_OF_A_THREAD ? (int)blocks : 0;
}

static penna_status run_whole_exchange(const struct cuda_state *state, const struct call *call)
{
    const struct copy_list *copies = &state->schedule.copies;
    const struct indexed_work *indexed = &call->work->indexed;
    struct whole_exchange whole = {state->launch, *call->work,
                                   .unit = ((const struct tile_list *)copies->compiled)->unit};
    int64_t units = indexed->unit ? max64(indexed->gather.count, indexed->unpack.count) *
                                        indexed->cell_bytes / indexed->unit
                                  : 0;

    for (size_t i = 0; i < copies->section_count && !indexed->is_fused; i++)
        units = max64(units, copies->sections[i].bytes / min64(whole.unit, sizeof(double)));
    units = max64(1, units * call->fields);
    if (!call->kernel) {
        whole.blocks = (uint32_t)min64(most_blocks(call), divide_up(units, SCATTER_THREADS));
        return pgas_cuda(scatter_kernel_launch(&whole, call->stream), "launching an exchange");
    }

    penna_kernel_launch launch = solver_kernel_grid(call->exchange->platform, call->kernel,
                                                    divide_up(units, UNITS_BESIDE_SOLVER), call->stream);
    whole.blocks = (uint32_t)launch.exchange_blocks;
    whole.solver_blocks = (uint32_t)launch.blocks;
    launch.exchange = &whole;
    return solver_kernel_launch(call->kernel, &launch);
}

static penna_status launch_call(struct cuda_state *state, struct call *call)
{
    struct exchange_launch *arguments = &state->launch;
    const size_t fields = (size_t)call->fields;
    const struct tile_list *tiled = state->schedule.copies.compiled;
    const enum arrival arrival = schedule_arrival(&state->schedule, call);
    int64_t tiles = tiled->sections[0].tiles;

    arguments->version += arguments->fields != call->fields || arguments->arrival != arrival ||
                          arguments->staging_address != call->staging_address ||
                          memcmp(arguments->targets, call->targets, fields * sizeof *call->targets) != 0;
    arguments->view = call->exchange->platform->team.view;
    arguments->fields = call->fields;
    arguments->arrival = arrival;
    arguments->staging = call->staging;
    arguments->staging_address = call->staging_address;
    arguments->messages = call->messages;
    arguments->messages_address = call->messages_address;
    arguments->earlier_failed = call->earlier_failed;
    memcpy(arguments->in, call->in, fields * sizeof *call->in);
    memcpy(arguments->out, call->out, fields * sizeof *call->out);
    memcpy(arguments->targets, call->targets, fields * sizeof *call->targets);
    if (call->work && call->fields > 0)
        return run_whole_exchange(state, call);
    if (call->producer && call->fields > 0)
        return run_producer(arguments, call);

    const int small = small_blocks(call, &arguments->listed);
    if (small > 0)
        return pgas_cuda(small_kernel_launch(tiled, arguments, small, call->stream), "launching an exchange");
    for (int i = 1; i < phase_count(arguments->rounds) && call->route == PENNA_ROUTE_STAGED; i++)
        tiles = max64(tiles, tiled->sections[i].tiles);
    tiles = max64(1, tiles * call->fields);

    const int64_t blocks = min64(tiles, most_blocks(call));
    const int64_t groups = min64(MOST_GROUPS, divide_up(tiles, blocks));
    return pgas_cuda(exchange_kernel_launch(tiled, arguments, (int)blocks, (int)groups, call->stream),
                     "launching an exchange");
}

/** If the solver's kernel cannot be launched, the call is refused, so that the peers do not wait for it. */
static penna_status cuda_begin(void *state, struct call *call)
{
    const penna_status status = launch_call(state, call);

    if (status == PENNA_OK || !call->kernel || call->fields == 0)
        return status;

    struct pgas_error error = {0};
    pgas_error_keep(&error, status);
    call->fields = 0;
    launch_call(state, call);
    return pgas_error_take(&error);
}

static void cuda_release(const struct exchange *exchange, void *own)
{
    struct cuda_state *state = own;

    pgas_space_cuda.release(PGAS_IN_SPACE, state->launch.state);
    pgas_space_cuda.release(PGAS_IN_SPACE, state->launch.listed.memory);
    schedule_release(&state->schedule, exchange);
}

const struct backend backend_pgas_cuda = {
    .name = "pgas",
    .summary = PGAS_BACKEND_SUMMARY,
    .space = &pgas_space_cuda,
    .buffers = BUFFERS_FOR_NETWORK,
    .needs_mapping = true,
    .crosses_network = true,
    .stores_directly = true,
    .only_enqueues = true,
    .state_bytes = sizeof(struct cuda_state),
    .prepare = cuda_prepare,
    .begin = cuda_begin,
    .release = cuda_release,
};
