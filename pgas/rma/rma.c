#include "pgas/rma/rma.h"

/** Where @p bytes at @p memory are on @p rank. Heap blocks are as large on all ranks as on any. */
static penna_status route(const struct pgas_team *team, int rank, const void *memory, size_t bytes, int *slot,
                          pgas_address *address)
{
    const struct pgas_block *block = pgas_heap_find(&team->heap, memory);
    const size_t offset = block ? (size_t)((const char *)memory - block->memory) : 0;

    if (!block || bytes > block->bytes - offset)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%zu bytes at %p are not on the heap", bytes, memory);
    *address = block->address + offset;
    *slot = pgas_node_slot(&team->node, rank);
    if (*slot < 0)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "no transport reaches rank %d", rank);
    return pgas_group_health(team->group);
}

penna_status pgas_put_on_stream(struct pgas_team *team, int rank, void *target, const void *source,
                                size_t bytes, void *stream)
{
    pgas_address address = 0;
    int slot = 0;
    const penna_status status = route(team, rank, target, bytes, &slot, &address);

    if (status != PENNA_OK || bytes == 0)
        return status;
    return team->transport->put(&team->view, slot, address, source, bytes, stream);
}

penna_status pgas_put_signal_on_stream(struct pgas_team *team, int rank, void *target, const void *source,
                                       size_t bytes, uint64_t *flag, uint64_t value, void *stream)
{
    pgas_address address = 0;
    int slot = 0;
    penna_status status = route(team, rank, flag, sizeof *flag, &slot, &address);

    if (status == PENNA_OK)
        status = pgas_put_on_stream(team, rank, target, source, bytes, stream);
    return status == PENNA_OK ? team->transport->signal(&team->view, slot, address, value, stream) : status;
}

penna_status pgas_wait_on_stream(struct pgas_team *team, int rank, uint64_t *flag, uint64_t value,
                                 void *stream)
{
    pgas_address address = 0;
    int slot = 0;
    const penna_status status = route(team, rank, flag, sizeof *flag, &slot, &address);

    return status == PENNA_OK ? team->transport->wait(team->group, &team->view, address, value, rank, stream)
                              : status;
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

penna_status pgas_put_signal(struct pgas_team *team, int rank, void *target, const void *source, size_t bytes,
                             uint64_t *flag, uint64_t value)
{
    return complete(
        team, pgas_put_signal_on_stream(team, rank, target, source, bytes, flag, value, team->device.stream));
}

penna_status pgas_wait(struct pgas_team *team, int rank, uint64_t *flag, uint64_t value)
{
    return complete(team, pgas_wait_on_stream(team, rank, flag, value, team->device.stream));
}
