#include "decomp/backends/backend.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const struct backend backend_pgas_host;
extern const struct backend backend_pgas_cuda;
extern const struct backend backend_pgas_ce;
extern const struct backend backend_nccl;
extern const struct backend backend_nccl_pipelined;
extern const struct backend backend_mpi_p2p;
extern const struct backend backend_mpi_pipelined;
extern const struct backend backend_mpi_alltoall;

/* clang-format off */
const struct backend *const backends[] = {
    &backend_pgas_host,
#if PENNA_HAVE_CUDA
    &backend_pgas_cuda,
    &backend_pgas_ce,
#endif
#if PENNA_HAVE_NCCL
    &backend_nccl,
    &backend_nccl_pipelined,
#endif
    &backend_mpi_p2p,
    &backend_mpi_pipelined,
    &backend_mpi_alltoall,
    NULL,
};

const char *const backend_names[] = {
    "pgas", "pgas-ce", "nccl", "nccl-pipelined", "mpi-p2p", "mpi-pipelined", "mpi-alltoall", NULL,
};
/* clang-format on */

_Static_assert(sizeof backends / sizeof(void *) <= MOST_BACKEND_ROWS + 1, "an order holds all backends");

bool backend_answers_to(const struct backend *backend, const struct platform *platform, const char *name)
{
    return backend_serves(backend, platform) &&
           (strcmp(name, "auto") == 0 || strcmp(name, backend->name) == 0);
}

penna_status backend_check_name(const struct platform *platform, const char *name)
{
    char names[256] = "auto";

    for (const struct backend *const *row = backends; *row; row++) {
        if (backend_answers_to(*row, platform, name))
            return PENNA_OK;
        if (backend_serves(*row, platform))
            snprintf(names + strlen(names), sizeof names - strlen(names), ", %s", (*row)->name);
    }
    return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "the backend is \"%.64s\", and in %s memory this build has %s",
                     name, platform->team.space->name, names);
}

const struct backend *backend_named(const struct platform *platform, const char *name)
{
    const struct backend *const *row = backends;

    while (!backend_answers_to(*row, platform, name))
        row++;
    return *row;
}

penna_status backend_crosses_nodes(struct platform *platform, struct exchange *const exchanges[], int count,
                                   bool *crosses)
{
    const struct pgas_node *node = &platform->team.node;
    int64_t any = 0;

    *crosses = false;
    if (node->local_size == platform->group.size)
        return PENNA_OK;
    for (int i = 0; i < count; i++)
        for (int link = 0; link < exchanges[i]->traffic.count; link++)
            any |= pgas_local_rank(node, exchanges[i]->traffic.links[link].rank) < 0;

    const penna_status status = pgas_agree_on_largest(&platform->group, PENNA_OK, &any, 1);
    *crosses = any;
    return status;
}

static penna_status check_mapped(const struct pgas_team *team, const struct traffic *traffic)
{
    for (int i = 0; i < traffic->count; i++)
        if (pgas_local_rank(&team->node, traffic->links[i].rank) < 0)
            return PGAS_FAIL(PENNA_UNSUPPORTED, "it cannot reach rank %d: %s", traffic->links[i].rank,
                             *team->isolation ? team->isolation
                                              : "it is on another node, and no transport serves it");
    return PENNA_OK;
}

/** Local. */
static penna_status accepts(const struct backend *backend, const struct platform *platform,
                            struct exchange *const exchanges[], int count)
{
    penna_status status = backend->probe ? backend->probe(platform) : PENNA_OK;

    for (int i = 0; i < count && status == PENNA_OK && backend->needs_mapping &&
                    !backend_uses_network(backend, platform);
         i++)
        status = check_mapped(&platform->team, &exchanges[i]->traffic);
    if (status != PENNA_OK)
        return PGAS_FAIL(status, "the backend %s cannot run: %s", backend->name, pgas_message());
    return PENNA_OK;
}

penna_status backend_connect_peers(struct pgas_team *team, struct exchange *const exchanges[], int count)
{
    struct rank_list far = {0};
    penna_status status = PENNA_OK;

    for (int i = 0; i < count; i++)
        for (int link = 0; link < exchanges[i]->traffic.count && status == PENNA_OK; link++)
            if (pgas_local_rank(&team->node, exchanges[i]->traffic.links[link].rank) < 0)
                status = rank_list_add(&far, exchanges[i]->traffic.links[link].rank);
    status = pgas_agree(team->group, status);
    if (status == PENNA_OK)
        status = pgas_network_connect(&team->network, far.ranks, far.count);
    free(far.ranks);
    return status;
}

penna_status backend_open(const struct backend *backend, struct platform *platform,
                          struct exchange *const exchanges[], int count)
{
    penna_status status = pgas_agree(&platform->group, accepts(backend, platform, exchanges, count));

    if (status == PENNA_OK && backend_uses_network(backend, platform))
        status = backend_connect_peers(&platform->team, exchanges, count);
    return status == PENNA_OK && backend->connect ? backend->connect(platform) : status;
}

penna_status backend_prepare(const struct backend *backend, const struct exchange *exchange, bool sizing,
                             struct prepared *prepared)
{
    prepared->state = pgas_calloc(1, backend->state_bytes);

    const penna_status status =
        pgas_agree(&exchange->platform->group, prepared->state ? PENNA_OK : PENNA_NO_MEMORY);
    if (status != PENNA_OK)
        return status;
    prepared->backend = backend;
    prepared->sizing = sizing;
    return backend->prepare(exchange, prepared);
}

void backend_release(const struct exchange *exchange, struct prepared *prepared)
{
    if (prepared->backend)
        prepared->backend->release(exchange, prepared->state);
    free(prepared->state);
    *prepared = (struct prepared){0};
}
