#include "pgas/rma/rma.h"

#include "pgas/rma/remote.h"

enum direction { PUT, GET };

penna_status pgas_connect(struct pgas_team *team, const int ranks[], size_t count)
{
    penna_status status = PENNA_OK;

    for (size_t i = 0; i < count && status == PENNA_OK; i++)
        if (ranks[i] < 0 || ranks[i] >= team->group->size)
            status = PGAS_FAIL(PENNA_INVALID_ARGUMENT, "rank %d is not one of the %d", ranks[i],
                               team->group->size);
        else if (!team->network.ops && pgas_local_rank(&team->node, ranks[i]) < 0)
            status = PGAS_FAIL(PENNA_UNSUPPORTED, "no transport reaches rank %d", ranks[i]);
    status = pgas_agree(team->group, status);
    if (status == PENNA_OK && team->network.ops)
        status = pgas_network_connect(&team->network, ranks, count);
    for (size_t i = 0; i < count && status == PENNA_OK; i++)
        pgas_network_retain(&team->network, ranks[i]);
    return status;
}

static char *resolve(const struct pgas_rma_path *path)
{
    return pgas_window_resolve(&path->team->windows, path->local_rank, path->address);
}

/** The side of a put or a get that is on this rank. */
static penna_status check_own(const struct pgas_team *team, const char *memory, size_t bytes)
{
    const struct pgas_block *block = pgas_heap_find(&team->heap, memory);

    if (!memory)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                         "%zu bytes are needed on this rank, and their pointer is NULL", bytes);
    if (block && bytes > block->bytes - (size_t)(memory - block->memory))
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%zu bytes at %p run past their block of the heap", bytes,
                         (const void *)memory);
    return PENNA_OK;
}

/** If it @p completes, it takes effect in the order of the team's stream. If not, a signal may follow it. */
static penna_status move(struct pgas_team *team, int rank, enum direction direction, void *target,
                         const void *source, size_t bytes, bool completes)
{
    const bool puts = direction == PUT;
    struct pgas_rma_path path;
    penna_status status = pgas_path_to_bytes(team, rank, puts ? target : source, bytes, &path);

    if (status != PENNA_OK || bytes == 0)
        return status;
    status = check_own(team, puts ? source : target, bytes);
    if (status != PENNA_OK)
        return status;
    if (!path.peer)
        return team->transport->copy(&team->view, puts ? resolve(&path) : target,
                                     puts ? source : resolve(&path), bytes, team->device.stream);

    const struct pgas_remote_ops *remote = pgas_remote_of(&path);
    status = puts ? remote->put(&path, source, bytes) : remote->get(&path, target, bytes);
    return status == PENNA_OK && completes ? remote->quiet(&path) : status;
}

static penna_status complete(struct pgas_team *team, penna_status status)
{
    if (status == PENNA_OK)
        status = team->space->wait_for_stream(team->device.stream);
    return status == PENNA_OK ? pgas_group_health(team->group) : status;
}

penna_status pgas_put(struct pgas_team *team, int rank, void *target, const void *source, size_t bytes)
{
    return complete(team, move(team, rank, PUT, target, source, bytes, true));
}

penna_status pgas_get(struct pgas_team *team, int rank, void *target, const void *source, size_t bytes)
{
    return complete(team, move(team, rank, GET, target, source, bytes, true));
}

static penna_status set_flag(const struct pgas_rma_path *path, uint64_t value)
{
    const struct pgas_team *team = path->team;

    if (!path->peer)
        return team->transport->signal(&team->view, path->local_rank, path->address, value,
                                       team->device.stream);

    const penna_status status = pgas_remote_of(path)->signal(path, value);
    return status == PENNA_OK ? pgas_remote_of(path)->wait_sent(path) : status;
}

penna_status pgas_put_signal(struct pgas_team *team, int rank, void *target, const void *source, size_t bytes,
                             uint64_t *flag, uint64_t value)
{
    struct pgas_rma_path path;
    penna_status status = pgas_path_to_word(team, rank, flag, false, &path);

    /* A store to a mapped flag would overtake a put that takes the network, to a pinned block. */
    if (status == PENNA_OK)
        status = move(team, rank, PUT, target, source, bytes, !path.peer);
    return complete(team, status == PENNA_OK ? set_flag(&path, value) : status);
}

penna_status pgas_wait(struct pgas_team *team, int rank, uint64_t *flag, uint64_t value)
{
    struct pgas_rma_path path;
    penna_status status = pgas_path_to_word(team, rank, flag, false, &path);

    if (status == PENNA_OK)
        status =
            team->transport->wait(team->group, &team->view, path.address, value, rank, team->device.stream);
    return complete(team, status);
}

penna_status pgas_fetch_add(struct pgas_team *team, int rank, uint64_t *word, uint64_t value, uint64_t *old)
{
    uint64_t *result =
        (uint64_t *)pgas_window_resolve(&team->windows, team->node.local_rank, PGAS_FETCH_RESULT);
    struct pgas_rma_path path;
    penna_status status = pgas_path_to_word(team, rank, word, true, &path);

    if (status == PENNA_OK)
        status = path.peer ? pgas_remote_of(&path)->fetch_add(&path, value, result)
                           : team->transport->fetch_add(&team->view, (uint64_t *)resolve(&path), value,
                                                        result, team->device.stream);
    status = complete(team, status);
    return status == PENNA_OK ? pgas_transfer(&team->device, old, result, sizeof *old) : status;
}
