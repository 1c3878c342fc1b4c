/* Moving particles to their owners. Senders pack records on the heap, where mapped peers take them from, and
 * the others go by MPI. Nothing is written to the solver's arrays until all ranks are known to have room, and
 * every particle is in a buffer. */
#include "decomp/backends/watchdog.h"
#include "decomp/particles/border.h"
#include "decomp/particles/leavers.h"

#include <stdlib.h>
#include <string.h>

/* Every rank takes as much of the heap as the one that sends most, so above these all records go by MPI. */
enum { MOST_HOST_HEAP_BYTES = 8 << 20, MOST_GPU_HEAP_BYTES = 256 << 20 };

enum { SENT, RECEIVED, ENDS };

struct migration {
    penna_domain *domain;
    struct platform *platform;
    penna_particles particles;
    void *stream;

    struct leavers leavers;
    struct pgas_pieces arrivals;
    int64_t record_bytes;
    bool uses_heap;
    struct pgas_pieces by_mpi[ENDS]; /* those of the leavers and the arrivals, */
    char *buffers[ENDS];             /* and their records */
};

static int64_t new_count(const struct migration *migration)
{
    return migration->particles.count - migration->leavers.owners.items + migration->arrivals.items;
}

static const struct pgas_pieces *pieces_of(const struct migration *migration, int end)
{
    return end == SENT ? &migration->leavers.owners : &migration->arrivals;
}

/** Collective. A heap with a limit is left to the plans, and one that cannot grow is no error. */
static penna_status reserve_heap(struct migration *migration, penna_status status)
{
    penna_domain *domain = migration->domain;
    struct pgas_team *team = &migration->platform->team;
    const int64_t most = team->space->asynchronous ? MOST_GPU_HEAP_BYTES : MOST_HOST_HEAP_BYTES;
    int64_t bytes =
        team->heap.limit > 0 ? INT64_MAX : migration->leavers.owners.items * migration->record_bytes;

    status = pgas_agree_on_largest(team->group, status, &bytes, 1);
    if (status == PENNA_OK && bytes <= most &&
        bytes > (domain->records ? (int64_t)domain->records->bytes : 0)) {
        status = context_quiesce(domain->object.context);
        if (status != PENNA_OK)
            return status;
        pgas_heap_free(&team->heap, domain->records);
        domain->records = NULL;
        status = pgas_heap_allocate(&team->heap, PENNA_OK, (size_t)min64(most, bytes + bytes / 4),
                                    &domain->records);
        status = status == PENNA_NO_MEMORY ? PENNA_OK : status;
    }
    migration->uses_heap = domain->records && bytes <= (int64_t)domain->records->bytes;
    return status;
}

static bool is_on_heap(const struct migration *migration, const struct pgas_piece *piece)
{
    return migration->uses_heap && pgas_local_rank(&migration->platform->team.node, piece->rank) >= 0;
}

/** Local. */
static penna_status reserve_for_mpi(struct migration *migration, int end)
{
    const struct pgas_pieces *all = pieces_of(migration, end);
    struct pgas_pieces *by_mpi = &migration->by_mpi[end];
    penna_status status = PENNA_OK;

    for (size_t i = 0; i < all->count && status == PENNA_OK; i++)
        if (!is_on_heap(migration, &all->pieces[i]))
            status = pgas_pieces_add(by_mpi, all->pieces[i].rank, all->pieces[i].count);
    if (status != PENNA_OK || by_mpi->items == 0)
        return status;
    migration->buffers[end] = domain_reserve(migration->domain, end == SENT ? SCRATCH_SENT : SCRATCH_RECEIVED,
                                             by_mpi->items * migration->record_bytes);
    return migration->buffers[end] ? PENNA_OK : PENNA_NO_MEMORY;
}

/** The records of a piece. Those @p by_mpi so far come before them in that buffer. */
static uint64_t *records_of(const struct migration *migration, int end, const struct pgas_piece *piece,
                            int64_t *by_mpi)
{
    const struct pgas_team *team = &migration->platform->team;

    if (!is_on_heap(migration, piece)) {
        *by_mpi += piece->count;
        return (uint64_t *)(migration->buffers[end] + (*by_mpi - piece->count) * migration->record_bytes);
    }

    const int sender = end == SENT ? team->node.local_rank : pgas_local_rank(&team->node, piece->rank);
    return (uint64_t *)(pgas_window_resolve(&team->windows, sender, migration->domain->records->address) +
                        piece->first * migration->record_bytes);
}

static void describe_records(const struct migration *migration, int end, struct record_run *run)
{
    const penna_particles *particles = &migration->particles;

    *run = (struct record_run){
        .division = migration->domain->division,
        .packs = end == SENT,
        .threads = migration->platform->team.device.threads,
        .leavers = end == SENT ? migration->leavers.packed : migration->leavers.rising,
        .leaver_count = migration->leavers.owners.items,
        .arrivals = migration->arrivals.items,
        .particles = particles->count,
        .fields = (int)particles->fields,
        .words = words_of_item(migration->record_bytes),
    };
    for (int field = 0; field < run->fields; field++) {
        run->bytes[field] = (int32_t)particles->bytes[field];
        run->arrays[field] = particles->arrays[field];
    }
}

/** Local. Packs the leavers, or unpacks the arrivals and fills the other places, in the order of the stream.
 */
static penna_status copy_records(const struct migration *migration, int end)
{
    const struct pgas_pieces *all = pieces_of(migration, end);
    struct record_run run;
    penna_status status = PENNA_OK;
    int64_t by_mpi = 0;

    describe_records(migration, end, &run);
    for (size_t next = 0; run.end < max64(all->items, run.leaver_count) && status == PENNA_OK;) {
        run.first = run.end;
        for (int i = 0; i < MOST_RECORD_PIECES && next < all->count; i++, next++) {
            run.end += all->pieces[next].count;
            run.pieces[i] =
                (struct record_piece){run.end, records_of(migration, end, &all->pieces[next], &by_mpi)};
        }
        run.end = next == all->count ? max64(run.end, run.leaver_count) : run.end;
        status = migration->platform->memory->particles->copy_records(&run, migration->stream);
    }
    return status;
}

/** Collective. The records are packed while the ranks learn who sends to them. */
static penna_status send_off(struct migration *migration)
{
    penna_status status = reserve_heap(
        migration, migration->platform->memory->particles->find_leavers(
                       migration->domain, &migration->particles, migration->stream, &migration->leavers));
    struct pgas_error error = {0};

    if (status == PENNA_OK)
        status = reserve_for_mpi(migration, SENT);
    if (status == PENNA_OK)
        status = copy_records(migration, SENT);
    pgas_error_keep(&error, pgas_find_senders(&migration->platform->group, status, &migration->leavers.owners,
                                              &migration->arrivals));
    pgas_error_keep(&error, watchdog_wait(migration->platform, migration->stream));
    return pgas_error_take(&error);
}

/** Local. */
static penna_status check_room(const struct migration *migration)
{
    if (new_count(migration) <= migration->particles.capacity)
        return PENNA_OK;
    return PGAS_FAIL(PENNA_NO_MEMORY, "capacity is %lld, and must be at least %lld; no particle has moved",
                     (long long)migration->particles.capacity, (long long)new_count(migration));
}

/** Local. */
static penna_status unpack(const struct migration *migration)
{
    const penna_status status = copy_records(migration, RECEIVED);

    return status == PENNA_OK ? watchdog_wait(migration->platform, migration->stream) : status;
}

/** Collective, after a lack of memory. Sets what is needed, if that was a lack of room. */
static void note_needs(const struct migration *migration, int64_t needed, penna_particles *particles)
{
    int64_t largest[] = {needed > migration->particles.capacity, needed};
    struct pgas_error error = {0};

    pgas_error_keep(&error, PENNA_NO_MEMORY);
    if (pgas_agree_on_largest(&migration->platform->group, PENNA_OK, largest, PGAS_COUNT(largest)) ==
            PENNA_OK &&
        largest[0]) {
        particles->needed = needed;
        particles->most_needed = largest[1];
    }
    pgas_error_take(&error);
}

/** Collective. Sets the members of @p particles that are results. */
static penna_status migrate(struct migration *migration, penna_particles *particles)
{
    struct pgas_group *group = &migration->platform->group;

    for (int field = 0; field < migration->particles.fields; field++)
        migration->record_bytes +=
            words_of_item(migration->particles.bytes[field]) * (int64_t)sizeof(uint64_t);

    penna_status status = send_off(migration);
    const int64_t needed = status == PENNA_OK ? max64(migration->particles.count, new_count(migration)) : 0;

    if (status == PENNA_OK)
        status = check_room(migration);
    if (status == PENNA_OK)
        status = reserve_for_mpi(migration, RECEIVED);
    status = pgas_agree(
        group, pgas_trade(group, status, &migration->by_mpi[SENT], &migration->by_mpi[RECEIVED],
                          &(struct pgas_items){migration->buffers[SENT], migration->buffers[RECEIVED],
                                               migration->record_bytes},
                          1));
    if (status == PENNA_NO_MEMORY)
        note_needs(migration, needed, particles);
    if (status == PENNA_OK)
        status = pgas_agree(group, unpack(migration));
    particles->count = status == PENNA_OK ? new_count(migration) : particles->count;
    return status;
}

penna_status penna_migrate(penna_domain *domain, penna_particles *particles, penna_stream stream)
{
    struct pgas_signature signature;

    if (!domain)
        return require(domain, "domain");

    struct migration migration = {domain, &domain->object.context->platform, .stream = stream};
    const penna_particles *known = &migration.particles;
    penna_status status = particles_read(domain, particles, true, stream, &migration.particles);

    pgas_signature_begin(&signature, __func__);
    pgas_signature_add(&signature, "domain", "number %lld", (long long)domain->object.serial);
    pgas_signature_add(&signature, "fields", "%lld", (long long)known->fields);
    if (status == PENNA_OK)
        pgas_signature_add(
            &signature, "bytes", "a list with the digest %llx",
            (unsigned long long)pgas_digest(known->bytes, (size_t)known->fields * sizeof *known->bytes));
    status = context_agree(domain->object.context, status, &signature);

    penna_particles results = *known;
    results.needed = results.most_needed = 0;
    if (status == PENNA_OK)
        status = migrate(&migration, &results);
    if (known->size > 0) /* so it could be read */
        memcpy(particles, &results, (size_t)min64((int64_t)known->size, sizeof results));
    free(migration.arrivals.pieces);
    free(migration.by_mpi[SENT].pieces);
    free(migration.by_mpi[RECEIVED].pieces);
    pgas_free_traded(&migration.platform->group, migration.leavers.owners.pieces);
    return status;
}
