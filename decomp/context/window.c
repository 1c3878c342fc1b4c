/* Windows: blocks of the heap that a solver's kernels put to. */
#include "decomp/backends/solver_kernel.h"
#include "decomp/context/context.h"
#include "decomp/geometry/rank_list.h"
#include "pgas/base/sparse.h"
#include "pgas/device/shared_block.h"
#include "pgas/rma/rma.h"

#include <stdlib.h>

struct penna_window {
    struct object object;
    struct pgas_block *block;
    void *parts;                /* of its description, in the memory space */
    struct rank_list connected; /* the peers that the network reaches */
};

static void release_window(struct object *object)
{
    penna_window *window = (penna_window *)object;
    struct pgas_team *team = &object->context->platform.team;

    for (size_t i = 0; i < window->connected.count; i++)
        pgas_network_release(&team->network, window->connected.ranks[i]);
    free(window->connected.ranks);
    team->space->release(PGAS_IN_SPACE, window->parts);
    pgas_heap_free(&team->heap, window->block);
    free(window);
}

/** NULL if only the network reaches it. No other rank maps a pinned block. */
static char *part_of(const struct pgas_team *team, const struct pgas_block *block, int rank)
{
    const int local_rank = pgas_local_rank(&team->node, rank);

    if (rank == team->group->rank)
        return block->memory;
    return local_rank < 0 || team->windows.must_pin
               ? NULL
               : pgas_window_resolve(&team->windows, local_rank, block->address);
}

/** Local. */
static penna_status upload_parts(penna_window *window)
{
    const struct pgas_team *team = &window->object.context->platform.team;
    const size_t bytes = (size_t)team->group->size * sizeof(char *);
    char **parts = pgas_calloc(1, bytes);
    penna_status status =
        parts ? team->space->allocate(PGAS_IN_SPACE, bytes, &window->parts) : PENNA_NO_MEMORY;

    for (int rank = 0; rank < team->group->size && status == PENNA_OK; rank++)
        parts[rank] = part_of(team, window->block, rank);
    if (status == PENNA_OK)
        status = pgas_transfer(&team->device, window->parts, parts, bytes);
    free((void *)parts);
    return status;
}

/** Collective. Adds the ranks that have this one in their @p list, since both ends make a connection. */
static penna_status add_namers(struct pgas_group *group, penna_status status, struct rank_list *list)
{
    struct pgas_pieces named = {0};
    struct pgas_pieces namers = {0};

    rank_list_sort_unique(list);
    for (size_t i = 0; i < list->count && status == PENNA_OK; i++)
        status = pgas_pieces_add(&named, list->ranks[i], 1);
    status = pgas_find_senders(group, status, &named, &namers);
    for (size_t i = 0; i < namers.count && status == PENNA_OK; i++)
        status = rank_list_add(list, namers.pieces[i].rank);
    rank_list_sort_unique(list);
    pgas_free_traded(group, named.pieces);
    free(namers.pieces);
    return pgas_agree(group, status);
}

/** Collective. */
static penna_status connect_peers(penna_window *window, const penna_window_options *options)
{
    struct pgas_team *team = &window->object.context->platform.team;
    const bool has_list = options->has_list || options->count > 0;
    struct rank_list remote = {0};
    penna_status status = upload_parts(window);

    for (int64_t i = 0; i < (has_list ? options->count : team->group->size) && status == PENNA_OK; i++) {
        const int rank = has_list ? options->ranks[i] : (int)i;

        if (!part_of(team, window->block, rank))
            status = rank_list_add(&remote, rank);
    }
    status = add_namers(team->group, status, &remote);
    if (status == PENNA_OK)
        status = pgas_connect(team, remote.ranks, remote.count);
    if (status == PENNA_OK)
        window->connected = remote;
    else
        free(remote.ranks);
    return status;
}

static penna_status check_ranks(const struct pgas_group *group, const int32_t ranks[], int64_t count)
{
    if (count < 0 || (count > 0 && !ranks))
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "count is %lld, %s", (long long)count,
                         count < 0 ? "which is negative" : "and ranks is NULL");
    for (int64_t i = 0; i < count; i++)
        if (ranks[i] < 0 || ranks[i] >= group->size)
            return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "ranks[%lld] is %d, and must be from 0 to %d",
                             (long long)i, ranks[i], group->size - 1);
    return PENNA_OK;
}

penna_status penna_window_create(penna_context *context, size_t bytes, const penna_window_options *options,
                                 penna_window **window)
{
    penna_window_options known;
    struct pgas_signature signature;

    if (window)
        *window = NULL;
    if (!context)
        return require(context, "context");

    struct platform *platform = &context->platform;
    penna_window *made = pgas_calloc(1, sizeof *made);
    penna_status status = made ? require(window, "window") : PENNA_NO_MEMORY;

    if (made)
        made->object = (struct object){.context = context, .release = release_window};
    if (status == PENNA_OK)
        status = OPTIONS_READ(penna_window_options, options, &known);
    if (status == PENNA_OK)
        status = check_ranks(&platform->group, known.ranks, known.count);
    if (status == PENNA_OK)
        status = solver_kernel_check_space(platform);
    pgas_signature_begin(&signature, __func__);
    status = context_agree(context, status, &signature);
    if (status == PENNA_OK)
        status = pgas_heap_allocate_for_network(&platform->team.heap, status, bytes, &made->block);
    if (status == PENNA_OK)
        status = connect_peers(made, &known);
    if (status == PENNA_OK) {
        object_adopt(&made->object);
        *window = made;
    } else if (made) {
        release_window(&made->object);
    }
    return status;
}

penna_status penna_window_destroy(penna_window *window)
{
    return object_destroy((struct object *)window, __func__);
}

penna_status penna_window_memory(const penna_window *window, void **memory)
{
    if (!window || !memory)
        return require(NULL, window ? "memory" : "window");
    *memory = window->block->memory;
    return PENNA_OK;
}

penna_status penna_window_describe(const penna_window *window, uint64_t layout, void *description,
                                   size_t bytes)
{
    if (!window || !description)
        return require(NULL, window ? "description" : "window");
    if (layout != WINDOW_LAYOUT || bytes != sizeof(struct pgas_shared_block))
        return PGAS_FAIL(
            PENNA_UNSUPPORTED,
            "the program was compiled with another release's penna_device.cuh: compile it again");
    *(struct pgas_shared_block *)description =
        (struct pgas_shared_block){window->object.context->platform.team.view, window->block->memory,
                                   window->block->address, window->parts};
    return PENNA_OK;
}

penna_status penna_context_most_blocks(const penna_context *context, int resident, int *blocks)
{
    if (!context || !blocks)
        return require(NULL, context ? "blocks" : "context");

    const penna_status status = solver_kernel_check_space(&context->platform);
    if (status == PENNA_OK && resident < 1)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                         "that kernel has no code for this GPU, or its block is too large");
    *blocks = status == PENNA_OK ? solver_kernel_most_blocks(&context->platform, resident) : 0;
    return status;
}
