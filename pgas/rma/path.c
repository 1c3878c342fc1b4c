#include "pgas/rma/path.h"

static penna_status path_to_rank(struct pgas_team *team, int rank, struct pgas_rma_path *path)
{
    *path = (struct pgas_rma_path){team, rank, .local_rank = pgas_local_rank(&team->node, rank)};
    if (path->local_rank < 0)
        path->peer = pgas_network_peer(&team->network, rank);
    if (path->local_rank < 0 && !path->peer)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "no transport reaches rank %d%s", rank,
                         team->network.ops ? ", which has not been connected" : "");
    return pgas_group_health(team->group);
}

static penna_status take_network(struct pgas_rma_path *path, const char *what)
{
    const struct pgas_network *network = &path->team->network;

    if (!network->ops)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "all %s go over a network, and there is none", what);
    path->peer = pgas_network_peer(network, path->rank);
    if (!path->peer)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "all %s go over %s, where rank %d has not been connected", what,
                         network->ops->name, path->rank);
    if (!pgas_network_reaches(network, path->address))
        return PGAS_FAIL(PENNA_UNSUPPORTED, "the way to rank %d is %s, which needs a block for the network",
                         path->rank, network->ops->name);
    return PENNA_OK;
}

/* Heap blocks are as large on all ranks as on any. */
penna_status pgas_path_to_bytes(struct pgas_team *team, int rank, const void *memory, size_t bytes,
                                struct pgas_rma_path *path)
{
    const struct pgas_block *block = pgas_heap_find(&team->heap, memory);
    const size_t offset = block ? (size_t)((const char *)memory - block->memory) : 0;

    if (!block || bytes > block->bytes - offset)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%zu bytes at %p are not on the heap", bytes, memory);

    const penna_status status = path_to_rank(team, rank, path);
    path->address = block->address + offset;
    if (status != PENNA_OK || !(path->peer || pgas_window_at(&team->windows, block->address)->pinned))
        return status;
    return take_network(path, "calls on pinned blocks");
}

/* An adapter's atomics need exclude only each other, and not a processor's. So where there is a network, all
 * of them take it, a rank's on its own heap too, and meet in the adapter of the word's owner. */
penna_status pgas_path_to_word(struct pgas_team *team, int rank, const uint64_t *word, bool atomic,
                               struct pgas_rma_path *path)
{
    if ((uintptr_t)word % sizeof *word != 0)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "the word at %p is not aligned to %zu bytes",
                         (const void *)word, sizeof *word);

    const penna_status status = pgas_path_to_bytes(team, rank, word, sizeof *word, path);
    return status == PENNA_OK && atomic && team->network.ops ? take_network(path, "atomics") : status;
}
