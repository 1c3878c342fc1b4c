/* A migration's work on a GPU. The host learns only how many leavers each owner gets. */
#include "decomp/particles/cuda.h"

#include "decomp/backends/watchdog.h"
#include "decomp/particles/border.h"
#include "decomp/particles/leavers.h"
#include "pgas/memory/cuda_calls.h"

static penna_status load(penna_domain *domain)
{
    const int64_t bytes = domain->owners.nodes->end * (int64_t)sizeof *domain->owners.nodes;
    void *nodes = domain_reserve(domain, SCRATCH_NODES, bytes);
    const penna_status status =
        nodes ? pgas_cuda(particle_kernels_load(), "loading the kernels for particles") : PENNA_NO_MEMORY;

    return status == PENNA_OK ? pgas_transfer(&domain->object.context->platform.team.device, nodes,
                                              domain->owners.nodes, (size_t)bytes)
                              : status;
}

static penna_status count_leavers(penna_domain *domain, struct leaver_search *search, void *stream)
{
    const int64_t counts = (OWNER_SLOTS + 1) * ((int64_t)search->chunks + 1);

    search->table = domain_reserve(domain, SCRATCH_FOUND,
                                   (int64_t)sizeof *search->table +
                                       (counts + search->outside.count) * (int64_t)sizeof(uint32_t));
    search->host_table = domain_reserve(domain, SCRATCH_BORDER, sizeof *search->host_table);
    if (!search->table || !search->host_table)
        return PENNA_NO_MEMORY;
    search->counts = (uint32_t *)(search->table + 1);
    search->listed = search->counts + counts;

    penna_status status = pgas_space_cuda.copy(search->table, NULL, sizeof *search->table, stream);
    if (status == PENNA_OK)
        status = pgas_cuda(count_leavers_launch(search, stream), "launching a search of positions");
    return status == PENNA_OK ? watchdog_wait(&domain->object.context->platform, stream) : status;
}

static penna_status list_owners(const struct owner_table *table, struct pgas_pieces *owners)
{
    penna_status status = PENNA_OK;

    for (uint32_t last = 0; status == PENNA_OK;) {
        int next = -1;

        for (int slot = 0; slot < OWNER_SLOTS; slot++)
            if (table->owners[slot] > last && (next < 0 || table->owners[slot] < table->owners[next]))
                next = slot;
        if (next < 0)
            break;
        last = table->owners[next];
        status = pgas_pieces_add(owners, (int)last - 1, table->counts[next]);
    }
    return status;
}

/** The host takes over if there are more owners than slots, and to name a position that is not finite. */
static penna_status find_leavers(penna_domain *domain, const penna_particles *particles, void *stream,
                                 struct leavers *leavers)
{
    struct leaver_search search = {
        .outside = border_search(domain, particles, 0),
        .division = domain->division,
        .nodes = domain->scratch[SCRATCH_NODES].memory,
        .rank = domain->object.context->platform.group.rank,
        .chunks = (uint32_t)divide_up(particles->count, CHUNK_PARTICLES),
    };
    penna_status status = search.chunks == 0 ? PENNA_OK : count_leavers(domain, &search, stream);

    if (status == PENNA_OK && (search.chunks == 0 || search.host_table->has_failed))
        return leavers_find_on_host(domain, particles, stream, leavers);
    if (status == PENNA_OK)
        status = list_owners(search.host_table, &leavers->owners);
    if (status != PENNA_OK || leavers->owners.items == 0)
        return status;
    search.rising =
        domain_reserve(domain, SCRATCH_LEAVERS, 2 * leavers->owners.items * (int64_t)sizeof(uint32_t));
    if (!search.rising)
        return PENNA_NO_MEMORY;
    leavers->rising = search.rising;
    leavers->packed = search.packed = search.rising + leavers->owners.items;
    return pgas_cuda(place_leavers_launch(&search, stream), "launching a sort of particles");
}

static penna_status copy_records(const struct record_run *run, void *stream)
{
    return pgas_cuda(copy_records_launch(run, stream), "launching a copy of particles");
}

const struct particle_kernels particle_kernels_cuda = {load, find_leavers, copy_records};
