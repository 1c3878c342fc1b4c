#include "pgas/base/sparse.h"

#include <stdlib.h>

static penna_status append(struct pgas_pieces *pieces, struct pgas_piece piece)
{
    struct pgas_piece *all = pgas_make_room(pieces->pieces, pieces->count, &pieces->capacity, sizeof *all);

    if (!all)
        return PENNA_NO_MEMORY;
    pieces->pieces = all;
    all[pieces->count++] = piece;
    pieces->items += piece.count;
    return PENNA_OK;
}

penna_status pgas_pieces_add(struct pgas_pieces *pieces, int rank, int64_t count)
{
    struct pgas_piece *last = pieces->count > 0 && pieces->pieces[pieces->count - 1].rank == rank
                                  ? &pieces->pieces[pieces->count - 1]
                                  : NULL;

    if (count > INT32_MAX - (last ? last->count : 0))
        return PGAS_FAIL(PENNA_UNSUPPORTED, "rank %d would get 2^31 items or more in one message", rank);
    if (!last)
        return count > 0 ? append(pieces, (struct pgas_piece){rank, (int)count, pieces->items}) : PENNA_OK;
    last->count += (int)count;
    pieces->items += count;
    return PENNA_OK;
}

void pgas_free_traded(const struct pgas_group *group, void *buffer)
{
    if (!group->abandoned)
        free(buffer);
}

struct listener {
    struct pgas_group *group;
    struct pgas_pieces *received;
    struct pgas_error error;
    void (*progress)(void *owner); /* the group's own */
    void *owner;
};

/** Receives the counts that have come. After an error it goes on doing so, since their senders wait. */
static void receive_counts(void *own)
{
    struct listener *listener = own;
    MPI_Comm comm = listener->group->comm;
    MPI_Status arrival;
    int has_come = 0;

    while (MPI_Iprobe(MPI_ANY_SOURCE, PGAS_TAG_COUNT, comm, &has_come, &arrival) == MPI_SUCCESS && has_come) {
        struct pgas_piece piece = {0};
        const int result = MPI_Recv(&piece, sizeof piece, MPI_BYTE, arrival.MPI_SOURCE, PGAS_TAG_COUNT, comm,
                                    MPI_STATUS_IGNORE);

        piece.rank = arrival.MPI_SOURCE;
        pgas_error_keep(&listener->error, result == MPI_SUCCESS ? append(listener->received, piece)
                                                                : pgas_mpi(result, "MPI_Recv"));
    }
    if (listener->progress)
        listener->progress(listener->owner);
}

static int compare_ranks(const void *a, const void *b)
{
    return ((const struct pgas_piece *)a)->rank - ((const struct pgas_piece *)b)->rank;
}

/* The nonblocking consensus algorithm (NBX): a synchronous send ends once it is
 * matched, so after a barrier that each rank enters when all its own have, no count is still on its way. */
penna_status pgas_trade_counts(struct pgas_group *group, penna_status status, const struct pgas_pieces *sent,
                               struct pgas_pieces *received)
{
    MPI_Request *requests = status == PENNA_OK ? pgas_calloc(sent->count, sizeof(MPI_Request)) : NULL;
    struct listener listener = {group, received, .progress = group->progress, .owner = group->owner};

    status = pgas_agree(group, status == PENNA_OK && !requests ? PENNA_NO_MEMORY : status);
    for (size_t i = 0; i < sent->count && status == PENNA_OK; i++)
        status = pgas_mpi(MPI_Issend(&sent->pieces[i], sizeof *sent->pieces, MPI_BYTE, sent->pieces[i].rank,
                                     PGAS_TAG_COUNT, group->comm, &requests[i]),
                          "MPI_Issend");
    group->progress = receive_counts;
    group->owner = &listener;
    if (status == PENNA_OK)
        status = pgas_mpi_waitall(group, (int)sent->count, requests);
    if (status == PENNA_OK)
        status = pgas_mpi_barrier(group, group->comm);
    group->progress = listener.progress;
    group->owner = listener.owner;
    free(requests);
    if (received->count > 0)
        qsort(received->pieces, received->count, sizeof *received->pieces, compare_ranks);
    return status == PENNA_OK ? pgas_error_take(&listener.error) : status;
}

/** Posts the receives and sends of one kind of items. */
static penna_status post(MPI_Comm comm, const struct pgas_pieces *sent, const struct pgas_pieces *received,
                         const struct pgas_items *items, MPI_Request requests[])
{
    MPI_Datatype item = MPI_DATATYPE_NULL;
    int result = MPI_Type_contiguous((int)items->bytes, MPI_BYTE, &item);
    const char *from = items->from;
    char *to = items->to;

    if (result != MPI_SUCCESS)
        return pgas_mpi(result, "MPI_Type_contiguous");
    result = MPI_Type_commit(&item);
    for (size_t i = 0; i < received->count && result == MPI_SUCCESS; i++) {
        const struct pgas_piece piece = received->pieces[i];

        result = MPI_Irecv(to, piece.count, item, piece.rank, PGAS_TAG_SET_UP, comm, requests++);
        to += piece.count * items->bytes;
    }
    for (size_t i = 0; i < sent->count && result == MPI_SUCCESS; i++) {
        const struct pgas_piece piece = sent->pieces[i];

        result = MPI_Isend(from, piece.count, item, piece.rank, PGAS_TAG_SET_UP, comm, requests++);
        from += piece.count * items->bytes;
    }
    MPI_Type_free(&item);
    return pgas_mpi(result, "sending to a peer");
}

penna_status pgas_trade_items(struct pgas_group *group, penna_status status, const struct pgas_pieces *sent,
                              const struct pgas_pieces *received, const struct pgas_items items[], int kinds)
{
    const size_t count = sent->count + received->count;
    MPI_Request *requests =
        status == PENNA_OK ? pgas_calloc(count * (size_t)kinds, sizeof(MPI_Request)) : NULL;

    status = pgas_agree(group, status == PENNA_OK && !requests ? PENNA_NO_MEMORY : status);
    for (int kind = 0; kind < kinds && status == PENNA_OK; kind++)
        status = post(group->comm, sent, received, &items[kind], requests + count * (size_t)kind);
    if (status == PENNA_OK)
        status = pgas_mpi_waitall(group, (int)count * kinds, requests);
    free(requests);
    return status;
}
