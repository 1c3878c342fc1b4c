#include "decomp/lists/tables.h"

#include "decomp/geometry/sort.h"

#include <stdlib.h>
#include <string.h>

/** What a ghost's rank tells its origin's. */
struct request {
    uint32_t index;
    uint32_t ghost;
    double shift[3];
};

/** The two kinds of packed cells that a rank has. */
enum { SENT, GHOSTS, KINDS };

struct builder {
    struct pgas_group *group;
    const struct ghosts *ghosts;
    uint32_t *packed_ghosts;
    struct pgas_pieces pieces[KINDS];
    struct request *requests; /* one for each cell that is sent */

    /* By link. */
    struct rank_list peers;
    int64_t (*counts)[KINDS];
    int64_t (*firsts)[KINDS]; /* this rank's, and then, after all those, each peer's for this rank */
};

static penna_status pack_ghosts(struct builder *builder)
{
    const struct ghosts *ghosts = builder->ghosts;
    uint32_t *ranks = pgas_calloc((size_t)ghosts->count, sizeof *ranks);

    for (int64_t i = 0; i < ghosts->count && ranks; i++)
        ranks[i] = ghosts->origins[i].rank;
    builder->packed_ghosts = ranks ? sorted_order(ranks, ghosts->count) : NULL;

    penna_status status = builder->packed_ghosts ? PENNA_OK : PENNA_NO_MEMORY;
    for (int64_t i = 0; i < ghosts->count && status == PENNA_OK; i++)
        status = pgas_pieces_add(&builder->pieces[GHOSTS], (int)ranks[builder->packed_ghosts[i]], 1);
    free(ranks);
    return status;
}

/** Collective. */
static penna_status trade_requests(struct builder *builder)
{
    const int64_t count = builder->ghosts->count;
    struct pgas_pieces *pieces = builder->pieces;
    struct request *own = NULL;
    penna_status status =
        pgas_find_senders(builder->group, pack_ghosts(builder), &pieces[GHOSTS], &pieces[SENT]);

    if (status == PENNA_OK && pieces[SENT].items > MOST_LISTED_CELLS)
        status =
            PGAS_FAIL(PENNA_UNSUPPORTED, "its cells would have %lld ghosts, and must have fewer than 2^31",
                      (long long)pieces[SENT].items);
    if (status == PENNA_OK) {
        own = pgas_calloc((size_t)count, sizeof *own);
        builder->requests = pgas_calloc((size_t)pieces[SENT].items, sizeof *own);
        status = own && builder->requests ? PENNA_OK : PENNA_NO_MEMORY;
    }
    for (int64_t i = 0; i < count && status == PENNA_OK; i++) {
        const struct origin *origin = &builder->ghosts->origins[builder->packed_ghosts[i]];

        own[i] = (struct request){
            origin->index, builder->packed_ghosts[i], {origin->shift[0], origin->shift[1], origin->shift[2]}};
    }
    status = pgas_trade(builder->group, status, &pieces[GHOSTS], &pieces[SENT],
                        &(struct pgas_items){own, builder->requests, sizeof *own}, 1);
    pgas_free_traded(builder->group, own);
    return status;
}

/** Lists the peers as traffic has its links, with this rank among them. */
static penna_status list_peers(struct builder *builder)
{
    struct rank_list *peers = &builder->peers;
    penna_status status = rank_list_add(peers, builder->group->rank);

    for (const struct pgas_pieces *pieces = builder->pieces; pieces < builder->pieces + KINDS; pieces++)
        for (size_t i = 0; i < pieces->count && status == PENNA_OK; i++)
            status = rank_list_add(peers, pieces->pieces[i].rank);
    if (status != PENNA_OK)
        return status;
    rank_list_sort_unique(peers);
    builder->counts = pgas_calloc(peers->count, sizeof *builder->counts);
    builder->firsts = pgas_calloc(2 * peers->count, sizeof *builder->firsts);
    if (!builder->counts || !builder->firsts)
        return PENNA_NO_MEMORY;
    for (int kind = 0; kind < KINDS; kind++) {
        const struct pgas_pieces *pieces = &builder->pieces[kind];
        int64_t first = 0;

        for (size_t link = 0, piece = 0; link < peers->count; link++) {
            if (piece < pieces->count && pieces->pieces[piece].rank == peers->ranks[link])
                builder->counts[link][kind] = pieces->pieces[piece++].count;
            builder->firsts[link][kind] = first;
            first += builder->counts[link][kind];
        }
    }
    return PENNA_OK;
}

static int64_t peers_first(const struct builder *builder, size_t link, int kind)
{
    return builder->firsts[builder->peers.count + link][kind];
}

static penna_status add_move(struct move_list *list, int64_t cells, int64_t from, int64_t to)
{
    if (cells == 0)
        return PENNA_OK;
    return move_list_append(list,
                            (struct move){{cells, 1, 1}, {from, {1, cells, cells}}, {to, {1, cells, cells}}});
}

/** The traffic that takes each rank's packed cells of one kind to its peers' of the other. */
static penna_status make_traffic(const struct builder *builder, int from, struct traffic *traffic)
{
    const int to = KINDS - 1 - from;
    penna_status status = PENNA_OK;

    traffic->links = pgas_calloc(builder->peers.count, sizeof *traffic->links);
    if (!traffic->links)
        return PENNA_NO_MEMORY;
    for (size_t i = 0; i < builder->peers.count && status == PENNA_OK; i++) {
        struct link *link = &traffic->links[traffic->count++];

        link->rank = builder->peers.ranks[i];
        traffic->self = link->rank == builder->group->rank ? (int)i : traffic->self;
        status = add_move(&link->sends, builder->counts[i][from], builder->firsts[i][from],
                          peers_first(builder, i, to));
        if (status == PENNA_OK)
            status = add_move(&link->receives, builder->counts[i][to], peers_first(builder, i, from),
                              builder->firsts[i][to]);
    }
    return status;
}

static bool have_same_shift(const struct request *a, const struct request *b)
{
    return a->shift[0] == b->shift[0] && a->shift[1] == b->shift[1] && a->shift[2] == b->shift[2];
}

/** Counts the ranges of the cells that are sent, and lists them unless @p ranges is NULL. */
static int64_t list_sent_ranges(const struct builder *builder, struct index_range ranges[])
{
    static const struct request unshifted;
    const struct request *requests = builder->requests;
    int64_t count = 0;
    int64_t end = 0;

    for (size_t link = 0; link < builder->peers.count; link++) {
        const int64_t link_end = end + builder->counts[link][SENT];

        for (int64_t first = end; first < link_end; first = end, count++) {
            while (end < link_end && have_same_shift(&requests[first], &requests[end]))
                end++;
            if (!ranges)
                continue;
            ranges[count] = (struct index_range){
                .end = end,
                .link = (int32_t)link,
                .is_consecutive =
                    requests[end - 1].ghost - requests[first].ghost == end - 1 - first, /* they rise */
                .is_shifted = !have_same_shift(&requests[first], &unshifted),
            };
            memcpy(ranges[count].shift, requests[first].shift, sizeof ranges->shift);
        }
    }
    return count;
}

static void list_returned_ranges(const struct builder *builder, struct index_range ranges[])
{
    for (size_t link = 0; link < builder->peers.count; link++)
        if (builder->counts[link][GHOSTS] > 0)
            *ranges++ = (struct index_range){
                .end = builder->firsts[link][GHOSTS] + builder->counts[link][GHOSTS],
                .offset = peers_first(builder, link, SENT) - builder->firsts[link][GHOSTS],
                .link = (int32_t)link};
}

/** All the tables, one after another. */
struct image {
    struct index_range *sent_ranges;
    struct index_range *returned_ranges;
    uint32_t *sources;
    uint32_t *targets;
    uint32_t *packed_ghosts;
    uint32_t *terms;
    uint32_t *cells;
    uint32_t *starts;
};

static size_t image_bytes(const struct list_tables *tables)
{
    return (size_t)(tables->sent.range_count + tables->returned.range_count) * sizeof(struct index_range) +
           (size_t)(5 * tables->sent.count + tables->returned.count + 1) * sizeof(uint32_t);
}

static struct image image_at(const struct list_tables *tables, void *memory)
{
    struct image image = {.sent_ranges = memory};

    image.returned_ranges = image.sent_ranges + tables->sent.range_count;
    image.sources = (uint32_t *)(image.returned_ranges + tables->returned.range_count);
    image.targets = image.sources + tables->sent.count;
    image.packed_ghosts = image.targets + tables->sent.count;
    image.terms = image.packed_ghosts + tables->returned.count;
    image.cells = image.terms + tables->sent.count;
    image.starts = image.cells + tables->sent.count;
    return image;
}

static penna_status list_sums(const struct image *image, struct list_tables *tables)
{
    uint32_t *order = sorted_order(image->sources, tables->sent.count);
    int64_t cells = 0;

    if (!order)
        return PENNA_NO_MEMORY;
    for (int64_t i = 0; i < tables->sent.count; i++) {
        image->terms[i] = order[i];
        if (i == 0 || image->sources[order[i]] != image->cells[cells - 1])
            image->cells[cells++] = image->sources[order[i]];
        image->starts[cells] = (uint32_t)i + 1;
    }
    tables->sums.count = cells;
    free(order);
    return PENNA_OK;
}

static penna_status fill_image(const struct builder *builder, struct image image, struct list_tables *tables)
{
    list_sent_ranges(builder, image.sent_ranges);
    list_returned_ranges(builder, image.returned_ranges);
    for (int64_t i = 0; i < tables->sent.count; i++) {
        image.sources[i] = builder->requests[i].index;
        image.targets[i] = builder->requests[i].ghost;
    }
    tables->arrives_in_order = true;
    for (int64_t i = 0; i < tables->returned.count; i++) {
        image.packed_ghosts[i] = builder->packed_ghosts[i];
        tables->arrives_in_order &= builder->packed_ghosts[i] == i;
    }
    return list_sums(&image, tables);
}

static penna_status upload(const struct builder *builder, const struct pgas_team *team,
                           struct list_tables *tables)
{
    tables->sent = (struct index_table){.count = builder->pieces[SENT].items,
                                        .range_count = list_sent_ranges(builder, NULL)};
    tables->returned = (struct index_table){.count = builder->ghosts->count,
                                            .range_count = (int64_t)builder->pieces[GHOSTS].count};

    const size_t bytes = image_bytes(tables);
    void *on_host = pgas_calloc(1, bytes);
    penna_status status = on_host ? fill_image(builder, image_at(tables, on_host), tables) : PENNA_NO_MEMORY;

    if (status == PENNA_OK)
        status = team->space->allocate(PGAS_IN_SPACE, bytes, &tables->memory);
    if (status == PENNA_OK) {
        const struct image image = image_at(tables, tables->memory);

        tables->sent.from = image.sources;
        tables->sent.to = image.targets;
        tables->sent.ranges = image.sent_ranges;
        tables->returned.from = image.packed_ghosts;
        tables->returned.ranges = image.returned_ranges;
        tables->sums = (struct term_table){image.cells, image.starts, image.terms, tables->sums.count};
        status = pgas_transfer(&team->device, tables->memory, on_host, bytes);
    }
    free(on_host);
    return status;
}

static void note_pulses(const struct builder *builder, struct link_parts *parts)
{
    const struct ghosts *ghosts = builder->ghosts;

    for (size_t link = 0; link < builder->peers.count && link < LINKS_WITH_PARTS; link++) {
        const uint32_t *packed = builder->packed_ghosts + builder->firsts[link][GHOSTS]; /* these rise */
        int64_t end = ghosts->counts[0];
        int pulse = 0;

        for (int64_t i = 0; i < builder->counts[link][GHOSTS]; i++) {
            while (packed[i] >= end)
                end += ghosts->counts[++pulse];
            parts->of[link] |= UINT32_C(1) << pulse;
        }
    }
}

static int count_shifted_axes(const struct ghosts *ghosts)
{
    int count = 0;

    for (int64_t i = 0; i < ghosts->count; i++)
        for (int axis = count; axis < 3; axis++)
            count = ghosts->origins[i].shift[axis] != 0 ? axis + 1 : count;
    return count;
}

penna_status list_tables_create(struct platform *platform, const struct ghosts *ghosts,
                                struct list_tables *tables)
{
    struct builder builder = {.group = &platform->group, .ghosts = ghosts};
    int64_t largest[] = {ghosts->owned + ghosts->count, count_shifted_axes(ghosts)};
    penna_status status = trade_requests(&builder);

    tables->owned = ghosts->owned;
    if (status == PENNA_OK) {
        status = list_peers(&builder);
        status = pgas_sendrecv(builder.group, status, builder.peers.ranks, builder.peers.count,
                               builder.firsts, sizeof *builder.firsts);
    }
    if (status == PENNA_OK)
        status = make_traffic(&builder, SENT, &tables->traffic[FORWARD]);
    if (status == PENNA_OK)
        status = make_traffic(&builder, GHOSTS, &tables->traffic[BACKWARD]);
    if (status == PENNA_OK) {
        note_pulses(&builder, &tables->pulses);
        status = upload(&builder, &platform->team, tables);
    }
    free(builder.packed_ghosts);
    free(builder.pieces[SENT].pieces);
    pgas_free_traded(builder.group, builder.pieces[GHOSTS].pieces);
    pgas_free_traded(builder.group, builder.requests);
    free(builder.peers.ranks);
    free(builder.counts);
    pgas_free_traded(builder.group, builder.firsts);
    status = pgas_agree_on_largest(builder.group, status, largest, PGAS_COUNT(largest));
    tables->most_cells = largest[0];
    tables->shifted_axes = largest[1];
    return status;
}

void list_tables_release(const struct platform *platform, struct list_tables *tables)
{
    for (int direction = FORWARD; direction < DIRECTIONS; direction++)
        traffic_release(&tables->traffic[direction]);
    platform->team.space->release(PGAS_IN_SPACE, tables->memory);
    *tables = (struct list_tables){0};
}
