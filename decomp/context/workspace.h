/* The buffers that a context's plans share. Each kind is one buffer, as large as the largest claim. */
#ifndef DECOMP_CONTEXT_WORKSPACE_H
#define DECOMP_CONTEXT_WORKSPACE_H

#include "decomp/context/queue.h"

/** Kinds never share memory, so MPI is never handed any of the heap. */
enum workspace_kind {
    WORKSPACE_HEAP,
    WORKSPACE_ORDINARY, /* outside the heap, from malloc or cudaMalloc */
    WORKSPACE_MESSAGES, /* and on, one for each enum buffers */
    WORKSPACE_KINDS = WORKSPACE_MESSAGES + BUFFERS_FOR_NETWORK + 1
};

/** Where a plan with that backend keeps its own buffers and staging. */
static inline int workspace_kind_of(const struct backend *backend)
{
    return backend->stores_directly ? WORKSPACE_HEAP : WORKSPACE_ORDINARY;
}

static inline int message_kind_of(const struct backend *backend)
{
    return WORKSPACE_MESSAGES + (int)backend->buffers;
}

/** The memory that one plan needs, or several between them. The same on all ranks. */
struct footprint {
    int64_t mailboxes;              /* on the heap, and never shared */
    int64_t bytes[WORKSPACE_KINDS]; /* of each buffer */
};

/** Makes @p total hold @p part too. */
void footprint_add(struct footprint *total, const struct footprint *part);

/** Its bytes on the heap, or those outside it. */
int64_t footprint_bytes(const struct footprint *footprint, bool on_heap);

/** One plan's entry in the list of what the shared buffers must hold. */
struct claim {
    struct claim *next;
    struct footprint needs;
};

struct buffer {
    struct buffer *retired; /* outgrown, but a captured graph may still use it */
    char *memory;
    struct pgas_block *block; /* if on the heap */
    int64_t bytes;
    enum pgas_placement placement; /* if not */
    bool captured;
    bool by_allocator; /* by the platform's allocator */
};

struct workspaces {
    struct queue *queue;
    struct claim *claims;
    struct buffer buffers[WORKSPACE_KINDS];
};

/** Local. Where a buffer of that kind is wanted, if it is not on the heap. */
enum pgas_placement workspace_placement(const struct platform *platform, int kind);

/** Collective. Memory outside the heap. Release @p memory even after a failure. */
penna_status allocate_ordinary(struct platform *platform, enum pgas_placement where, size_t bytes,
                               void **memory);

/** Local. Fails if a claim of @p bytes is sure to, as far as that can be told without making it. */
penna_status workspaces_have_room(const struct workspaces *workspaces, int64_t bytes);

/** Collective, with no work in flight. Grows the buffers to hold @p claim, or else leaves it out. */
penna_status workspaces_claim(struct workspaces *workspaces, struct claim *claim);

/** Local. Takes a claim that was never made, too. */
void workspaces_drop(struct workspaces *workspaces, struct claim *claim);

/** Collective, with no work in flight. Makes each buffer the size that the claims need. */
penna_status workspaces_fit(struct workspaces *workspaces);

/** Local. Has rank 0 say, once for the context, that a GPU's large messages for @p claim are on the host. */
void workspaces_warn_of_host_memory(struct workspaces *workspaces, const struct claim *claim);

/** What the context holds now. All else on its heap counts as mailboxes. */
struct footprint workspaces_footprint(const struct workspaces *workspaces);

/** Local, with no work in flight on any rank. */
void workspaces_release(struct workspaces *workspaces);

#endif
