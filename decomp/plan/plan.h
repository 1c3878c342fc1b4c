/* What all plans share: their exchanges, their backend and their workspace. */
#ifndef DECOMP_PLAN_PLAN_H
#define DECOMP_PLAN_PLAN_H

#include "decomp/context/layout.h"

enum { MOST_EXCHANGES = 8 }; /* an FFT between bricks has four each way */

struct plan_kind {
    const char *name; /* "a transpose" */
    int operation;    /* one of PENNA_OPERATION_* */
    size_t size;      /* of the struct that begins with the penna_plan */
    /** How many fields each call of an exchange takes with the plan's backend. NULL if all. */
    int (*fields_at_once)(const penna_plan *plan);
    /** Local. Is told that the exchanges have a backend, before there is a workspace. May be NULL. */
    penna_status (*bound)(penna_plan *plan);
    /** Releases the rest of that struct, which may be half made. May be NULL. */
    void (*release)(penna_plan *plan);
};

struct penna_plan {
    struct object object;
    const struct plan_kind *kind;
    const struct backend *backend; /* NULL while it is unbound */
    penna_type type;
    int fields;
    int64_t dims[3];
    int64_t array_bytes[2]; /* of this rank's input and output; a halo plan has the first alone */
    struct record *record;  /* in the profile, or NULL */
    bool in_place;          /* a transpose's output may be its own input */
    bool is_identity;       /* and is then right as it stands, on every rank */

    struct job *jobs[MOST_EXCHANGES];
    int job_count;
    int exchanges_per_call;
    struct job *in_flight;     /* started, and not finished */
    struct pgas_error outcome; /* of that call */
    int route;

    /* The workspace holds the plan's own buffers, and after them the exchanges' staging. */
    int64_t own_bytes;
    int64_t workspace_bytes;
    struct claim claim;
    bool borrows;
    bool borrows_messages;          /* where it can */
    int64_t borrowed_message_bytes; /* at the end of the workspace */
    void *borrowed;
};

/** The options that every kind of plan has. */
struct plan_request {
    penna_type type;
    const char *backend;
    int fields;
    bool borrow_workspace;
    const penna_layout *input;
};

/** Stands, by its address, in place of a backend's name: the plan is made with none, for the tuner. */
extern const char plan_unbound[];

/** Local. Checks the request and fills in its defaults, notes what the ranks must share, and allocates.
 *  @p status is the caller's so far. */
penna_status plan_begin(penna_context *context, const struct plan_kind *kind, struct plan_request *request,
                        penna_status status, struct pgas_facts *facts, penna_plan **plan);

/** Local. Adds an exchange of @p element bytes a cell, for the caller to give its traffic. */
penna_status plan_add_exchange(penna_plan *plan, size_t element, struct exchange **exchange);

/** Collective, given a @p status that all ranks share. Binds the plan and hands it over in @p result,
 *  or else releases it. */
penna_status plan_end(penna_plan *plan, const struct plan_request *request, penna_status status,
                      penna_plan **result);

/** Fails, on all ranks alike, if the plan has no backend. */
penna_status plan_check_bound(const penna_plan *plan);

/** This rank's other peers, and the bytes of a field that it sends them, over the exchanges of a call. */
void plan_count_traffic(const penna_plan *plan, int32_t *peers, int64_t *bytes);

/** The bytes in this rank's array of a layout, unless that is more than any machine has. */
penna_status plan_array_bytes(const struct layout *layout, int rank, size_t element, int64_t *bytes);

/** Notes a layout among the facts, and checks that it is of @p context. */
penna_status plan_take_layout(const penna_layout *layout, const char *name, const penna_context *context,
                              struct pgas_facts *facts);

/** Fails unless @p plan is of that kind. */
penna_status plan_check_kind(const penna_plan *plan, const struct plan_kind *kind);

#endif
