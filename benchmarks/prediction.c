#include "benchmarks/prediction.h"

#include "decomp/backends/pgas/grouping.h"
#include "decomp/backends/pgas/rounds.h"
#include "decomp/backends/pgas/schedule.h"
#include "decomp/copy/tiles.h"
#include "decomp/geometry/halo.h"
#include "pgas/base/clock.h"

#include <stdlib.h>
#include <string.h>

static penna_status traffic_of(const struct scenario *scenario, int rank, struct traffic *traffic)
{
    const int64_t width = scenario->from->halo_low[0];
    const struct halo halo = {
        scenario->from, {width, width, width}, {width, width, width}, {true, true, true}, false};

    return scenario->to ? traffic_of_transpose(scenario->from, scenario->to, rank, traffic)
                        : traffic_of_halo(&halo, rank, traffic);
}

static void note_size(int64_t range[2], int64_t bytes)
{
    if (bytes == 0)
        return;
    range[0] = range[0] ? min64(range[0], bytes) : bytes;
    range[1] = max64(range[1], bytes);
}

static int64_t traffic_bytes(const struct traffic *traffic)
{
    size_t bytes = 0;

    for (const struct link *link = traffic->links; link < traffic->links + traffic->count; link++)
        bytes += sizeof *link + (link->sends.capacity + link->receives.capacity) * sizeof(struct move);
    return (int64_t)bytes;
}

static void count_pieces(const struct exchange *exchange, struct prediction *made)
{
    made->peers = exchange->traffic.count - 1;
    made->table_bytes = traffic_bytes(&exchange->traffic);
    for (int i = 0; i < exchange->traffic.count; i++) {
        const struct link *link = &exchange->traffic.links[i];
        const int64_t bytes = link->sends.cells * (int64_t)wire_element(exchange) * exchange->fields;

        if (i == exchange->traffic.self)
            continue;
        note_size(made->pieces, bytes);
        made->sent_bytes += bytes;
        made->remote_peers += link_is_remote(exchange, link);
        made->remote_bytes += link_is_remote(exchange, link) ? bytes : 0;
    }
}

/** A GPU has a copy of the tables of links and puts, and its own form of the boxes. */
static int64_t schedule_bytes(const struct schedule *schedule, const struct exchange *exchange, bool on_gpu)
{
    const struct copy_list *copies = &schedule->copies;
    const size_t links =
        (size_t)exchange->traffic.count * (sizeof(struct channel) + sizeof(struct remote_link));
    const size_t puts = (size_t)schedule->puts * sizeof *schedule->put_bytes;
    const size_t lists =
        (size_t)schedule->phase_links.starts[phase_count(schedule->rounds)] * sizeof(int32_t);

    return (int64_t)((links + puts) * (1 + on_gpu) + lists +
                     copies->section_capacity * sizeof *copies->sections +
                     copies->capacity * sizeof *copies->boxes +
                     (on_gpu ? copies->count * sizeof(struct tile_box) : 0));
}

static penna_status add_schedule(const struct exchange *exchange, bool on_gpu, struct prediction *made)
{
    struct schedule schedule = {0};
    struct prepared prepared = {0};
    const penna_status status =
        schedule_predict(&schedule, exchange, &prepared, on_gpu ? CUDA_RING_BYTES : HOST_RING_BYTES);

    for (int64_t i = 0; i < schedule.puts && status == PENNA_OK; i++) {
        note_size(made->put_bytes, schedule.put_bytes[i]);
        made->puts += schedule.put_bytes[i] > 0 ? exchange->fields : 0;
    }
    made->rounds += schedule.rounds;
    made->buffer_bytes += prepared.staging_bytes + prepared.message_bytes;
    if (status == PENNA_OK)
        made->table_bytes += prepared.mailbox_bytes + schedule_bytes(&schedule, exchange, on_gpu);
    schedule_release(&schedule, exchange);
    return status;
}

/** Adds the moves of one @p member of a group of @p size. A peer's group's first rank stands for its
 * aggregator. */
static penna_status add_moves(const struct scenario *scenario, int member, int size,
                              struct group_move **moves, size_t *count)
{
    struct traffic traffic = {0};
    penna_status status = traffic_of(scenario, member, &traffic);
    struct group_port *ports = pgas_calloc((size_t)traffic.count, sizeof *ports);
    struct group_move *more =
        ports ? realloc(*moves, (*count + aggregation_list(&traffic, ports, NULL) + 1) * sizeof *more) : NULL;

    *moves = more ? more : *moves;
    if (status == PENNA_OK && !more)
        status = PGAS_FAIL(PENNA_NO_MEMORY, "out of host memory for the moves of a node");
    for (int i = 0; i < traffic.count && status == PENNA_OK; i++)
        ports[i].group = ports[i].aggregator =
            traffic.links[i].rank - traffic.links[i].rank % scenario->node_size % size;
    if (status == PENNA_OK)
        *count += aggregation_list(&traffic, ports, more + *count);
    free(ports);
    traffic_release(&traffic);
    return status;
}

static penna_status add_two_levels(const struct scenario *scenario, struct exchange exchange, int size,
                                   struct prediction *made)
{
    const struct rank_group group = grouping_group(&exchange.platform->team.node, size);
    struct traffic traffics[LEVEL_EXCHANGES] = {{0}};
    struct group_move *moves = NULL;
    size_t count = 0;
    int64_t cells[2] = {0};
    penna_status status = PENNA_OK;

    for (int i = 0; i < group.count && status == PENNA_OK; i++)
        status = add_moves(scenario, group.ranks[i], group.count, &moves, &count);
    if (status == PENNA_OK && moves) {
        grouping_assign(&exchange.platform->team.node, &group, moves, count);
        status = aggregation_traffics(&group, moves, count, 0, traffics, cells);
    }
    free(moves);
    made->buffer_bytes = (cells[0] + cells[1]) * (int64_t)exchange.element * exchange.fields;
    for (int step = GATHER; step < LEVEL_EXCHANGES; step++) {
        const struct exchange inner = grouping_exchange(&exchange, step, traffics[step]);

        if (status == PENNA_OK)
            status = add_schedule(&inner, scenario->on_gpu, made);
        made->table_bytes += traffic_bytes(&traffics[step]);
        traffic_release(&traffics[step]);
    }
    return status;
}

penna_status predict(const struct scenario *scenario, struct prediction *prediction)
{
    const int node_size = (int)min64(scenario->node_size, tiling_ranks(&scenario->from->tiling));
    const struct pgas_space space = {.asynchronous = scenario->on_gpu};
    struct platform platform = {
        .team.space = &space,
        .team.node = {.local_size = node_size,
                      .members = pgas_calloc((size_t)node_size, sizeof(struct pgas_member))}};
    struct exchange exchange = {.platform = &platform,
                                .element = scenario->element,
                                .fields = scenario->fields,
                                .in_place = scenario->in_place,
                                .narrow_wire = scenario->narrow_wire};
    penna_status status = platform.team.node.members ? settings_read(&platform.settings) : PENNA_NO_MEMORY;

    *prediction = (struct prediction){.planning_seconds = -pgas_now()};
    for (int rank = 0; rank < node_size && status == PENNA_OK; rank++) {
        platform.team.node.members[rank].rank = rank;
        memcpy(platform.team.node.members[rank].device, &rank, sizeof rank); /* each has a GPU of its own */
    }
    if (status == PENNA_OK)
        status = traffic_of(scenario, 0, &exchange.traffic);
    if (status == PENNA_OK) {
        const int size = grouping_size(grouping_needed(&exchange));

        count_pieces(&exchange, prediction);
        prediction->levels = size > 0 ? 2 : 1;
        status = size > 0 ? add_two_levels(scenario, exchange, size, prediction)
                          : add_schedule(&exchange, scenario->on_gpu, prediction);
    }
    prediction->planning_seconds += pgas_now();
    prediction->array_bytes =
        (int64_t)scenario->element * scenario->fields *
        max64(layout_array(scenario->from, 0).count, scenario->to ? layout_array(scenario->to, 0).count : 0);
    traffic_release(&exchange.traffic);
    free(platform.team.node.members);
    return status;
}
