/* The context, and the objects that are made from it. */
#ifndef DECOMP_CONTEXT_CONTEXT_H
#define DECOMP_CONTEXT_CONTEXT_H

#include "decomp/context/options.h"
#include "decomp/context/workspace.h"
#include "decomp/geometry/nodes.h"
#include "decomp/profile/profile.h"
#include "pgas/rma/reduce.h"

/** The first member of every grid, layout and plan. */
struct object {
    struct object *next;
    penna_context *context;
    int64_t serial; /* the same on all ranks, so that they can tell whether they mean the same object */
    /** Local. Takes a half-made object too, and frees it. */
    void (*release)(struct object *object);
};

struct feature_list;

struct penna_context {
    struct platform platform;
    struct nodes nodes; /* the same on all ranks */
    struct queue queue;
    struct workspaces workspaces;
    struct pgas_reducer reducer;
    struct profile profile;
    struct object *objects; /* the newest first */
    int64_t serials;
    struct pgas_error refused; /* the first call that this rank refused since the last synchronisation */
    struct pgas_error failed;  /* the first that failed here otherwise */
    struct feature_list *features;
};

/** Collective. The first step of every set-up call: agrees on @p status and the @p signature. */
static inline penna_status context_agree(penna_context *context, penna_status status,
                                         const struct pgas_signature *signature)
{
    context->platform.team.space->activate(&context->platform.team.device);
    return pgas_agree_on(&context->platform.group, status, signature);
}

/** Local. Whether an execution call may go ahead. */
static inline penna_status context_health(const penna_context *context)
{
    const penna_status status = pgas_check_mpi();

    return status == PENNA_OK ? pgas_group_health(&context->platform.group) : status;
}

/** Collective. Returns once no rank has work in flight, so that memory may go. */
penna_status context_quiesce(penna_context *context);

/** Collective. Gives back the workspace and the connections that no plan needs. */
penna_status context_trim(penna_context *context);

/** Ends an execution call with this rank's @p refusal, if there is one, or else with @p status. The context
 *  remembers either for penna_context_synchronize(). */
penna_status context_end_call(penna_context *context, struct pgas_error *refusal, penna_status status);

/** Gives a finished object its number, and makes the context release it at the latest. */
void object_adopt(struct object *object);

/** Collective. Destroys the objects that were made after the context had given out so many @p serials. */
penna_status objects_destroy_since(penna_context *context, int64_t serials);

/** Collective. The whole of a `_destroy` call. */
penna_status object_destroy(struct object *object, const char *call);

#endif
