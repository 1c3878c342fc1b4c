#include "decomp/geometry/halo.h"

#include <stdlib.h>

/** The part of the halo of @p own that lies in one of 27 directions, by unwrapped index. The middle one,
 *  and any that the stencil leaves out, is empty. */
static struct box halo_part(const struct halo *halo, const struct box *own, int direction)
{
    struct box part = *own;
    int sides = 0;

    for (int axis = 0; axis < 3; axis++, direction /= 3) {
        if (direction % 3 == 0) {
            part.start[axis] -= halo->low[axis];
            part.extent[axis] = halo->low[axis];
        } else if (direction % 3 == 2) {
            part.start[axis] += own->extent[axis];
            part.extent[axis] = halo->high[axis];
        }
        sides += direction % 3 != 1;
    }
    if (sides == 0 || (sides > 1 && halo->faces_only))
        part.extent[0] = 0;
    return part;
}

/** Adds the moves that fill @p part from the periodic image of @p from that is shifted by @p periods. */
static penna_status add_image(const struct halo *halo, const struct array *from, const struct array *to,
                              const struct box *part, const int64_t periods[3], struct move_list *list)
{
    struct array image = *from;
    struct box common;

    for (int axis = 0; axis < 3; axis++)
        image.interior.start[axis] += periods[axis] * halo->layout->tiling.dims[axis];
    if (!box_intersect(&image.interior, part, &common))
        return PENNA_OK;
    return move_list_add(list, &common, &image, to);
}

static penna_status list_update(const void *operation, int sender, int receiver, struct move_list *list)
{
    const struct halo *halo = operation;
    const struct array from = layout_array(halo->layout, sender);
    const struct array to = layout_array(halo->layout, receiver);
    penna_status status = PENNA_OK;

    for (int direction = 0; direction < 27 && from.count > 0 && to.count > 0; direction++) {
        const struct box part = halo_part(halo, &to.interior, direction);
        int64_t first[3];
        int64_t last[3];
        int64_t periods[3];

        if (box_is_empty(&part))
            continue;
        for (int axis = 0; axis < 3; axis++) {
            const int64_t length = halo->layout->tiling.dims[axis];

            first[axis] = halo->periodic[axis] ? divide_down(part.start[axis], length) : 0;
            last[axis] =
                halo->periodic[axis] ? divide_down(part.start[axis] + part.extent[axis] - 1, length) : 0;
        }
        for (periods[2] = first[2]; periods[2] <= last[2]; periods[2]++)
            for (periods[1] = first[1]; periods[1] <= last[1]; periods[1]++)
                for (periods[0] = first[0]; periods[0] <= last[0] && status == PENNA_OK; periods[0]++)
                    status = add_image(halo, &from, &to, &part, periods, list);
    }
    return status;
}

/** Adds every rank within reach of @p rank, either way. Wrapping cuts that region in two along an axis. */
static penna_status find_neighbours(const struct halo *halo, int rank, struct rank_list *list)
{
    const struct tiling *tiling = &halo->layout->tiling;
    const struct box own = tiling_box(tiling, rank);
    const struct box whole = {.extent = {tiling->dims[0], tiling->dims[1], tiling->dims[2]}};
    penna_status status = PENNA_OK;

    for (int image = 0; image < 27 && !box_is_empty(&own) && status == PENNA_OK; image++) {
        struct box region;
        struct box within;

        for (int axis = 0, rest = image; axis < 3; axis++, rest /= 3) {
            const int64_t reach = max64(halo->low[axis], halo->high[axis]);
            const int period = rest % 3 - 1;

            region.start[axis] = own.start[axis] - reach + period * tiling->dims[axis];
            region.extent[axis] = period == 0 || halo->periodic[axis] ? own.extent[axis] + 2 * reach : 0;
        }
        if (box_intersect(&region, &whole, &within))
            status = tiling_find_owners(tiling, &within, list);
    }
    return status;
}

static penna_status traffic_with_neighbours(const struct halo *halo, move_lister *list_moves, int rank,
                                            struct traffic *traffic)
{
    struct rank_list candidates = {0};
    penna_status status = find_neighbours(halo, rank, &candidates);

    if (status == PENNA_OK)
        status = traffic_create(list_moves, halo, rank, &candidates, traffic);
    free(candidates.ranks);
    return status;
}

penna_status traffic_of_halo(const struct halo *halo, int rank, struct traffic *traffic)
{
    return traffic_with_neighbours(halo, list_update, rank, traffic);
}

unsigned halo_sides_of(const struct halo *halo, int rank, const struct move_list *moves)
{
    const struct array array = layout_array(halo->layout, rank);
    unsigned sides = 0;

    for (size_t i = 0; i < moves->count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            const int64_t first = moves->moves[i].to.offset / array.view.stride[axis] % array.shape[axis] -
                                  halo->layout->halo_low[axis];

            sides |= (first < 0 ? 1U : first >= array.interior.extent[axis] ? 2U : 0U) << 2 * axis;
        }
    }
    return sides;
}

/** Where @p sender's moves lie in the buffer depends on all the others that @p receiver gets. */
static penna_status list_reverse(const void *operation, int sender, int receiver, struct move_list *list)
{
    const struct halo *halo = operation;
    struct traffic update = {0};
    penna_status status = traffic_of_halo(halo, receiver, &update);
    int64_t offset = 0;

    for (int i = 0; i < update.count && update.links[i].rank <= sender; i++) {
        struct move_list *moves = &update.links[i].sends;

        if (update.links[i].rank < sender) {
            offset += moves->cells;
            continue;
        }
        for (size_t m = 0; m < moves->count; m++) {
            struct move *move = &moves->moves[m];

            move->from = move->to;
            move->to = dense_view(move->extent, halo->layout->order);
            move->to.offset = offset;
            offset += cells_in(move->extent);
        }
        *list = *moves;
        *moves = (struct move_list){0};
    }
    traffic_release(&update);
    return status;
}

penna_status traffic_of_halo_reverse(const struct halo *halo, int rank, struct traffic *traffic)
{
    return traffic_with_neighbours(halo, list_reverse, rank, traffic);
}
