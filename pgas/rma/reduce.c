#include "pgas/rma/reduce.h"

#include "pgas/base/agree.h"
#include "pgas/base/shares.h"
#include "pgas/rma/rma.h"

#include <stdlib.h>

enum { OWN, RECEIVED };

/* A thread's share of a chunk, with that of the chunk that it is merged with, stays in its cache. */
enum { CHUNK_BYTES_PER_THREAD = 2 * PGAS_LEAST_SHARE_BYTES, MOST_CHUNK_BYTES = 2 << 20 };

/** A pgas_chunk with the reducer's `chunk_bytes` of values. An inbox is two, and then the rest of a
 *  pgas_inbox. */
struct chunk {
    uint64_t signature;
    uint64_t unused;
    char values[];
};

_Static_assert(sizeof(struct chunk) == offsetof(struct pgas_chunk, values), "the headers are alike");

static size_t chunk_size(const struct pgas_reducer *reducer)
{
    return sizeof(struct chunk) + reducer->chunk_bytes;
}

static size_t inbox_size(const struct pgas_reducer *reducer)
{
    return 2 * chunk_size(reducer) + sizeof(struct pgas_inbox) - offsetof(struct pgas_inbox, epoch);
}

static struct chunk *local_chunk(const struct pgas_reducer *reducer, size_t which)
{
    return (struct chunk *)(reducer->chunks + which * chunk_size(reducer));
}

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

/** Collective. Threads need longer chunks, so the rank that has the most decides. */
static penna_status agree_on_chunks(struct pgas_reducer *reducer)
{
    const int64_t threads = reducer->threads.count;
    int64_t bytes =
        threads > 1 ? min64(MOST_CHUNK_BYTES, threads * CHUNK_BYTES_PER_THREAD) : PGAS_CHUNK_BYTES;
    const penna_status status = pgas_agree_on_largest(reducer->team->group, PENNA_OK, &bytes, 1);

    reducer->chunk_bytes = (size_t)bytes;
    return status;
}

penna_status pgas_reducer_open(struct pgas_reducer *reducer, struct pgas_team *team,
                               pgas_parallel_for *parallel_for)
{
    struct pgas_reduction *reduction = &reducer->reduction;
    struct pgas_block *block = NULL;

    *reducer = (struct pgas_reducer){
        .team = team,
        .mapped = team->node.local_size == team->group->size,
        .threads = {team->device.threads, parallel_for},
    };
    penna_status status = agree_on_chunks(reducer);
    if (status != PENNA_OK)
        return status;
    reducer->chunks = pgas_calloc(2, chunk_size(reducer));

    const int inboxes = list_steps(reduction, team->group->rank, team->group->size);
    const size_t bytes = reducer->mapped ? (size_t)inboxes * inbox_size(reducer) : 0;
    status = pgas_heap_allocate_zeroed(&team->heap, reducer->chunks ? PENNA_OK : PENNA_NO_MEMORY,
                                       bytes + sizeof *reduction->epoch, &block);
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

/** The threads store the values into the peer's inbox, and the signal that follows the header covers them. */
static penna_status swap_by_puts(struct pgas_reducer *reducer, const struct pgas_step *step, size_t bytes,
                                 const struct chunk **arrived)
{
    const struct pgas_reduction *reduction = &reducer->reduction;
    const struct chunk *own = local_chunk(reducer, OWN);
    const uint64_t epoch = *reduction->epoch;
    const size_t inbox = (size_t)step->inbox * inbox_size(reducer);
    const size_t offset = inbox + epoch % 2 * chunk_size(reducer);
    struct chunk *chunk = (struct chunk *)((char *)reduction->inboxes + offset);
    uint64_t *flag = (uint64_t *)((char *)reduction->inboxes + inbox + 2 * chunk_size(reducer));
    penna_status status = PENNA_OK;

    *arrived = chunk;
    if (step->sends) {
        char *theirs = pgas_resolve(&reducer->team->view, step->rank, reduction->address + offset);

        pgas_copy_values(&reducer->threads, theirs + sizeof *own, own->values, bytes);
        status = pgas_put_signal(reducer->team, step->rank, chunk, own, sizeof *own, flag, epoch);
    }
    if (status == PENNA_OK && step->merge != PGAS_SEND_ONLY)
        status = pgas_wait(reducer->team, step->rank, flag, epoch);
    return status;
}

static penna_status swap_by_messages(struct pgas_reducer *reducer, const struct pgas_step *step, size_t bytes,
                                     const struct chunk **arrived)
{
    struct pgas_group *group = reducer->team->group;
    const int source = step->merge == PGAS_SEND_ONLY ? MPI_PROC_NULL : step->rank;
    MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};

    *arrived = local_chunk(reducer, RECEIVED);
    int result = MPI_Irecv(local_chunk(reducer, RECEIVED), (int)chunk_size(reducer), MPI_BYTE, source,
                           PGAS_TAG_REDUCTION, group->comm, &requests[0]);
    if (result == MPI_SUCCESS && step->sends)
        result = MPI_Isend(local_chunk(reducer, OWN), (int)(sizeof(struct chunk) + bytes), MPI_BYTE,
                           step->rank, PGAS_TAG_REDUCTION, group->comm, &requests[1]);
    return result == MPI_SUCCESS ? pgas_mpi_waitall(group, 2, requests)
                                 : pgas_mpi(result, "sending a reduction");
}

static penna_status reduce_chunk(struct pgas_reducer *reducer, size_t bytes)
{
    const struct pgas_reduction *reduction = &reducer->reduction;
    struct chunk *own = local_chunk(reducer, OWN);

    if (reducer->mapped)
        ++*reduction->epoch;
    for (const struct pgas_step *step = reduction->steps; step < reduction->steps + reduction->step_count;
         step++) {
        const struct chunk *arrived = NULL;
        const penna_status status =
            (reducer->mapped ? swap_by_puts : swap_by_messages)(reducer, step, bytes, &arrived);

        if (status != PENNA_OK)
            return status;
        if (step->merge == PGAS_SEND_ONLY)
            continue;
        pgas_merge_values(&reducer->threads, reduction, step->merge, own->values, arrived->values, bytes);
        if (arrived->signature != own->signature)
            own->signature = 0;
    }
    return PENNA_OK;
}

/** Between the caller's values, which are in the team's memory space, and this rank's chunk. */
static penna_status transfer(const struct pgas_reducer *reducer, char *to, const char *from, size_t bytes)
{
    if (reducer->team->space != &pgas_space_host)
        return pgas_transfer(&reducer->team->device, to, from, bytes);
    pgas_copy_values(&reducer->threads, to, from, bytes);
    return PENNA_OK;
}

static penna_status reduce_on_host(struct pgas_reducer *reducer, void *stream)
{
    const struct pgas_reduction *reduction = &reducer->reduction;
    const size_t total = (size_t)reduction->count * pgas_number_bytes(reduction->number);
    struct chunk *own = local_chunk(reducer, OWN);
    penna_status status = total > 0 ? reducer->team->space->wait_for_stream(stream) : PENNA_OK;
    size_t done = 0;

    own->signature = reduction->signature;
    do {
        const size_t bytes = total - done < reducer->chunk_bytes ? total - done : reducer->chunk_bytes;

        if (status == PENNA_OK && bytes > 0)
            status = transfer(reducer, own->values, reduction->values + done, bytes);
        if (status == PENNA_OK)
            status = reduce_chunk(reducer, bytes);
        if (status == PENNA_OK && bytes > 0 && own->signature != 0)
            status = transfer(reducer, reduction->values + done, own->values, bytes);
        done += bytes;
    } while (status == PENNA_OK && own->signature != 0 && done < total);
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
