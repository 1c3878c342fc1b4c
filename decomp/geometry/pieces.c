#include "decomp/geometry/pieces.h"

/** The axes from the smallest @p key to the largest. */
static void sort_axes(const int64_t key[3], int order[3])
{
    for (int axis = 0; axis < 3; axis++) {
        int place = 0;

        for (int other = 0; other < 3; other++)
            place += key[other] < key[axis] || (key[other] == key[axis] && other < axis);
        order[place] = axis;
    }
}

struct pieces pieces_of_round(const struct move *move, int round, int rounds)
{
    struct pieces pieces = {.move = move};
    int64_t room = divide_up(cells_in(move->extent), rounds);
    int64_t count = 1;
    int64_t nearness[3];
    int order[3];

    /* An axis along which either array is contiguous is the last to be cut. */
    for (int axis = 0; axis < 3; axis++)
        nearness[axis] = min64(2 * move->to.stride[axis], 2 * move->from.stride[axis] + 1);
    sort_axes(nearness, order);
    for (int i = 0; i < 3; i++) {
        const int64_t extent = move->extent[order[i]];

        pieces.size[order[i]] = min64(extent, room);
        room = max64(1, room / extent);
        count *= divide_up(extent, pieces.size[order[i]]);
    }
    pieces.next = divide_up(count * round, rounds);
    pieces.end = divide_up(count * (round + 1), rounds);
    return pieces;
}

bool pieces_take(struct pieces *pieces, struct move *piece)
{
    if (pieces->next == pieces->end)
        return false;

    int64_t index = pieces->next++;
    *piece = *pieces->move;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t along = divide_up(piece->extent[axis], pieces->size[axis]);
        const int64_t start = index % along * pieces->size[axis];

        index /= along;
        piece->extent[axis] = min64(pieces->size[axis], piece->extent[axis] - start);
        piece->from.offset += start * piece->from.stride[axis];
        piece->to.offset += start * piece->to.stride[axis];
    }
    return true;
}

struct view packed_view(const struct move *piece, int64_t offset)
{
    int order[3];

    sort_axes(piece->to.stride, order);
    struct view view = dense_view(piece->extent, order);
    view.offset = offset;
    return view;
}
