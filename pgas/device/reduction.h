/* A reduction over all ranks, as both the host and the kernel carry it out.
 *
 * Ranks pair off by recursive doubling. Where their number is no power of two, each extra one first hands
 * its values to a partner, and gets the result back at the end. Both of a pair combine in the order of
 * rank, so all end with the same bits. Long arrays go chunk by chunk, each with an epoch of its own. */
#ifndef PGAS_DEVICE_REDUCTION_H
#define PGAS_DEVICE_REDUCTION_H

#include "pgas/device/numbers.h"

enum { PGAS_CHUNK_BYTES = 16 << 10, PGAS_MOST_STEPS = 33 };

struct pgas_chunk {
    uint64_t signature; /* of the call; 0 once any rank's has differed */
    uint64_t unused;
    uint64_t values[PGAS_CHUNK_BYTES / sizeof(uint64_t)];
};

/** Epochs alternate between these. A peer can be one epoch ahead, but not two: it needs this rank's. */
struct pgas_inbox {
    struct pgas_chunk chunks[2];
    uint64_t epoch;
    uint64_t unused;
};

enum pgas_merge { PGAS_SEND_ONLY, PGAS_PEER_FIRST, PGAS_OWN_FIRST, PGAS_REPLACE };

struct pgas_step {
    int32_t rank;
    int32_t local_rank; /* negative for a remote rank */
    uint8_t inbox;      /* the same on both sides */
    bool sends;
    uint8_t merge; /* how the peer's values are combined with this rank's */
};

/** An inbox for each step, on the heap. */
struct pgas_inboxes {
    struct pgas_inbox *memory;
    pgas_address address;
};

struct pgas_reduction {
    /* The same in every call. */
    struct pgas_inboxes for_mapped;
    struct pgas_inboxes for_remote; /* the same ones, unless the network needs pinned memory */
    uint64_t *epoch; /* of the last chunk, in the memory space so that a replayed graph advances it */
    int step_count;
    struct pgas_step steps[PGAS_MOST_STEPS];

    char *values;
    int64_t count;
    enum pgas_number number;
    enum pgas_op op;
    uint64_t signature; /* 0 to refuse the call */
    uint64_t *report;   /* is set to `mismatch`, if it is 0, when the signatures differ */
    uint64_t mismatch;
};

/** Both ranks of a step take the same. */
PGAS_ANYWHERE const struct pgas_inboxes *pgas_inboxes_of(const struct pgas_reduction *reduction,
                                                         const struct pgas_step *step)
{
    return step->local_rank < 0 ? &reduction->for_remote : &reduction->for_mapped;
}

/** The bytes of values in the chunk after @p done bytes. */
PGAS_ANYWHERE size_t pgas_chunk_bytes(const struct pgas_reduction *reduction, size_t done)
{
    const size_t left = (size_t)reduction->count * pgas_number_bytes(reduction->number) - done;

    return left < PGAS_CHUNK_BYTES ? left : (size_t)PGAS_CHUNK_BYTES;
}

/** Merges the number @p at bytes into the @p arrived chunk with this rank's @p own. */
PGAS_ANYWHERE void pgas_merge_one(const struct pgas_reduction *reduction, int merge, struct pgas_chunk *own,
                                  const struct pgas_chunk *arrived, size_t at)
{
    char *mine = (char *)own->values + at;
    const char *theirs = (const char *)arrived->values + at;

    if (merge == PGAS_REPLACE) /* the least of a number and itself is a copy of it */
        pgas_combine(reduction->number, PGAS_MIN, mine, theirs, theirs);
    else if (merge == PGAS_PEER_FIRST)
        pgas_combine(reduction->number, reduction->op, mine, theirs, mine);
    else
        pgas_combine(reduction->number, reduction->op, mine, mine, theirs);
}

#endif
