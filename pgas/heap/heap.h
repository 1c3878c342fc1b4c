/* The symmetric heap. It grows by segments, so pointers stay valid, and a segment goes when it is empty. */
#ifndef PGAS_HEAP_HEAP_H
#define PGAS_HEAP_HEAP_H

#include "pgas/heap/windows.h"

struct pgas_block {
    struct pgas_block *next; /* in the order of address */
    pgas_address address;
    char *memory;
    size_t bytes; /* the same on all ranks */
    size_t asked; /* by this rank */
    bool users;   /* made by penna_alloc(), and so the caller's to free */
};

/** Every rank makes the same calls, so the list of blocks is the same on all of them. */
struct pgas_heap {
    struct pgas_windows *windows;
    struct pgas_block *blocks;
    int64_t limit; /* on `used`; 0 for none */
    int64_t used;
    int64_t size; /* of the segments */
    int segments;
    int largest_node; /* the most ranks that map each other */
};

/** Local. Fails, with the limit that would do, unless the heap may hold so many more @p bytes. */
penna_status pgas_heap_check_limit(const struct pgas_heap *heap, int64_t bytes);

/** Collective. Every rank takes as much as the one that asks for most. @p status is the caller's so far. */
penna_status pgas_heap_allocate(struct pgas_heap *heap, penna_status status, size_t bytes,
                                struct pgas_block **block);

/** The same, on a multiple of the largest @p alignment that any rank asks for: a power of two, up to
 *  PGAS_MOST_ALIGNMENT. */
penna_status pgas_heap_allocate_aligned(struct pgas_heap *heap, penna_status status, size_t bytes,
                                        size_t alignment, struct pgas_block **block);

/** As the first, and no rank returns before all have zeroed the block. */
penna_status pgas_heap_allocate_zeroed(struct pgas_heap *heap, penna_status status, size_t bytes,
                                       struct pgas_block **block);

/** Likewise zeroed, in host memory that kernels can use too. Where that is not the space's own, peers reach
 *  it only over the network. */
penna_status pgas_heap_allocate_pinned(struct pgas_heap *heap, penna_status status, size_t bytes,
                                       struct pgas_block **block);

/** Likewise zeroed, where the network can reach it: pinned if it must be. */
static inline penna_status pgas_heap_allocate_for_network(struct pgas_heap *heap, penna_status status,
                                                          size_t bytes, struct pgas_block **block)
{
    return (heap->windows->must_pin ? pgas_heap_allocate_pinned : pgas_heap_allocate_zeroed)(heap, status,
                                                                                             bytes, block);
}

/** Made by all ranks, once none of them can still be using the block. Takes NULL. */
void pgas_heap_free(struct pgas_heap *heap, struct pgas_block *block);

/** The block that @p memory points into, or NULL. */
struct pgas_block *pgas_heap_find(const struct pgas_heap *heap, const void *memory);

#endif
