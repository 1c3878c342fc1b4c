#include "pgas/rma/rma.h"

#include "pgas/rma/remote.h"

enum direction { PUT, GET };

/** If a call `completes`, it takes effect in the stream's order; if not, by the lane's next quiet. */
struct timing {
    void *stream;
    int lane;
    bool completes;
};

static struct timing on_stream(void *stream)
{
    return (struct timing){stream, 0, true};
}

static struct timing on_lane(const struct pgas_team *team, int lane)
{
    return (struct timing){team->device.stream, lane, false};
}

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

static char *resolve(const struct pgas_path *path)
{
    return pgas_window_resolve(&path->team->windows, path->local_rank, path->address);
}

/** The side of a box that is on this rank. */
static penna_status check_own(const struct pgas_team *team, const char *memory, const struct pgas_box *box,
                              const size_t strides[2])
{
    const struct pgas_block *block = pgas_heap_find(&team->heap, memory);
    size_t bytes = 0;
    const penna_status status = pgas_box_span(box, strides, &bytes);

    if (status == PENNA_OK && !memory)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                         "%zu bytes are needed on this rank, and their pointer is NULL", bytes);
    if (status == PENNA_OK && block && bytes > block->bytes - (size_t)(memory - block->memory))
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%zu bytes at %p run past their block of the heap", bytes,
                         (const void *)memory);
    return status;
}

static penna_status move_mapped(const struct pgas_path *path, enum direction direction, void *target,
                                const void *source, const struct pgas_box *box, void *stream)
{
    const struct pgas_team *team = path->team;

    if (direction == GET)
        return team->transport->copy(&team->view, target, resolve(path), box, stream);
    if (pgas_box_rows(box) == 1)
        return team->transport->put(&team->view, path->local_rank, path->address, source, box->run, stream);
    return team->transport->copy(&team->view, resolve(path), source, box, stream);
}

static penna_status move(struct pgas_team *team, int rank, enum direction direction, void *target,
                         const void *source, const struct pgas_box *box, struct timing timing)
{
    const bool puts = direction == PUT;
    struct pgas_path path;
    size_t bytes = 0;
    penna_status status = pgas_box_span(box, puts ? box->target_strides : box->source_strides, &bytes);

    if (status == PENNA_OK)
        status = pgas_path_to_bytes(team, rank, timing.lane, puts ? target : source, bytes, &path);
    if (status != PENNA_OK || bytes == 0)
        return status;
    status = check_own(team, puts ? source : target, box, puts ? box->source_strides : box->target_strides);
    if (status != PENNA_OK)
        return status;
    if (!path.peer)
        return move_mapped(&path, direction, target, source, box, timing.stream);

    const struct pgas_remote_ops *remote = pgas_remote_of(&path);
    path.stream = timing.stream;
    status = puts ? remote->put(&path, source, box) : remote->get(&path, target, box);
    return status == PENNA_OK && timing.completes ? remote->quiet(&path) : status;
}

penna_status pgas_put_box_on_stream(struct pgas_team *team, int rank, void *target, const void *source,
                                    const struct pgas_box *box, void *stream)
{
    return move(team, rank, PUT, target, source, box, on_stream(stream));
}

penna_status pgas_get_box_on_stream(struct pgas_team *team, int rank, void *target, const void *source,
                                    const struct pgas_box *box, void *stream)
{
    return move(team, rank, GET, target, source, box, on_stream(stream));
}

penna_status pgas_put_on_stream(struct pgas_team *team, int rank, void *target, const void *source,
                                size_t bytes, void *stream)
{
    const struct pgas_box box = pgas_box_of_bytes(bytes);

    return pgas_put_box_on_stream(team, rank, target, source, &box, stream);
}

penna_status pgas_get_on_stream(struct pgas_team *team, int rank, void *target, const void *source,
                                size_t bytes, void *stream)
{
    const struct pgas_box box = pgas_box_of_bytes(bytes);

    return pgas_get_box_on_stream(team, rank, target, source, &box, stream);
}

static penna_status set_flag(const struct pgas_path *path, uint64_t value)
{
    const struct pgas_team *team = path->team;

    if (path->peer)
        return pgas_remote_of(path)->signal(path, value);
    return team->transport->signal(&team->view, path->local_rank, path->address, value, path->stream);
}

static penna_status apply(const struct pgas_path *path, struct pgas_atomic atomic, uint64_t *old)
{
    const struct pgas_team *team = path->team;

    if (path->peer)
        return pgas_remote_of(path)->atomic(path, atomic, old);
    return team->transport->atomic(&team->view, (uint64_t *)resolve(path), atomic, old, path->stream);
}

static penna_status put_and_signal(struct pgas_team *team, int rank, void *target, const void *source,
                                   size_t bytes, const uint64_t *flag, uint64_t value, bool adds,
                                   void *stream)
{
    const struct pgas_box box = pgas_box_of_bytes(bytes);
    struct pgas_path path;
    penna_status status = pgas_path_to_word(team, rank, 0, flag, adds, &path);

    if (status != PENNA_OK)
        return status;
    path.stream = stream;
    /* A store to a mapped flag would overtake a put that takes the network, to a pinned block. */
    status = move(team, rank, PUT, target, source, &box, (struct timing){stream, 0, !path.peer});
    if (status == PENNA_OK)
        status = adds ? apply(&path, (struct pgas_atomic){PGAS_ADD, value, 0}, NULL) : set_flag(&path, value);
    return status == PENNA_OK && path.peer ? pgas_remote_of(&path)->wait_sent(&path) : status;
}

penna_status pgas_put_signal_on_stream(struct pgas_team *team, int rank, void *target, const void *source,
                                       size_t bytes, uint64_t *flag, uint64_t value, void *stream)
{
    return put_and_signal(team, rank, target, source, bytes, flag, value, false, stream);
}

penna_status pgas_put_signal_add_on_stream(struct pgas_team *team, int rank, void *target, const void *source,
                                           size_t bytes, uint64_t *flag, uint64_t value, void *stream)
{
    return put_and_signal(team, rank, target, source, bytes, flag, value, true, stream);
}

penna_status pgas_wait_on_stream(struct pgas_team *team, int rank, uint64_t *flag, uint64_t value,
                                 void *stream)
{
    struct pgas_path path;
    const penna_status status = pgas_path_to_word(team, rank, 0, flag, false, &path);

    return status == PENNA_OK
               ? team->transport->wait(team->group, &team->view, path.address, value, rank, stream)
               : status;
}

penna_status pgas_atomic_op_on_stream(struct pgas_team *team, int rank, uint64_t *word,
                                      struct pgas_atomic atomic, uint64_t *old, void *stream)
{
    struct pgas_path path;

    if ((unsigned)atomic.kind > PGAS_COMPARE_SWAP)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%d is no kind of atomic", (int)atomic.kind);

    const penna_status status = pgas_path_to_word(team, rank, 0, word, true, &path);
    if (status != PENNA_OK)
        return status;
    if (atomic.kind == PGAS_ADD) /* only the fetched result shows that it has taken effect */
        atomic.kind = PGAS_FETCH_ADD;
    path.stream = stream;
    return apply(&path, atomic, old);
}

static penna_status complete(struct pgas_team *team, penna_status status)
{
    if (status == PENNA_OK)
        status = team->space->wait_for_stream(team->device.stream);
    return status == PENNA_OK ? pgas_group_health(team->group) : status;
}

penna_status pgas_put(struct pgas_team *team, int rank, void *target, const void *source, size_t bytes)
{
    return complete(team, pgas_put_on_stream(team, rank, target, source, bytes, team->device.stream));
}

penna_status pgas_get(struct pgas_team *team, int rank, void *target, const void *source, size_t bytes)
{
    return complete(team, pgas_get_on_stream(team, rank, target, source, bytes, team->device.stream));
}

penna_status pgas_put_box(struct pgas_team *team, int rank, void *target, const void *source,
                          const struct pgas_box *box)
{
    return complete(team, pgas_put_box_on_stream(team, rank, target, source, box, team->device.stream));
}

penna_status pgas_get_box(struct pgas_team *team, int rank, void *target, const void *source,
                          const struct pgas_box *box)
{
    return complete(team, pgas_get_box_on_stream(team, rank, target, source, box, team->device.stream));
}

penna_status pgas_put_signal(struct pgas_team *team, int rank, void *target, const void *source, size_t bytes,
                             uint64_t *flag, uint64_t value)
{
    return complete(
        team, pgas_put_signal_on_stream(team, rank, target, source, bytes, flag, value, team->device.stream));
}

penna_status pgas_put_signal_add(struct pgas_team *team, int rank, void *target, const void *source,
                                 size_t bytes, uint64_t *flag, uint64_t value)
{
    return complete(team, pgas_put_signal_add_on_stream(team, rank, target, source, bytes, flag, value,
                                                        team->device.stream));
}

penna_status pgas_wait(struct pgas_team *team, int rank, uint64_t *flag, uint64_t value)
{
    return complete(team, pgas_wait_on_stream(team, rank, flag, value, team->device.stream));
}

penna_status pgas_atomic_op(struct pgas_team *team, int rank, uint64_t *word, struct pgas_atomic atomic,
                            uint64_t *old)
{
    uint64_t *result =
        (uint64_t *)pgas_window_resolve(&team->windows, team->node.local_rank, PGAS_FETCH_RESULT);
    const penna_status status =
        complete(team, pgas_atomic_op_on_stream(team, rank, word, atomic, result, team->device.stream));

    return status == PENNA_OK && old ? pgas_transfer(&team->device, old, result, sizeof *old) : status;
}

penna_status pgas_put_on_lane(struct pgas_team *team, int rank, int lane, void *target, const void *source,
                              const struct pgas_box *box)
{
    return move(team, rank, PUT, target, source, box, on_lane(team, lane));
}

penna_status pgas_get_on_lane(struct pgas_team *team, int rank, int lane, void *target, const void *source,
                              const struct pgas_box *box)
{
    return move(team, rank, GET, target, source, box, on_lane(team, lane));
}

penna_status pgas_signal_on_lane(struct pgas_team *team, int rank, int lane, uint64_t *flag, uint64_t value)
{
    struct pgas_path path;
    const penna_status status = pgas_path_to_word(team, rank, lane, flag, false, &path);

    return status == PENNA_OK ? set_flag(&path, value) : status;
}

/** Work for a mapped rank is on this CPU or the team's stream, but adds to it may be on the network. */
penna_status pgas_fence(struct pgas_team *team, int rank, int lane)
{
    struct pgas_path path;
    const penna_status status = pgas_path_to_rank(team, rank, lane, &path);

    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    path.peer = pgas_network_peer(&team->network, rank);
    if (status != PENNA_OK || !path.peer)
        return status;
    return pgas_remote_of(&path)->quiet(&path);
}

penna_status pgas_quiet(struct pgas_team *team, int rank, int lane)
{
    return complete(team, pgas_fence(team, rank, lane));
}
