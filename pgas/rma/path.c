#include "pgas/rma/path.h"

penna_status pgas_path_to_rank(struct pgas_team *team, int rank, int lane, struct pgas_path *path)
{
    *path = (struct pgas_path){
        team, rank, lane, pgas_local_rank(&team->node, rank), NULL, 0, team->device.stream};
    if (lane < 0 || lane >= PGAS_LANES)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "lane is %d, and must be from 0 to %d", lane,
                         PGAS_LANES - 1);
    if (path->local_rank < 0)
        path->peer = pgas_network_peer(&team->network, rank);
    if (path->local_rank < 0 && !path->peer)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "no transport reaches rank %d%s", rank,
                         team->network.ops ? ", which has not been connected" : "");
    return pgas_group_health(team->group);
}

static penna_status take_network(struct pgas_path *path, const char *what)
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
penna_status pgas_path_to_bytes(struct pgas_team *team, int rank, int lane, const void *memory, size_t bytes,
                                struct pgas_path *path)
{
    const struct pgas_block *block = pgas_heap_find(&team->heap, memory);
    const size_t offset = block ? (size_t)((const char *)memory - block->memory) : 0;

    if (!block || bytes > block->bytes - offset)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%zu bytes at %p are not on the heap", bytes, memory);

    const penna_status status = pgas_path_to_rank(team, rank, lane, path);
    path->address = block->address + offset;
    if (status != PENNA_OK || !(path->peer || pgas_window_at(&team->windows, block->address)->pinned))
        return status;
    return take_network(path, "calls on pinned blocks");
}

/* An adapter's atomics need exclude only each other, and not a processor's. So where there is a network, all
 * of them take it, a rank's on its own heap too, and meet in the adapter of the word's owner. */
penna_status pgas_path_to_word(struct pgas_team *team, int rank, int lane, const uint64_t *word, bool atomic,
                               struct pgas_path *path)
{
    if ((uintptr_t)word % sizeof *word != 0)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "the word at %p is not aligned to %zu bytes",
                         (const void *)word, sizeof *word);

    const penna_status status = pgas_path_to_bytes(team, rank, lane, word, sizeof *word, path);
    return status == PENNA_OK && atomic && team->network.ops ? take_network(path, "atomics") : status;
}

penna_status pgas_box_span(const struct pgas_box *box, const size_t strides[2], size_t *bytes)
{
    size_t total = box->run;
    bool overflows = false;

    *bytes = box->counts[0] > 0 && box->counts[1] > 0 ? box->run : 0;
    for (int axis = 0; axis < 2 && *bytes > 0 && !overflows; axis++) {
        size_t reach = 0;

        overflows = __builtin_mul_overflow(box->counts[axis] - 1, strides[axis], &reach) ||
                    __builtin_add_overflow(*bytes, reach, bytes) ||
                    __builtin_mul_overflow(total, box->counts[axis], &total);
    }
    if (!overflows)
        return PENNA_OK;
    return PGAS_FAIL(
        PENNA_INVALID_ARGUMENT,
        "a box of %zu x %zu rows of %zu bytes, with strides of %zu and %zu, is larger than memory",
        box->counts[0], box->counts[1], box->run, strides[0], strides[1]);
}
