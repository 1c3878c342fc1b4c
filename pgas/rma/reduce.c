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
    if (which == OWN && reducer->own && reducer->by_puts)
        return (struct chunk *)reducer->own->memory;
    return (struct chunk *)(reducer->chunks + which * chunk_size(reducer));
}

static void add_step(struct pgas_reduction *reduction, int rank, int inbox, bool sends, enum pgas_merge merge)
{
    reduction->steps[reduction->step_count++] =
        (struct pgas_step){.rank = rank, .inbox = (uint8_t)inbox, .sends = sends, .merge = (uint8_t)merge};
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

/** Collective. @p status is the caller's so far. */
static penna_status allocate_inboxes(struct pgas_reducer *reducer, penna_status status, int count)
{
    struct pgas_team *team = reducer->team;
    struct pgas_reduction *reduction = &reducer->reduction;
    const size_t bytes = reducer->by_puts || team->network.ops ? (size_t)count * inbox_size(reducer) : 0;
    struct pgas_block *block = NULL;

    status = pgas_heap_allocate_zeroed(&team->heap, status, bytes + sizeof *reduction->epoch, &block);
    if (status != PENNA_OK)
        return status;
    reduction->for_mapped = (struct pgas_inboxes){(struct pgas_inbox *)block->memory, block->address};
    reduction->epoch = (uint64_t *)(block->memory + bytes);
    if (team->windows.must_pin)
        status = pgas_heap_allocate_pinned(&team->heap, status, bytes, &block);
    if (status == PENNA_OK)
        reduction->for_remote = (struct pgas_inboxes){(struct pgas_inbox *)block->memory, block->address};
    return status;
}

penna_status pgas_reducer_open(struct pgas_reducer *reducer, struct pgas_team *team,
                               pgas_parallel_for *parallel_for)
{
    struct pgas_reduction *reduction = &reducer->reduction;

    *reducer = (struct pgas_reducer){
        .team = team,
        .by_puts = team->node.local_size == team->group->size,
        .threads = {team->device.threads, parallel_for},
    };
    penna_status status = agree_on_chunks(reducer);
    if (status != PENNA_OK)
        return status;
    reducer->chunks = pgas_calloc(2, chunk_size(reducer));

    const int inboxes = list_steps(reduction, team->group->rank, team->group->size);
    for (int i = 0; i < reduction->step_count; i++)
        reduction->steps[i].local_rank = pgas_local_rank(&team->node, reduction->steps[i].rank);
    status = allocate_inboxes(reducer, reducer->chunks ? PENNA_OK : PENNA_NO_MEMORY, inboxes);
    if (status == PENNA_OK && team->network.ops && !team->transport->reduce)
        status = pgas_heap_allocate(&team->heap, status, chunk_size(reducer), &reducer->own);
    return status;
}

penna_status pgas_reducer_connect(struct pgas_reducer *reducer)
{
    const struct pgas_reduction *reduction = &reducer->reduction;
    int ranks[PGAS_MOST_STEPS];
    size_t count = 0;

    if (!reducer->team->network.ops)
        return PENNA_OK;
    for (int i = 0; i < reduction->step_count; i++)
        if (reduction->steps[i].local_rank < 0)
            ranks[count++] = reduction->steps[i].rank;

    const penna_status status = pgas_connect(reducer->team, ranks, count);
    reducer->by_puts = status == PENNA_OK;
    return status == PENNA_UNSUPPORTED ? pgas_group_health(reducer->team->group) : status;
}

void pgas_reducer_close(struct pgas_reducer *reducer)
{
    if (reducer->team && !reducer->team->group->abandoned)
        free(reducer->chunks);
}

/** The threads store the values into a mapped peer's inbox, and the signal that follows the header covers
 *  them. A remote peer gets both in one put. */
static penna_status swap_by_puts(struct pgas_reducer *reducer, const struct pgas_step *step, size_t bytes,
                                 const struct chunk **arrived)
{
    const struct pgas_reduction *reduction = &reducer->reduction;
    const struct pgas_inboxes *inboxes = pgas_inboxes_of(reduction, step);
    const struct chunk *own = local_chunk(reducer, OWN);
    const uint64_t epoch = *reduction->epoch;
    const size_t inbox = (size_t)step->inbox * inbox_size(reducer);
    const size_t offset = inbox + epoch % 2 * chunk_size(reducer);
    struct chunk *chunk = (struct chunk *)((char *)inboxes->memory + offset);
    uint64_t *flag = (uint64_t *)((char *)inboxes->memory + inbox + 2 * chunk_size(reducer));
    penna_status status = PENNA_OK;

    *arrived = chunk;
    if (step->sends && step->local_rank < 0) {
        status = pgas_put_signal(reducer->team, step->rank, chunk, own, sizeof *own + bytes, flag, epoch);
    } else if (step->sends) {
        char *theirs = pgas_resolve(&reducer->team->view, step->local_rank, inboxes->address + offset);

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

    if (reducer->by_puts)
        ++*reduction->epoch;
    for (const struct pgas_step *step = reduction->steps; step < reduction->steps + reduction->step_count;
         step++) {
        const struct chunk *arrived = NULL;
        const penna_status status =
            (reducer->by_puts ? swap_by_puts : swap_by_messages)(reducer, step, bytes, &arrived);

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
