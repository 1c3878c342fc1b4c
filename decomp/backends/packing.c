#include "decomp/backends/packing.h"

#include "decomp/geometry/pieces.h"

int64_t packed_bytes(const struct move_list *moves, size_t element, int round, int rounds)
{
    int64_t cells = 0;
    struct move piece;

    for (size_t i = 0; i < moves->count; i++)
        for (struct pieces pieces = pieces_of_round(&moves->moves[i], round, rounds);
             pieces_take(&pieces, &piece);)
            cells += cells_in(piece.extent);
    return cells * (int64_t)element;
}

penna_status add_direct_copies(struct copy_list *list, const struct move_list *moves, size_t element,
                               int link)
{
    penna_status status = PENNA_OK;

    for (size_t i = 0; i < moves->count && status == PENNA_OK; i++) {
        struct copy_box box = copy_box_of(&moves->moves[i], element);

        box.link = link;
        status = copy_list_add(list, &box);
    }
    return status;
}

static penna_status add_piece(struct copy_list *list, struct move piece, int64_t cells_before,
                              const struct packing *packing, enum packing_direction direction)
{
    const struct view packed = packed_view(&piece, cells_before);
    const enum conversion conversion = direction == PACK ? CONVERT_TO_FLOAT : CONVERT_TO_DOUBLE;

    *(direction == PACK ? &piece.to : &piece.from) = packed;
    struct copy_box box =
        copy_box_converting(&piece, packing->element, packing->narrows ? conversion : CONVERT_NOTHING);
    struct copy_side *buffer = direction == PACK ? &box.to : &box.from;
    buffer->offset += packing->offset;
    buffer->field_stride = packing->field_stride;
    box.link = packing->link;
    return copy_list_add(list, &box);
}

penna_status add_packed_copies(struct copy_list *list, const struct move_list *moves,
                               const struct packing *packing, enum packing_direction direction)
{
    penna_status status = PENNA_OK;
    int64_t cells = 0;
    struct move piece;

    for (size_t i = 0; i < moves->count; i++) {
        struct pieces pieces = pieces_of_round(&moves->moves[i], packing->round, packing->rounds);

        while (status == PENNA_OK && pieces_take(&pieces, &piece)) {
            status = add_piece(list, piece, cells, packing, direction);
            cells += cells_in(piece.extent);
        }
    }
    return status;
}
