#include "decomp/geometry/aggregation.h"

#include "decomp/geometry/pieces.h"

#include <stdlib.h>

size_t aggregation_list(const struct traffic *traffic, const struct group_port theirs[],
                        struct group_move moves[])
{
    size_t count = 0;

    for (int link = 0; link < traffic->count; link++) {
        for (int receives = 0; receives < 2; receives++) {
            const struct move_list *list =
                receives ? &traffic->links[link].receives : &traffic->links[link].sends;

            for (size_t i = 0; i < list->count && moves; i++)
                moves[count + i] = (struct group_move){.move = list->moves[i],
                                                       .member = traffic->links[traffic->self].rank,
                                                       .link = link,
                                                       .peer = traffic->links[link].rank,
                                                       .index = (int32_t)i,
                                                       .receives = receives,
                                                       .theirs = theirs[link]};
            count += list->count;
        }
    }
    return count;
}

/** A message has its moves by sender, receiver and index, which both groups know. */
static int compare_moves(const void *left, const void *right)
{
    const struct group_move *a = left;
    const struct group_move *b = right;
    const int members = a->member - b->member;
    const int peers = a->peer - b->peer;
    const int differences[] = {a->is_mapped - b->is_mapped,   a->theirs.group - b->theirs.group,
                               a->receives - b->receives,     a->receives ? peers : members,
                               a->receives ? members : peers, a->index - b->index};

    for (int i = 0; i < PGAS_COUNT(differences); i++)
        if (differences[i] != 0)
            return differences[i];
    return 0;
}

static bool begins_message(const struct group_move moves[], size_t i)
{
    return i == 0 || moves[i].theirs.group != moves[i - 1].theirs.group;
}

void aggregation_assign(const struct rank_group *group, struct group_move moves[], size_t count)
{
    int64_t used[LARGEST_GROUP][2] = {{0}};
    struct group_port ours = {0};
    int aggregator = -1;

    qsort(moves, count, sizeof *moves, compare_moves);
    for (size_t i = 0; i < count; i++) {
        if (begins_message(moves, i)) {
            aggregator = (aggregator + 1) % group->count;
            ours = (struct group_port){group->ranks[0], group->ranks[aggregator], used[aggregator][true]};
        }
        moves[i].ours = ours;
        moves[i].place = used[aggregator][moves[i].receives];
        used[aggregator][moves[i].receives] += cells_in(moves[i].move.extent);
    }
}

static int compare_links(const void *a, const void *b)
{
    return ((const struct link *)a)->rank - ((const struct link *)b)->rank;
}

static struct link *link_to(const struct traffic *traffic, int rank)
{
    return bsearch(&(struct link){.rank = rank}, traffic->links, (size_t)traffic->count, sizeof(struct link),
                   compare_links);
}

/** Gives a @p traffic an empty link to each of the @p ranks, which it frees, and to the @p rank itself. */
static penna_status make_links(struct rank_list ranks, penna_status status, int rank, struct traffic *traffic)
{
    if (status == PENNA_OK)
        status = rank_list_add(&ranks, rank);
    rank_list_sort_unique(&ranks);
    traffic->links = status == PENNA_OK ? pgas_calloc(ranks.count, sizeof *traffic->links) : NULL;
    for (size_t i = 0; i < ranks.count && traffic->links; i++) {
        traffic->self = ranks.ranks[i] == rank ? traffic->count : traffic->self;
        traffic->links[traffic->count++].rank = ranks.ranks[i];
    }
    free(ranks.ranks);
    return traffic->links ? PENNA_OK : PENNA_NO_MEMORY;
}

/** Members are linked even if they share no cells, so that all of them hear of a call that one refuses. */
static penna_status link_members(const struct rank_group *group, int rank, struct traffic *traffic)
{
    struct rank_list ranks = {0};
    penna_status status = PENNA_OK;

    for (int i = 0; i < group->count && status == PENNA_OK; i++)
        status = rank_list_add(&ranks, group->ranks[i]);
    return make_links(ranks, status, rank, traffic);
}

static penna_status link_aggregators(const struct group_move moves[], size_t count, int rank,
                                     struct traffic *traffic)
{
    struct rank_list ranks = {0};
    penna_status status = PENNA_OK;

    for (size_t i = 0; i < count && status == PENNA_OK; i++)
        if (begins_message(moves, i) && moves[i].ours.aggregator == rank)
            status = rank_list_add(&ranks, moves[i].theirs.aggregator);
    return make_links(ranks, status, rank, traffic);
}

/** Between a member's array and its aggregator's buffer. The @p rank may be either of them, or both. */
static penna_status add_in_group(const struct group_move *given, int rank, const struct traffic *traffic)
{
    const int sender = given->receives ? given->ours.aggregator : given->member;
    const int receiver = given->receives ? given->member : given->ours.aggregator;
    struct move move = given->move;
    penna_status status = PENNA_OK;

    *(given->receives ? &move.from : &move.to) = packed_view(&given->move, given->place);
    if (sender == rank)
        status = move_list_append(&link_to(traffic, receiver)->sends, move);
    if (receiver == rank && status == PENNA_OK)
        status = move_list_append(&link_to(traffic, sender)->receives, move);
    return status;
}

/** A message is one row of cells, which each move lengthens. A receiver has no use for its `from`. */
static penna_status add_to_message(const struct group_move *given, const struct traffic *traffic)
{
    struct link *link = link_to(traffic, given->theirs.aggregator);
    struct move_list *list = given->receives ? &link->receives : &link->sends;
    const int64_t cells = cells_in(given->move.extent);
    const int64_t to = given->receives ? given->place : given->theirs.offset;

    if (list->count == 0)
        return move_list_append(list,
                                (struct move){{cells, 1, 1}, {given->place, {1, 1, 1}}, {to, {1, 1, 1}}});
    list->moves->extent[0] += cells;
    list->cells += cells;
    return PENNA_OK;
}

penna_status aggregation_traffics(const struct rank_group *group, const struct group_move moves[],
                                  size_t count, int rank, struct traffic traffics[LEVEL_EXCHANGES],
                                  int64_t cells[2])
{
    penna_status status = link_members(group, rank, &traffics[GATHER]);

    if (status == PENNA_OK)
        status = link_aggregators(moves, count, rank, &traffics[ACROSS]);
    if (status == PENNA_OK)
        status = link_members(group, rank, &traffics[SCATTER]);
    cells[0] = cells[1] = 0;
    for (const struct group_move *move = moves; move < moves + count && status == PENNA_OK; move++) {
        status = add_in_group(move, rank, &traffics[move->receives ? SCATTER : GATHER]);
        if (status != PENNA_OK || move->ours.aggregator != rank)
            continue;
        status = add_to_message(move, &traffics[ACROSS]);
        cells[move->receives] += cells_in(move->move.extent);
    }
    return status;
}
