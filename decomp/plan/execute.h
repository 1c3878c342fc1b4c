/* An execution call: it checks its arguments, picks one of the plan's lists of steps, and walks it. */
#ifndef DECOMP_PLAN_EXECUTE_H
#define DECOMP_PLAN_EXECUTE_H

#include "decomp/plan/plan.h"

/** Is shown an exchange's sources before it, and its targets after. */
struct observer {
    penna_status (*observe)(struct observer *observer, const struct exchange *exchange, bool after,
                            int fields, void *const arrays[]);
};

struct arguments {
    const char *call;
    int fields;
    void *const *in; /* not read if the plan's kind has one array */
    void *const *out;
    void *stream;
    int direction;
    bool starts;      /* it goes as far as starting its one exchange, and plan_finish() does the rest */
    size_t alignment; /* that the arrays need; 0 for none */
    struct observer *observer;                  /* makes it a dry run, of the exchanges alone */
    const penna_pointwise_arguments *pointwise; /* NULL in a trial */
    double *results;                            /* of a reduction, likewise */
    const penna_kernel *kernel;                 /* the solver's, which is to wait for the exchange; or NULL */
    const struct pgas_error *unreadable;        /* why any of these three is wrong, or NULL */
};

/** The state of a call that has been validated. */
struct execution {
    struct producer producer;
    penna_plan *plan;
    const struct arguments *arguments;
    int64_t in_bytes; /* of each of this rank's arrays */
    int64_t out_bytes;
    int variant;
    bool peer_accessible; /* the outputs are on the heap or registered, so peers can store to them */
    pgas_address targets[PENNA_MAX_FIELDS];
    char *workspace;
    pgas_address workspace_address; /* 0 if peers cannot reach it */

    /* After either of these `fields` is 0, and the exchanges that are left run only to tell the peers. */
    struct pgas_error refusal;
    struct pgas_error error;
    int fields;

    /* The local step that is running, and its fields. */
    const struct step *step;
    int first_field;
    int field_count;
    struct rows rows;                 /* that it works on: all, unless it is joined to chunks */
    struct peer_outputs peer_outputs; /* if an exchange runs it; otherwise zero */
    const struct kernel_work *work;   /* if the exchange's kernel does all the steps; otherwise NULL */
};

/** A call that has been started, and whose list has local steps. Its plan's kind has one array. */
struct started_call {
    struct execution execution;
    struct arguments arguments;
    void *arrays[PENNA_MAX_FIELDS];
    const struct step *last; /* that follows the exchange, or NULL */
};

/** Local, before the plan is bound. Lets it be started though it has a local step before its exchange, or
 *  after it, by giving it buffers of its own. */
penna_status plan_allow_start(penna_plan *plan);

/** The address of a field in a @p buffer. A rank with no cells has NULL. */
char *execution_array(const struct execution *execution, int buffer, int field);

/** Sets those of the current fields. */
void execution_locate(const struct execution *execution, int buffer, void *arrays[]);

/** The whole of an execution call, for a plan that should be of that @p kind. */
penna_status plan_execute(penna_plan *plan, const struct plan_kind *kind, struct arguments arguments);

/** The same, for a call that adds copies of cells to their originals, which is the plan's backward list. */
penna_status plan_accumulate(penna_plan *plan, const struct plan_kind *kind, struct arguments arguments);

/** The same, for a call that launches a @p kernel of the solver's. */
penna_status plan_launch(penna_plan *plan, const struct plan_kind *kind, struct arguments arguments,
                         const penna_kernel *kernel);

/** Ends a call with penna_allreduce(). A rank whose call has met an @p error still takes part, with no
 * values, so that the others hear of it. That is no refusal of its own, which would hide the cause from
 *  penna_context_synchronize(). */
void plan_reduce_over_ranks(penna_plan *plan, double *values, int64_t count, int op, void *stream,
                            struct pgas_error *error);

/** The whole of a `_finish` call. */
penna_status plan_finish(penna_plan *plan, const struct plan_kind *kind, void *stream);

#endif
