#include "decomp/geometry/traffic.h"

#include <stdlib.h>

penna_status move_list_append(struct move_list *list, struct move move)
{
    struct move *moves = pgas_make_room(list->moves, list->count, &list->capacity, sizeof *moves);

    if (!moves)
        return PENNA_NO_MEMORY;
    list->moves = moves;
    moves[list->count++] = move;
    list->cells += cells_in(move.extent);
    return PENNA_OK;
}

penna_status move_list_add(struct move_list *list, const struct box *box, const struct array *from,
                           const struct array *to)
{
    struct box pieces[8];
    const int count = box_cut(box, has_gaps(&from->gaps) ? &from->gaps : &to->gaps, pieces);
    penna_status status = PENNA_OK;

    for (int i = 0; i < count && status == PENNA_OK; i++)
        status = move_list_append(list, move_of(&pieces[i], from, to));
    return status;
}

static penna_status add_link(move_lister *list_moves, const void *operation, int rank, int peer,
                             struct traffic *traffic)
{
    struct link *link = &traffic->links[traffic->count++];
    penna_status status = list_moves(operation, rank, peer, &link->sends);

    link->rank = peer;
    if (status == PENNA_OK)
        status = list_moves(operation, peer, rank, &link->receives);
    if (peer == rank)
        traffic->self = traffic->count - 1;
    else if (link->sends.count == 0 && link->receives.count == 0)
        traffic->count--;
    return status;
}

penna_status traffic_create(move_lister *list_moves, const void *operation, int rank,
                            struct rank_list *candidates, struct traffic *traffic)
{
    penna_status status = rank_list_add(candidates, rank);

    rank_list_sort_unique(candidates);
    *traffic = (struct traffic){0};
    if (status == PENNA_OK) {
        traffic->links = pgas_calloc(candidates->count, sizeof *traffic->links);
        status = traffic->links ? PENNA_OK : PENNA_NO_MEMORY;
    }
    for (size_t i = 0; i < candidates->count && status == PENNA_OK; i++)
        status = add_link(list_moves, operation, rank, candidates->ranks[i], traffic);
    return status;
}

void traffic_release(struct traffic *traffic)
{
    for (int i = 0; i < traffic->count; i++) {
        free(traffic->links[i].sends.moves);
        free(traffic->links[i].receives.moves);
    }
    free(traffic->links);
    *traffic = (struct traffic){0};
}

struct transpose {
    const struct layout *from;
    const struct layout *to;
    const struct rows *rows;
};

static struct box box_of_rows(struct box box, struct rows rows)
{
    const int64_t first = rows_start(rows, rows.first, box.extent[rows.axis]);

    box.start[rows.axis] += first;
    box.extent[rows.axis] = rows_start(rows, rows.end, box.extent[rows.axis]) - first;
    return box;
}

static penna_status list_transpose(const void *operation, int sender, int receiver, struct move_list *list)
{
    const struct transpose *transpose = operation;
    const struct array from = layout_array(transpose->from, sender);
    const struct array to = layout_array(transpose->to, receiver);
    const struct box sent = box_of_rows(from.interior, transpose->rows[0]);
    const struct box received = box_of_rows(to.interior, transpose->rows[1]);
    struct box common;

    return box_intersect(&sent, &received, &common) ? move_list_add(list, &common, &from, &to) : PENNA_OK;
}

penna_status traffic_of_transpose(const struct layout *from, const struct layout *to, int rank,
                                  struct traffic *traffic)
{
    static const struct rows all[2] = {{.end = 1, .parts = 1}, {.end = 1, .parts = 1}};

    return traffic_of_rows(from, to, all, rank, traffic);
}

penna_status traffic_of_rows(const struct layout *from, const struct layout *to, const struct rows rows[2],
                             int rank, struct traffic *traffic)
{
    const struct transpose transpose = {from, to, rows};
    const struct box before = tiling_box(&from->tiling, rank);
    const struct box after = tiling_box(&to->tiling, rank);
    struct rank_list candidates = {0};
    penna_status status = tiling_find_owners(&to->tiling, &before, &candidates);

    if (status == PENNA_OK)
        status = tiling_find_owners(&from->tiling, &after, &candidates);
    if (status == PENNA_OK)
        status = traffic_create(list_transpose, &transpose, rank, &candidates, traffic);
    free(candidates.ranks);
    return status;
}
