/* Moving particles to their owners. Nothing is written to the solver's arrays until all ranks are known to
 * have room, and every particle has arrived in a buffer. */
#include "decomp/backends/watchdog.h"
#include "decomp/geometry/sort.h"
#include "decomp/particles/border.h"
#include "pgas/base/sparse.h"

#include <stdlib.h>
#include <string.h>

struct migration {
    penna_domain *domain;
    struct platform *platform;
    penna_particles particles;
    void *stream;

    struct border leavers; /* with wrapped positions. One that is only wrapped is sent to its own rank */
    uint32_t *order;       /* of those, by their owners */
    struct pgas_pieces sent;
    struct pgas_pieces received;
    struct pgas_items items[PENNA_MAX_FIELDS]; /* the buffers of each array */
    uint32_t *tables[2];                       /* for copies by index */
};

/** Local. Drops the border's particles that stay as they are, and sorts the others. */
static penna_status find_leavers(struct migration *migration)
{
    struct border *border = &migration->leavers;
    penna_status status = border_find(migration->domain, &migration->particles, 0, migration->stream, border);
    uint32_t *owners = status == PENNA_OK ? pgas_calloc((size_t)border->count, sizeof *owners) : NULL;
    int64_t count = 0;

    if (!owners)
        return status == PENNA_OK ? PENNA_NO_MEMORY : status;
    for (int64_t i = 0; i < border->count; i++) {
        const bool is_wrapped = domain_wrap(migration->domain, border->positions[i]);
        const int owner = domain_owner(migration->domain, border->positions[i]);

        owners[count] = (uint32_t)owner;
        border->indices[count] = border->indices[i];
        memmove(border->positions[count], border->positions[i], sizeof *border->positions);
        count += is_wrapped || owner != migration->platform->group.rank;
    }
    border->count = count;
    migration->order = sorted_order(owners, count);
    status = migration->order ? PENNA_OK : PENNA_NO_MEMORY;
    for (int64_t i = 0; i < count && status == PENNA_OK; i++)
        status = pgas_pieces_add(&migration->sent, (int)owners[migration->order[i]], 1);
    free(owners);
    return status;
}

static int64_t new_count(const struct migration *migration)
{
    return migration->particles.count - migration->sent.items + migration->received.items;
}

/** Of the buffers for so many items of each array. */
static int64_t buffer_bytes(const penna_particles *particles, int fields, int64_t count)
{
    int64_t bytes = 0;

    for (int field = 0; field < fields; field++)
        bytes += round_up(count * particles->bytes[field], PGAS_ALIGNMENT);
    return bytes;
}

/** Local. */
static penna_status reserve_buffers(struct migration *migration)
{
    const penna_particles *particles = &migration->particles;
    const int fields = (int)particles->fields;
    const int64_t sent = migration->sent.items;
    const int64_t received = migration->received.items;
    const int64_t sent_bytes = buffer_bytes(particles, fields, sent);

    if (new_count(migration) > particles->capacity)
        return PGAS_FAIL(PENNA_NO_MEMORY,
                         "capacity is %lld, and must be at least %lld; no particle has moved",
                         (long long)particles->capacity, (long long)new_count(migration));

    char *from = domain_reserve(migration->domain, SCRATCH_SENT,
                                sent_bytes + 2 * max64(sent, received) * (int64_t)sizeof(uint32_t));
    char *to = domain_reserve(migration->domain, SCRATCH_RECEIVED, buffer_bytes(particles, fields, received));
    if (!from || !to)
        return PENNA_NO_MEMORY;
    for (int field = 0; field < fields; field++)
        migration->items[field] =
            (struct pgas_items){from + buffer_bytes(particles, field, sent),
                                to + buffer_bytes(particles, field, received), particles->bytes[field]};
    migration->tables[0] = (uint32_t *)(from + sent_bytes);
    migration->tables[1] = migration->tables[0] + max64(sent, received);
    return PENNA_OK;
}

static void pack_wrapped_positions(const struct migration *migration)
{
    const penna_domain *domain = migration->domain;

    for (int axis = 0; axis < 3; axis++) {
        void *packed = migration->items[domain->components == 1 ? axis : 0].from;
        int64_t at = domain->components == 1 ? 0 : axis;

        for (int64_t i = 0; i < migration->sent.items && domain->periodic[axis];
             i++, at += domain->components) {
            const double x = migration->leavers.positions[migration->order[i]][axis];

            if (domain->number == PGAS_FLOAT)
                ((float *)packed)[at] = (float)x;
            else
                ((double *)packed)[at] = x;
        }
    }
}

/** Local. */
static penna_status pack(struct migration *migration)
{
    const struct index_table table = {.from = migration->tables[0], .count = migration->sent.items};
    penna_status status = PENNA_OK;

    for (int64_t i = 0; i < table.count; i++)
        migration->tables[0][i] = migration->leavers.indices[migration->order[i]];
    for (int field = 0; field < migration->particles.fields && status == PENNA_OK; field++)
        status =
            copy_items(migration->domain, table, migration->items[field].bytes,
                       migration->particles.arrays[field], migration->items[field].from, migration->stream);
    if (status == PENNA_OK)
        status = watchdog_wait(migration->platform, migration->stream);
    if (status == PENNA_OK)
        pack_wrapped_positions(migration);
    return status;
}

/** Where each arrival goes. */
static struct index_table list_places(const struct migration *migration)
{
    const struct border *leavers = &migration->leavers;

    for (int64_t i = 0; i < migration->received.items; i++)
        migration->tables[0][i] = i < leavers->count
                                      ? leavers->indices[i]
                                      : (uint32_t)(migration->particles.count + i - leavers->count);
    return (struct index_table){.to = migration->tables[0], .count = migration->received.items};
}

/** The particles that lie beyond the new count, and the places within it that no arrival takes. These are as
 *  many, and their lists lie after that of the arrivals' places. */
static struct index_table list_fillers(const struct migration *migration)
{
    const struct border *leavers = &migration->leavers;
    const int64_t arrivals = migration->received.items;
    uint32_t *from = migration->tables[1];
    int64_t last_leaver = leavers->count - 1;
    int64_t count = 0;

    for (int64_t index = migration->particles.count - 1; index >= new_count(migration); index--) {
        if (last_leaver >= arrivals && leavers->indices[last_leaver] == index)
            last_leaver--;
        else
            from[count++] = (uint32_t)index;
    }
    return (struct index_table){from, count > 0 ? leavers->indices + arrivals : NULL, count, NULL, 0};
}

/** Local. */
static penna_status unpack(const struct migration *migration)
{
    const struct index_table places = list_places(migration);
    const struct index_table fillers = list_fillers(migration);
    penna_status status = PENNA_OK;

    for (int field = 0; field < migration->particles.fields && status == PENNA_OK; field++) {
        const struct pgas_items *items = &migration->items[field];
        void *array = migration->particles.arrays[field];

        status = copy_items(migration->domain, places, items->bytes, items->to, array, migration->stream);
        if (status == PENNA_OK)
            status = copy_items(migration->domain, fillers, items->bytes, array, array, migration->stream);
    }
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
    penna_status status =
        pgas_find_senders(group, find_leavers(migration), &migration->sent, &migration->received);
    const int64_t needed = status == PENNA_OK ? max64(migration->particles.count, new_count(migration)) : 0;

    if (status == PENNA_OK)
        status = reserve_buffers(migration);
    if (status == PENNA_OK)
        status = pack(migration);
    status = pgas_agree(group, pgas_trade(group, status, &migration->sent, &migration->received,
                                          migration->items, (int)migration->particles.fields));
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
    free(migration.order);
    free(migration.received.pieces);
    pgas_free_traded(&migration.platform->group, migration.sent.pieces);
    return status;
}
