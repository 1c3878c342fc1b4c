/* The order in which "auto" tries backends, as a pure function of the job's findings. */
#ifndef DECOMP_BACKENDS_ORDER_H
#define DECOMP_BACKENDS_ORDER_H

#include "decomp/backends/backend.h"

/** What tells against a backend, for a plan that has peers on other nodes. */
enum drawback {
    DRAWBACK_NONE,
    DRAWBACK_STAYS_ON_NODE, /* as it always does, or since no transport is wanted or possible */
    DRAWBACK_NO_TRANSPORT,  /* it stays on the node too, beside a network that it should have had */
    DRAWBACK_SHARED_CORE,
    DRAWBACK_TCP
};

/** Whether the backend can carry the plan all the same. */
static inline bool drawback_only_slows(enum drawback drawback)
{
    return drawback == DRAWBACK_SHARED_CORE || drawback == DRAWBACK_TCP;
}

/** For a plan that @p crosses_nodes on some rank, or on none. */
enum drawback backend_drawback(const struct backend *backend, const struct findings *findings,
                               bool crosses_nodes);

/** With NULL after the last. */
struct backend_order {
    const struct backend *rows[MOST_BACKEND_ROWS + 1];
};

/** Those @p rows that serve @p space and can carry such a plan: the ones with no drawback, then the slow. */
struct backend_order backends_in_order(const struct backend *const rows[], const struct pgas_space *space,
                                       const struct findings *findings, bool crosses_nodes);

#endif
