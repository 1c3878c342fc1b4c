/* Backends: each carries a list of boxes between ranks, and knows nothing of the operation it serves. */
#ifndef DECOMP_BACKENDS_BACKEND_H
#define DECOMP_BACKENDS_BACKEND_H

#include "decomp/backends/findings.h"
#include "decomp/backends/kernel_work.h"
#include "decomp/copy/engine.h"
#include "decomp/platform/settings.h"
#include "decomp/platform/space.h"
#include "pgas/team.h"

struct attachment;
struct platform;

/** Makes the buffer of BUFFERS_IN_SPACE, for a library that is faster with memory of its own. */
struct message_allocator {
    /** Collective. Where it declines, @p memory is left NULL on all ranks. */
    penna_status (*allocate)(struct platform *platform, size_t bytes, void **memory);
    /** Local, and also after the attachments have gone. */
    void (*release)(struct platform *platform, void *memory);
};

/** The part of a context that backends and engines may use. */
struct platform {
    struct pgas_group group;
    struct library_settings settings;
    const struct memory_space *memory;
    struct pgas_team team;
    const struct copy_engine *copy;
    struct findings findings; /* the same on all ranks */
    uint64_t warned;          /* a bit for each cause in fallback.h */
    struct attachment *attachments;
    const struct message_allocator *allocator; /* or NULL */
    bool messages_abandoned;                   /* MPI may still use its buffers, so they are never freed */
    uint64_t *refusal; /* host memory, where kernels note a call that a peer refused */
};

struct producer_launch;

/** Where a producer stores: it is given `arrays`, or else a `handshake`. */
struct peer_outputs {
    /** [field][link], in the memory space. On a GPU it is filled in the order of the stream, with NULL if
     *  nothing may be stored. */
    char *const *arrays;
    int links;
    struct producer_launch *handshake; /* for its kernel to wait, find the arrays and signal by itself */
};

/** Computes the cells of a call, and stores each box at its destination, in place of an input array. */
struct producer {
    penna_status (*produce)(struct producer *producer, struct peer_outputs outputs);
    bool takes_handshake; /* it is one kernel, which is small enough to wait for peers */
};

/** The problem: what is to be moved. */
struct exchange {
    struct platform *platform;
    struct traffic traffic;
    size_t element;
    int fields;
    bool in_place;               /* calls may be */
    bool always_peer_accessible; /* peers can store to every call's outputs, on every rank */
    bool narrow_wire;            /* cells are doubles, and go to other ranks as floats */
};

/** Whether a link's cells are floats while they are packed. Own cells never are. */
static inline bool link_narrows(const struct exchange *exchange, int link)
{
    return exchange->narrow_wire && link != exchange->traffic.self;
}

/** Whether any link's are. Every link to another rank must then be packed and unpacked. */
static inline bool exchange_narrows(const struct exchange *exchange)
{
    return exchange->narrow_wire && exchange->traffic.count > 1;
}

/** The bytes of a cell on its way to another rank. */
static inline size_t wire_element(const struct exchange *exchange)
{
    return exchange->narrow_wire ? exchange->element / 2 : exchange->element;
}

/** The bytes of a packed cell of one link. */
static inline size_t link_element(const struct exchange *exchange, int link)
{
    return link == exchange->traffic.self ? exchange->element : wire_element(exchange);
}

/** What a backend has made ready for an exchange. Its `prepare` is given the first three members. */
struct prepared {
    const struct backend *backend;
    void *state; /* zeroed at first */
    bool sizing; /* only the sizes below are wanted, and nothing may be taken from the heap */

    int64_t mailbox_bytes; /* of the heap, in blocks that it holds itself */
    int64_t staging_bytes;
    int64_t message_bytes;
    bool takes_producer;
    bool takes_kernel_work;
    bool has_short_rows;  /* which are packed, wherever the outputs lie */
    int aggregated_ranks; /* whose pieces go in one message to a node, if the exchange has two levels */
    const uint64_t *call_failed; /* where the host cannot tell: nonzero on the GPU after a call that failed */
};

/** One call of an exchange: its arguments, and how far it has come. */
struct call {
    const struct exchange *exchange;
    int fields;           /* 0: this rank refuses the call, and only tells its peers so */
    bool in_place;        /* some output is also an input that is still to be read */
    bool is_empty;        /* there is nothing to move and nobody to tell, so the backend never sees it */
    bool peer_accessible; /* peers may store to the outputs: on the heap or registered, and no narrow wire */
    bool overlaps;        /* the caller computes meanwhile */
    void *in[PENNA_MAX_FIELDS];
    void *out[PENNA_MAX_FIELDS];
    pgas_address targets[PENNA_MAX_FIELDS]; /* of the outputs, if `peer_accessible` */
    void *staging;                          /* on the heap */
    pgas_address staging_address;
    void *messages; /* the send and receive buffers of packed data; for `pgas`, the rings of remote links */
    pgas_address messages_address; /* if they are on the heap */
    void *stream;
    const uint64_t
        *earlier_failed;       /* in the memory space: if set and nonzero by then, `pgas` aborts the call */
    struct producer *producer; /* in place of `in`, if the exchange takes one */
    const struct kernel_work *work; /* for its kernel to do too, if it takes that; or NULL */
    const penna_kernel *kernel;     /* the solver's, which is then to be that kernel; or NULL */

    /* The backend sets these. */
    int route;         /* PENNA_ROUTE_*: whether the data went directly, through staging or in messages */
    int awaited;       /* the rank that `advance` last stopped for */
    unsigned progress; /* rises as the call gets on, so that the deadline is for each wait alone */
};

/** Where a backend's message buffers lie. */
enum buffers {
    BUFFERS_FOR_MPI, /* on the host, unless MPI is known to take device pointers */
    BUFFERS_IN_SPACE,
    BUFFERS_ON_HEAP,
    BUFFERS_FOR_NETWORK /* on the heap too, and pinned if the network cannot reach the GPU */
};

struct backend {
    const char *name;
    const char *summary;
    const struct pgas_space *space; /* NULL for any */
    int library_version;            /* of a library that it alone uses, as it was built against */
    enum buffers buffers;
    bool needs_mapping;   /* of all its peers, */
    bool crosses_network; /* unless it does this, and there is a transport between nodes */
    bool stores_directly; /* into peers' arrays, so a plan's own buffers are best on the heap */
    bool only_enqueues;   /* on a GPU, and so can be captured in a graph */
    bool pipelined;       /* it sends each round while it packs the next */
    bool uses_nccl;       /* which chooses a network for itself */
    size_t state_bytes;

    /** Local. PENNA_UNSUPPORTED, with the reason, if it cannot run here. May be NULL. */
    penna_status (*probe)(const struct platform *platform);
    /** Collective, likewise, after all ranks' probes have passed. May be NULL. */
    penna_status (*connect)(struct platform *platform);
    /** Collective, with the same result on all ranks. `release` follows even a failure. */
    penna_status (*prepare)(const struct exchange *exchange, struct prepared *prepared);
    /** Never waits for a peer. */
    penna_status (*begin)(void *state, struct call *call);
    /** Never waits. The call is over once this sets @p done or fails; on a GPU, over for the host.
     *  NULL if it is over once it has begun. */
    penna_status (*advance)(void *state, struct call *call, bool *done);
    /** Lets go of a call that has failed midway. May be NULL. */
    void (*abandon)(void *state, struct call *call);
    /** Local, once no rank has the exchange in flight. The caller then frees the state. */
    void (*release)(const struct exchange *exchange, void *state);
};

enum { MOST_BACKEND_ROWS = 16 };

/** In the order that "auto" tries them, but for drawbacks (order.h), and NULL at the end. */
extern const struct backend *const backends[];

/** The names of all backends, be they built or not, and NULL at the end. */
extern const char *const backend_names[];

static inline bool backend_serves(const struct backend *backend, const struct platform *platform)
{
    return !backend->space || backend->space == platform->team.space;
}

static inline bool backend_uses_network(const struct backend *backend, const struct platform *platform)
{
    return backend->crosses_network && platform->team.network.ops;
}

/** Whether @p backend is a candidate for a plan that asks for @p name. */
bool backend_answers_to(const struct backend *backend, const struct platform *platform, const char *name);

/** Local. Checks that @p name is "auto" or a backend's. */
penna_status backend_check_name(const struct platform *platform, const char *name);

/** The backend called @p name, which backend_check_name() has passed. */
const struct backend *backend_named(const struct platform *platform, const char *name);

/** Collective. Whether any rank has a peer on another node. */
penna_status backend_crosses_nodes(struct platform *platform, struct exchange *const exchanges[], int count,
                                   bool *crosses);

/** Collective. Checks that all ranks accept @p backend for all @p exchanges, and connects it. */
penna_status backend_open(const struct backend *backend, struct platform *platform,
                          struct exchange *const exchanges[], int count);

/** Collective. Connects to the remote peers of the @p exchanges, as backend_open() has done for its own. */
penna_status backend_connect_peers(struct pgas_team *team, struct exchange *const exchanges[], int count);

/** Collective. Fills a zeroed @p prepared, which backend_release() zeroes again, even after a failure. */
penna_status backend_prepare(const struct backend *backend, const struct exchange *exchange, bool sizing,
                             struct prepared *prepared);
void backend_release(const struct exchange *exchange, struct prepared *prepared);

#endif
