/* The path of an execution call: checking its arguments, and running an exchange with them. */
#ifndef DECOMP_PLAN_EXECUTE_H
#define DECOMP_PLAN_EXECUTE_H

#include "decomp/plan/plan.h"

/** One of a call's lists of arrays. */
struct operand {
    const char *name;
    void *const *arrays;
    int64_t bytes; /* that each must have */
};

/** A rank with no cells need not pass arrays at all. */
static inline char *operand_array(const struct operand *operand, int field)
{
    return operand->bytes > 0 ? (char *)operand->arrays[field] : NULL;
}

struct arguments {
    const char *call;
    int fields;
    struct operand in; /* with no name, if the call has its outputs alone */
    struct operand out;
    bool may_alias; /* an output may be its own input */
    void *stream;
    size_t alignment; /* that the outputs need; 0 for none */
};

static inline struct arguments arguments_of(const char *call, int fields, void *const in[], void *const out[],
                                            void *stream)
{
    return (struct arguments){
        .call = call, .fields = fields, .in = {"in", in, 0}, .out = {"out", out, 0}, .stream = stream};
}

/** An admitted call. */
struct ticket {
    /* After a refusal, the call's exchanges must all be run with no fields, to tell the peers. */
    struct pgas_error refusal;
    int fields;
    bool aliased;
    bool reachable;
    pgas_address targets[PENNA_MAX_FIELDS];
    char *workspace;
    pgas_address workspace_address; /* 0 if peers cannot reach it */
};

/** Checks the arguments. If this fails, the call is over; if not, see `ticket->refusal`. */
penna_status execute_admit(penna_plan *plan, const struct plan_kind *kind, const struct arguments *arguments,
                           struct ticket *ticket);

/** The end of every admitted call. */
penna_status execute_conclude(penna_plan *plan, const struct arguments *arguments, struct ticket *ticket,
                              penna_status status);

/** The job's call, once its last is over, with the workspace and the ticket's fields and outputs set. */
struct call *execute_prepare_call(penna_plan *plan, struct job *job, const struct ticket *ticket);

/** Sends the call's cells to the arrays at `call->out`, which are in the workspace,
 *  and not to the caller's. */
void execute_aim_at_workspace(struct call *call, const struct ticket *ticket);

/** Runs the job's call on @p stream, and waits until the host's part is over. */
penna_status execute_job(penna_plan *plan, struct job *job, void *stream);

/** A whole call of one exchange, between the caller's arrays. If it @p overlaps, it is only started. */
penna_status execute_exchange(penna_plan *plan, const struct plan_kind *kind,
                              const struct arguments *arguments, bool overlaps);

/** The whole of a `_finish` call. */
penna_status execute_finish(penna_plan *plan, const struct plan_kind *kind, void *stream);

#endif
