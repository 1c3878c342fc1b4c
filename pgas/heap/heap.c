#include "pgas/heap/heap.h"

#include "pgas/base/agree.h"
#include "pgas/base/arithmetic.h"

#include <stdlib.h>
#include <string.h>

/* Each segment costs a mapping for every rank of the node, and Linux allows a process 65,530. Beyond a part
 * of those, a new segment has room for further blocks, up to a fraction of what the heap holds. */
enum { MAPPINGS_BEFORE_SHARING = 4096, SPARE_FRACTION = 8 };

static const int64_t largest_block = INT64_C(1) << (PGAS_OFFSET_BITS - 1);

static int window_of(pgas_address address)
{
    return (int)(address >> PGAS_OFFSET_BITS);
}

static size_t granularity(const struct pgas_heap *heap)
{
    return heap->windows->transport->granularity(heap->windows->device);
}

/** The first gap of @p bytes, or 0. */
static pgas_address find_gap(const struct pgas_heap *heap, size_t bytes, size_t alignment, bool pinned)
{
    pgas_address start = 0;

    for (const struct pgas_block *block = heap->blocks; block; block = block->next) {
        const int window = window_of(block->address);
        const struct pgas_window *segment = &heap->windows->list[window];
        const bool last = !block->next || window_of(block->next->address) != window;

        if (bytes < segment->least_block || segment->pinned != pinned)
            continue;
        if (window_of(start) != window)
            start = pgas_window_address(window, 0);
        if (start + bytes <= block->address)
            return start;
        start = (block->address + block->bytes + alignment - 1) / alignment * alignment;
        if (last && start + bytes <= pgas_window_address(window, segment->bytes))
            return start;
    }
    return 0;
}

penna_status pgas_heap_check_limit(const struct pgas_heap *heap, int64_t bytes)
{
    if (heap->limit == 0 || heap->used + bytes <= heap->limit)
        return PENNA_OK;
    return PGAS_FAIL(PENNA_NO_MEMORY,
                     "the heap needs %lld more bytes, and holds %lld of the %lld allowed: "
                     "PENNA_HEAP_LIMIT (or heap_limit) must be at least %lld",
                     (long long)bytes, (long long)heap->used, (long long)heap->limit,
                     (long long)(heap->used + bytes));
}

/** How many blocks of so many @p bytes a new segment is to hold. */
static int64_t blocks_to_hold(const struct pgas_heap *heap, int64_t bytes)
{
    int64_t blocks = 0;

    if ((int64_t)heap->segments * heap->largest_node < MAPPINGS_BEFORE_SHARING)
        return 1;
    for (const struct pgas_block *block = heap->blocks; block; block = block->next)
        blocks++;
    return 1 + min64(blocks, heap->used / bytes) / SPARE_FRACTION;
}

/** Collective. Room to spare is given up before the block is refused. */
static penna_status add_segment(struct pgas_heap *heap, int64_t block_bytes, bool pinned, int *window)
{
    const int64_t smallest = (int64_t)granularity(heap);
    penna_status status = PENNA_NO_MEMORY;
    int64_t bytes = 0;

    for (int64_t blocks = blocks_to_hold(heap, block_bytes); blocks > 0 && status == PENNA_NO_MEMORY;
         blocks /= 2) {
        bytes = round_up(blocks * block_bytes, smallest);
        status = (pinned ? pgas_window_pin : pgas_window_create)(heap->windows, (size_t)bytes, window);
    }
    if (status != PENNA_OK)
        return status;
    /* So that a few signals never keep a large array's memory from the system. */
    heap->windows->list[*window].least_block = bytes == smallest ? 0 : (size_t)block_bytes / 2;
    heap->size += bytes;
    heap->segments++;
    return PENNA_OK;
}

static penna_status place(struct pgas_heap *heap, struct pgas_block *block, size_t alignment, bool pinned)
{
    block->address = find_gap(heap, block->bytes, alignment, pinned);
    if (block->address == 0) {
        int window = 0;
        const penna_status status = add_segment(heap, (int64_t)block->bytes, pinned, &window);

        if (status != PENNA_OK)
            return status;
        block->address = pgas_window_address(window, 0);
    }
    block->memory = pgas_window_resolve(heap->windows, heap->windows->node->local_rank, block->address);
    heap->used += (int64_t)block->bytes;

    struct pgas_block **link = &heap->blocks;
    while (*link && (*link)->address < block->address)
        link = &(*link)->next;
    block->next = *link;
    *link = block;
    return PENNA_OK;
}

static penna_status check_request(size_t bytes, size_t alignment)
{
    if (bytes > (size_t)largest_block)
        return PGAS_FAIL(PENNA_NO_MEMORY, "%zu bytes are more than any heap can hold", bytes);
    if (alignment == 0 || alignment > PGAS_MOST_ALIGNMENT || (alignment & (alignment - 1)) != 0)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "alignment is %zu, and must be a power of two up to %d",
                         alignment, PGAS_MOST_ALIGNMENT);
    return PENNA_OK;
}

static penna_status allocate(struct pgas_heap *heap, penna_status status, size_t bytes, size_t alignment,
                             bool pinned, struct pgas_block **block)
{
    enum { BYTES, ALIGNMENT };
    struct pgas_block *made = status == PENNA_OK ? pgas_calloc(1, sizeof *made) : NULL;
    int64_t largest[] = {0, (int64_t)alignment};

    *block = NULL;
    if (status == PENNA_OK)
        status = made ? check_request(bytes, alignment) : PENNA_NO_MEMORY;
    if (status == PENNA_OK)
        largest[BYTES] = round_up(max64((int64_t)bytes, 1), PGAS_ALIGNMENT);
    status = pgas_agree_on_largest(heap->windows->group, status, largest, PGAS_COUNT(largest));
    if (status == PENNA_OK)
        status = pgas_heap_check_limit(heap, largest[BYTES]);
    if (status == PENNA_OK) {
        *made = (struct pgas_block){.bytes = (size_t)largest[BYTES], .asked = bytes};
        status = place(heap, made, (size_t)largest[ALIGNMENT], pinned);
    }
    if (status != PENNA_OK) {
        free(made);
        return status;
    }
    *block = made;
    return PENNA_OK;
}

penna_status pgas_heap_allocate_aligned(struct pgas_heap *heap, penna_status status, size_t bytes,
                                        size_t alignment, struct pgas_block **block)
{
    return allocate(heap, status, bytes, alignment, false, block);
}

penna_status pgas_heap_allocate(struct pgas_heap *heap, penna_status status, size_t bytes,
                                struct pgas_block **block)
{
    return pgas_heap_allocate_aligned(heap, status, bytes, PGAS_ALIGNMENT, block);
}

static penna_status allocate_zeroed(struct pgas_heap *heap, penna_status status, size_t bytes, bool pinned,
                                    struct pgas_block **block)
{
    const struct pgas_windows *windows = heap->windows;

    status = allocate(heap, status, bytes, PGAS_ALIGNMENT, pinned, block);
    if (status != PENNA_OK)
        return status;
    if (pinned)
        memset((*block)->memory, 0, (*block)->bytes);
    else
        status = pgas_transfer(windows->device, (*block)->memory, NULL, (*block)->bytes);
    status = pgas_agree(windows->group, status);
    if (status != PENNA_OK) {
        pgas_heap_free(heap, *block);
        *block = NULL;
    }
    return status;
}

penna_status pgas_heap_allocate_zeroed(struct pgas_heap *heap, penna_status status, size_t bytes,
                                       struct pgas_block **block)
{
    return allocate_zeroed(heap, status, bytes, false, block);
}

penna_status pgas_heap_allocate_pinned(struct pgas_heap *heap, penna_status status, size_t bytes,
                                       struct pgas_block **block)
{
    return allocate_zeroed(heap, status, bytes, heap->windows->transport->space->asynchronous, block);
}

void pgas_heap_free(struct pgas_heap *heap, struct pgas_block *block)
{
    if (!block)
        return;

    const int window = window_of(block->address);
    bool shared = false;
    for (struct pgas_block **link = &heap->blocks; *link;) {
        if (*link == block) {
            *link = block->next;
        } else {
            shared |= window_of((*link)->address) == window;
            link = &(*link)->next;
        }
    }
    heap->used -= (int64_t)block->bytes;
    free(block);
    if (!shared) {
        heap->size -= (int64_t)heap->windows->list[window].bytes;
        heap->segments--;
        pgas_window_close(heap->windows, window);
    }
}

struct pgas_block *pgas_heap_find(const struct pgas_heap *heap, const void *memory)
{
    struct pgas_block *block = heap->blocks;

    while (block && (uintptr_t)memory - (uintptr_t)block->memory >= block->bytes)
        block = block->next;
    return block;
}
