/* The buffers that a context's plans share. Each kind is one buffer, as large as the largest claim. */
#ifndef DECOMP_CONTEXT_WORKSPACE_H
#define DECOMP_CONTEXT_WORKSPACE_H

#include "decomp/context/queue.h"

/** Kinds never share memory, so MPI is never handed any of the heap. */
enum workspace_kind {
    WORKSPACE_HEAP,
    WORKSPACE_ORDINARY,
    WORKSPACE_MESSAGES, /* and on, one for each enum buffers */
    WORKSPACE_KINDS = WORKSPACE_MESSAGES + BUFFERS_ON_HEAP + 1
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

/** What one plan needs. The same on all ranks. */
struct claim {
    struct claim *next;
    int64_t bytes[WORKSPACE_KINDS];
};

struct buffer {
    struct buffer *retired; /* outgrown, but a captured graph may still use it */
    char *memory;
    struct pgas_block *block; /* if on the heap */
    int64_t bytes;
    bool captured;
};

struct workspaces {
    struct queue *queue;
    struct claim *claims;
    struct buffer buffers[WORKSPACE_KINDS];
};

/** Collective, with no work in flight. Grows the buffers to hold @p claim, or else leaves it out. */
penna_status workspaces_claim(struct workspaces *workspaces, struct claim *claim);

/** Local. Takes a claim that was never made, too. */
void workspaces_drop(struct workspaces *workspaces, struct claim *claim);

/** Collective, with no work in flight. Makes each buffer the size that the claims need. */
penna_status workspaces_fit(struct workspaces *workspaces);

/** Local, with no work in flight on any rank. */
void workspaces_release(struct workspaces *workspaces);

#endif
