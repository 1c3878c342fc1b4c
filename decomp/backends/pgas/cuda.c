/* The "pgas" backend on a GPU: it shapes the kernel's grid, and only ever enqueues. */
#include "decomp/backends/pgas/kernel.h"
#include "decomp/backends/pgas/schedule.h"
#include "decomp/copy/cuda.h"
#include "pgas/memory/cuda_calls.h"

#include <stdio.h> //K
#include <stdlib.h>
#include <string.h>

enum { RING_BYTES = 48 << 20 };

static int knob(const char *name, int fallback)
{
    return getenv(name) ? atoi(getenv(name)) : fallback;
}

struct runner {
    struct schedule schedule;
    struct exchange_launch launch;
    bool permutes;
    int crews;
    int split;
    int per_crew;
};

static penna_status make_state(struct exchange *exchange, struct runner *runner)
{
    const struct pgas_team *team = &exchange->platform->team;
    const size_t channel_bytes = (size_t)exchange->traffic.count * sizeof(struct channel);
    void *memory = NULL;
    penna_status status = team->space->allocate(PGAS_IN_SPACE, sizeof(struct kernel_state) + channel_bytes, &memory);

    if (status != PENNA_OK)
        return status;
    struct kernel_state *state = memory;
    runner->launch.state = state;
    exchange->spoiled = &state->spoiled;
    runner->launch.channels = (struct channel *)(state + 1);
    status = team->space->transfer(&team->device, state, NULL, sizeof *state);
    if (status != PENNA_OK)
        return status;
    return team->space->transfer(&team->device, state + 1, runner->schedule.channels, channel_bytes);
}

static penna_status make_launch(struct exchange *exchange, struct runner *runner)
{
    const struct pgas_team *team = &exchange->platform->team;
    const struct tile_list *tiled = runner->schedule.copies.compiled;
    int blocks = 0;

    runner->permutes = tiled->permutes;
    runner->crews = knob("K_CREWS", MOST_CREWS);
    runner->split = knob("K_SPLIT", 0);
    runner->per_crew = knob("K_PER_CREW", 4);
    const penna_status status =
        pgas_cuda(exchange_kernel_load(runner->crews, runner->permutes, &blocks), "loading the exchange kernel");
    runner->launch = (struct exchange_launch){
        .flags = knob("K_FLAGS", 0), //K
        .sections = tiled->memory,
        .direct = tiled->sections[0],
        .refusal = exchange->platform->refusal,
        .links = exchange->traffic.count,
        .self = exchange->traffic.self,
        .rounds = runner->schedule.rounds,
        .resident = (unsigned)max64(1, blocks * team->device.multiprocessors / team->node.device_ranks),
    };
    return status == PENNA_OK ? make_state(exchange, runner) : status;
}

static penna_status cuda_prepare(struct exchange *exchange)
{
    struct runner *runner = pgas_calloc(1, sizeof *runner);

    exchange->state = runner;
    const penna_status status = schedule_create(runner ? &runner->schedule : NULL, exchange, RING_BYTES,
                                                runner ? PENNA_OK : PENNA_NO_MEMORY);
    if (status != PENNA_OK || !runner)
        return status;
    return pgas_agree(&exchange->platform->group, make_launch(exchange, runner));
}

static penna_status launch(struct runner *runner, int parts, int64_t blocks, int crews, void *stream)
{
    runner->launch.parts = parts;
    return pgas_cuda(exchange_kernel_launch(&runner->launch, (unsigned)blocks, crews,
                                            runner->permutes && (parts & PART_MOVE), stream),
                     "launching an exchange");
}

static penna_status cuda_begin(struct exchange *exchange)
{
    struct runner *runner = exchange->state;
    struct exchange_launch *arguments = &runner->launch;
    const struct call *call = &exchange->call;
    const size_t fields = (size_t)call->fields;
    const struct tile_list *tiled = runner->schedule.copies.compiled;
    int64_t tiles = tiled->sections[0].tiles;

    arguments->view = exchange->platform->team.view;
    arguments->fields = call->fields;
    arguments->arrival = schedule_arrival(exchange);
    arguments->staging = call->staging;
    arguments->staging_address = call->staging_address;
    memcpy(arguments->in, call->in, fields * sizeof *call->in);
    memcpy(arguments->out, call->out, fields * sizeof *call->out);
    memcpy(arguments->targets, call->targets, fields * sizeof *call->targets);
    if (fields == 0)
        return launch(runner, PART_GREET, 1, 1, call->stream);

    if (arguments->arrival != ARRIVE_DIRECT)
        tiles = max64(tiles, tiled->sections[step_count(arguments->rounds) - 1].tiles);
    tiles = max64(1, tiles * call->fields);
    if (!runner->split || arguments->arrival != ARRIVE_DIRECT)
    {
        const int64_t blocks = min64(tiles, min64(arguments->resident, call->overlaps ? 33 : 9999));
        return launch(runner, PART_GREET | PART_MOVE, blocks, (int)min64(runner->crews, divide_up(tiles, blocks)), call->stream);
    }

    const penna_status status = launch(runner, PART_GREET, 1, 1, call->stream);
    if (status != PENNA_OK)
        return status;
    return launch(runner, PART_MOVE, divide_up(tiles, runner->crews * runner->per_crew), runner->crews, call->stream);
}

static penna_status cuda_advance(struct exchange *exchange, bool *done)
{
    (void)exchange;
    *done = true;
    return PENNA_OK;
}

static void cuda_release(struct exchange *exchange)
{
    struct runner *runner = exchange->state;

    if (!runner)
        return;
    if ((runner->launch.flags & 2) && exchange->platform->group.rank == 0) { struct kernel_state s; cudaMemcpy(&s, runner->launch.state, sizeof s, cudaMemcpyDefault); for (int i = 1; i < 8 && s.epoch; i++) printf(" %.2f", 1e-3 * (double)(int64_t)(s.marks[i] - s.marks[i - 1]) / (double)s.epoch); printf("\n"); } //K
    pgas_space_cuda.release(PGAS_IN_SPACE, runner->launch.state);
    schedule_release(&runner->schedule, exchange);
    free(runner);
}

const struct backend backend_pgas_cuda = {
    .name = "pgas",
    .summary = PGAS_BACKEND_SUMMARY,
    .space = &pgas_space_cuda,
    .uses_heap = true,
    .only_enqueues = true,
    .accepts = schedule_accepts,
    .prepare = cuda_prepare,
    .begin = cuda_begin,
    .advance = cuda_advance,
    .release = cuda_release,
};
