#include "pgas/rma/reduce.h"

#include "pgas/rma/rma.h"

#include <stdlib.h>

enum { OWN, RECEIVED };

static void add_step(struct pgas_reduction *reduction, int rank, int inbox, bool sends, enum pgas_merge merge)
{
    reduction->steps[reduction->step_count++] = (struct pgas_step){rank, inbox, sends, (uint8_t)merge};
}

/** Returns the number of inboxes. The first is for an extra rank and its partner. */
static int list_steps(struct pgas_reduction *reduction, int rank, int ranks)
{
    int paired = 1;
    int inboxes = 1;

    while (paired <= ranks / 2)
        paired *= 2;
    if (rank >= paired)
        add_step(reduction, rank - paired, 0, true, PGAS_REPLACE);
    if (rank < ranks - paired)
        add_step(reduction, rank + paired, 0, false, PGAS_OWN_FIRST);
    for (int bit = 1; bit < paired; bit *= 2, inboxes++)
        if (rank < paired)
            add_step(reduction, rank ^ bit, inboxes, true, rank & bit ? PGAS_PEER_FIRST : PGAS_OWN_FIRST);
    if (rank < ranks - paired)
        add_step(reduction, rank + paired, 0, true, PGAS_SEND_ONLY);
    return inboxes;
}

penna_status pgas_reducer_open(struct pgas_reducer *reducer, struct pgas_team *team)
{
    struct pgas_reduction *reduction = &reducer->reduction;
    struct pgas_block *block = NULL;

    *reducer = (struct pgas_reducer){.team = team, .mapped = team->node.local_size == team->group->size};
    reducer->chunks = pgas_calloc(2, sizeof *reducer->chunks);

    const int inboxes = list_steps(reduction, team->group->rank, team->group->size);
    const size_t bytes = reducer->mapped ? (size_t)inboxes * sizeof(struct pgas_inbox) : 0;
    const penna_status status = pgas_heap_allocate_zeroed(
        &team->heap, reducer->chunks ? PENNA_OK : PENNA_NO_MEMORY, bytes + sizeof *reduction->epoch, &block);
    if (status != PENNA_OK)
        return status;
    reduction->inboxes = (struct pgas_inbox *)block->memory;
    reduction->address = block->address;
    reduction->epoch = (uint64_t *)(block->memory + bytes);
    return PENNA_OK;
}

void pgas_reducer_close(struct pgas_reducer *reducer)
{
    if (reducer->team && !reducer->team->group->abandoned)
        free(reducer->chunks);
}

static penna_status swap_by_puts(struct pgas_reducer *reducer, const struct pgas_step *step, size_t bytes,
                                 const struct pgas_chunk **arrived)
{
    const uint64_t epoch = *reducer->reduction.epoch;
    struct pgas_inbox *inbox = &reducer->reduction.inboxes[step->inbox];
    penna_status status = PENNA_OK;

    *arrived = &inbox->chunks[epoch % 2];
    if (step->sends)
        status = pgas_put_signal(reducer->team, step->rank, &inbox->chunks[epoch % 2], &reducer->chunks[OWN],
                                 bytes, &inbox->epoch, epoch);
    if (status == PENNA_OK && step->merge != PGAS_SEND_ONLY)
        status = pgas_wait(reducer->team, step->rank, &inbox->epoch, epoch);
    return status;
}

static penna_status swap_by_messages(struct pgas_reducer *reducer, const struct pgas_step *step, size_t bytes,
                                     const struct pgas_chunk **arrived)
{
    struct pgas_group *group = reducer->team->group;
    const int source = step->merge == PGAS_SEND_ONLY ? MPI_PROC_NULL : step->rank;
    MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};

    *arrived = &reducer->chunks[RECEIVED];
    int result = MPI_Irecv(&reducer->chunks[RECEIVED], sizeof(struct pgas_chunk), MPI_BYTE, source,
                           PGAS_TAG_REDUCTION, group->comm, &requests[0]);
    if (result == MPI_SUCCESS && step->sends)
        result = MPI_Isend(&reducer->chunks[OWN], (int)bytes, MPI_BYTE, step->rank, PGAS_TAG_REDUCTION,
                           group->comm, &requests[1]);
    return result == MPI_SUCCESS ? pgas_mpi_waitall(group, 2, requests)
                                 : pgas_mpi(result, "sending a reduction");
}

static penna_status reduce_chunk(struct pgas_reducer *reducer, size_t bytes)
{
    const struct pgas_reduction *reduction = &reducer->reduction;
    struct pgas_chunk *own = &reducer->chunks[OWN];

    if (reducer->mapped)
        ++*reduction->epoch;
    for (const struct pgas_step *step = reduction->steps; step < reduction->steps + reduction->step_count;
         step++) {
        const struct pgas_chunk *arrived = NULL;
        const penna_status status = (reducer->mapped ? swap_by_puts : swap_by_messages)(
            reducer, step, offsetof(struct pgas_chunk, values) + bytes, &arrived);

        if (status != PENNA_OK)
            return status;
        if (step->merge == PGAS_SEND_ONLY)
            continue;
        for (size_t at = 0; at < bytes; at += pgas_number_bytes(reduction->number))
            pgas_merge_one(reduction, step->merge, own, arrived, at);
        if (arrived->signature != own->signature)
            own->signature = 0;
    }
    return PENNA_OK;
}

static penna_status reduce_on_host(struct pgas_reducer *reducer, void *stream)
{
    const struct pgas_reduction *reduction = &reducer->reduction;
    const struct pgas_team *team = reducer->team;
    struct pgas_chunk *own = &reducer->chunks[OWN];
    penna_status status = reduction->count > 0 ? team->space->wait_for_stream(stream) : PENNA_OK;
    size_t done = 0;

    own->signature = reduction->signature;
    do {
        const size_t bytes = pgas_chunk_bytes(reduction, done);

        if (status == PENNA_OK && bytes > 0)
            status = pgas_transfer(&team->device, own->values, reduction->values + done, bytes);
        if (status == PENNA_OK)
            status = reduce_chunk(reducer, bytes);
        if (status == PENNA_OK && bytes > 0 && own->signature != 0)
            status = pgas_transfer(&team->device, reduction->values + done, own->values, bytes);
        done += bytes;
    } while (status == PENNA_OK && own->signature != 0 && pgas_chunk_bytes(reduction, done) > 0);
    if (own->signature == 0 && *reduction->report == 0)
        *reduction->report = reduction->mismatch;
    return status;
}

penna_status pgas_reducer_run(struct pgas_reducer *reducer, void *stream)
{
    const struct pgas_team *team = reducer->team;

    if (pgas_reducer_only_enqueues(reducer))
        return team->transport->reduce(&team->view, &reducer->reduction, stream);
    return reduce_on_host(reducer, stream);
}
