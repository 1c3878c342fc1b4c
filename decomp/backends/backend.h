/* Backends: each carries a list of boxes between ranks, and knows nothing of the operation it serves. */
#ifndef DECOMP_BACKENDS_BACKEND_H
#define DECOMP_BACKENDS_BACKEND_H

#include "decomp/copy/engine.h"
#include "pgas/team.h"

/** What a context lends its backends. */
struct platform {
    struct pgas_group group;
    struct pgas_settings settings;
    struct pgas_team team;
    const struct copy_engine *copy;
    uint64_t *refusal; /* host memory, where kernels leave word of a call that a peer turned down */
};

/** The arguments of one exchange. */
struct call {
    int fields;    /* 0: this rank refuses the call, and only tells its peers so */
    bool in_place; /* some output is also an input that is still to be read */
    bool reachable;
    bool overlaps; /* the solver computes meanwhile */
    void *in[PENNA_MAX_FIELDS];
    void *out[PENNA_MAX_FIELDS];
    pgas_address targets[PENNA_MAX_FIELDS]; /* of the outputs, if `reachable` */
    void *staging;                          /* on the heap */
    pgas_address staging_address;
    void *messages;
    void *stream;
};

struct exchange {
    /* The problem, set before `prepare`. */
    struct platform *platform;
    struct traffic traffic;
    size_t element;
    int fields;
    bool in_place;         /* calls may be */
    bool always_reachable; /* every call's outputs are, on every rank */

    /* Set by `prepare`. */
    const struct backend *backend;
    void *state;
    int64_t staging_bytes;
    int64_t message_bytes;
    const uint64_t *spoiled; /* where the host cannot tell: nonzero on the GPU after a call that failed */

    /* The call in hand. The backend sets the rest. */
    struct call call;
    int route;
    int awaited;    /* the rank that `advance` last stopped for */
    unsigned steps; /* rises as the call gets on, so that the deadline is for each wait alone */
};

struct backend {
    const char *name;
    const char *summary;
    const struct pgas_space *space; /* NULL for any */
    bool uses_heap;                 /* so a plan's own buffers are best there too */
    bool only_enqueues;             /* on a GPU, and so can be captured in a graph */

    /** Local, and all ranks then agree. NULL if it takes any traffic. */
    penna_status (*accepts)(const struct platform *platform, const struct traffic *traffic);
    /** Collective, with the same result on all ranks. `release` follows even a failure. */
    penna_status (*prepare)(struct exchange *exchange);
    /** Never waits for a peer. */
    penna_status (*begin)(struct exchange *exchange);
    /** Never waits. The call is over once this sets @p done or fails; on a GPU, over for the host. */
    penna_status (*advance)(struct exchange *exchange, bool *done);
    /** Local, once no rank has the exchange in flight. */
    void (*release)(struct exchange *exchange);
};

/** In the order that "auto" tries them, and NULL at the end. */
extern const struct backend *const backends[];

static inline bool backend_serves(const struct backend *backend, const struct platform *platform)
{
    return !backend->space || backend->space == platform->team.space;
}

/** Whether @p backend is a candidate for a plan that asks for @p name. */
bool backend_answers_to(const struct backend *backend, const struct platform *platform, const char *name);

/** Local. Checks that @p name is "auto" or a backend's. */
penna_status backend_check_name(const struct platform *platform, const char *name);

/** Collective. Finds the backend called @p name, or the first, that all ranks accept for all @p exchanges. */
penna_status backend_choose(struct platform *platform, const char *name, struct exchange *const exchanges[],
                            int count, const struct backend **backend);

/** Where a backend's message buffers lie: MPI gets device pointers only when that is known to be safe. */
static inline enum pgas_placement message_placement(const struct platform *platform)
{
    return platform->settings.cuda_aware_mpi ? PGAS_IN_SPACE : PGAS_ON_HOST;
}

#endif
