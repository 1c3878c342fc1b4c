/* The plans that a handle has made, so that a repeated call makes none.
 *
 * Planning is collective, and a rank cannot tell from its own arguments whether another's padding has
 * changed. So every rank keeps the same plan in the same slot, beside the arguments that it gave itself. In
 * a call, each votes for the slots that match its arguments, and a slot that all vote for suits them all.
 * That is one small reduction between the hosts, and no GPU is waited for. A rank with a wrong argument
 * votes for none, which is how the others hear of it.
 *
 * With PENNA_CUDECOMP_TRUST_REPEATS, a rank that finds a match takes it that the others have found the same.
 */
#ifndef COMPAT_CACHE_H
#define COMPAT_CACHE_H

#include "compat/names.h"

enum { INPUT, OUTPUT };

/** All that a plan depends on. It has no holes, and is compared as bytes. */
struct key {
    int32_t descriptor;
    int32_t kind;
    int32_t pencils[2];
    int32_t dtype;
    int32_t dim;
    int32_t periodic;
    int32_t halos[2][3];
    int32_t paddings[2][3]; /* these and the rest may differ between ranks */
    int32_t in_place;
    uint64_t work_buffer; /* the number of the buffer that holds a `work` to be used, or 0 */
    char *work;
};

struct slot {
    struct key key;   /* all zero in a free slot, since descriptors count from 1 */
    uint64_t used_at; /* likewise */
    uint64_t uses;
    penna_plan *plan; /* NULL for a call that has nothing to move */
};

struct cache {
    uint64_t calls;
    int reach; /* no slot from this one on has been used */
    struct slot slots[VOTE_BITS];
};

struct call {
    const char *name;
    cudecompHandle_t handle;
    cudecompGridDesc_t descriptor;
    struct key key;
    int side;           /* of the process grid, along which its peers lie */
    const void *output; /* that they could store into, or NULL */
    penna_stream stream;
    /** Collective. Plans with Penna's @p backend. */
    penna_status (*plan)(const struct call *call, const struct key *key, const char *backend,
                         penna_plan **plan);
};

/** Collective, and the opening of the call. Finds its plan or makes one, given the @p status of this
 *  rank's checks. A full cache gives up the plan that has gone unused the longest. */
penna_status compat_cache_get(const struct call *call, penna_status status, penna_plan **plan);

/** Collective. Destroys the plans of a descriptor, given its number. */
penna_status compat_cache_drop(struct cache *cache, int32_t descriptor);

/** Copies three widths, or leaves the zeros for NULL. */
static inline void copy_widths(int32_t to[3], const int32_t from[])
{
    for (int axis = 0; from && axis < 3; axis++)
        to[axis] = from[axis];
}

#endif
