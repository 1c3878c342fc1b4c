/* What all plans share: their steps, their exchanges, their backend and their workspace. */
#ifndef DECOMP_PLAN_PLAN_H
#define DECOMP_PLAN_PLAN_H

#include "decomp/context/layout.h"
#include "decomp/plan/steps.h"

struct arguments;
struct execution;
struct started_call;

/** Kinds of plan that a workload cannot name. Keys of the tuning cache hold these numbers. */
enum { OPERATION_SCATTER = 64, OPERATION_TRIDIAGONAL, OPERATION_REDUCTION };

struct plan_kind {
    const char *name;                   /* in a sentence: "a transpose" */
    const char *label;                  /* in a table: "transpose" */
    const char *directions[DIRECTIONS]; /* their names */
    int operation;                      /* one of PENNA_OPERATION_*, or of those above */
    size_t size;                        /* of the struct that begins with the penna_plan */
    bool has_one_array;                 /* for each field, and no input apart from it */
    bool has_inverse;                   /* which a solver runs as often, so the tuner times both directions */
    bool has_transforms;                /* so its struct is a `struct fft_plan` */
    int recipe_bits;                    /* that mean something to it */
    const char *first_bit[2];           /* what a recipe means without its bit 1, and with it */
    /** How many fields each call of an exchange takes with the plan's backend. NULL if all. */
    int (*fields_at_once)(const penna_plan *plan);
    /** Local. Lists the steps again, once the exchanges have a backend. It may change `own_bytes`,
     *  which is all that is wanted if the plan is only @p sizing. NULL if they stay the same. */
    penna_status (*bound)(penna_plan *plan, bool sizing);
    /** Local. Checks what a call has besides its arrays. May be NULL. */
    penna_status (*check_call)(const penna_plan *plan, const struct arguments *arguments);
    /** Local. Says whether the exchange's kernel can do the whole of a forward @p list, and fills the zeroed
     *  @p work if so. May be NULL. */
    bool (*describe_work)(const struct execution *execution, const struct step_list *list,
                          struct kernel_work *work);
    /** Releases the rest of that struct, which may be half made. May be NULL. */
    void (*release)(penna_plan *plan);
};

/** What is chosen about a plan once its boxes and transforms are made. The tuner tries one after another. */
struct binding {
    const char *backend;
    int recipe;      /* whose RECIPE_PLANNED bits are as the plan was made with */
    bool trial;      /* for the tuner: it borrows no workspace, and the profile leaves it out */
    void *workspace; /* that has been lent to it, or NULL */
};

struct penna_plan {
    struct object object;
    const struct plan_kind *kind;
    penna_type type;
    bool narrow_wire; /* its doubles go to other ranks as floats */
    int fields;
    int array_counts[2]; /* the inputs and outputs of a call, if they are not one for each of its fields */
    int planned_bits;    /* of RECIPE_PLANNED, those that would change it; known only if it is made unbound */
    const char *method;  /* what does its transforms, for the printout; or NULL */
    int64_t dims[3];
    int64_t array_bytes[2]; /* of this rank's input and output, forward; with one array, the first alone */
    bool has_inverse;       /* as its kind has, or because it accumulates */
    bool in_place;          /* a transpose's output may be its own input */
    bool works_in_output;   /* each field of buffer 1 lies in its output, and not in the workspace */
    bool is_identity;       /* in place, no rank has a cell to move */
    bool borrows_workspace; /* the caller supplies it */
    bool borrows_messages;  /* packed messages go in that workspace too, if the backend can use it */

    struct job *jobs[MOST_EXCHANGES];
    int job_count;
    int variants;     /* the CALL_* bits that choose among its lists */
    size_t alignment; /* short of which an array counts as unaligned, or 0 */
    struct step_list lists[DIRECTIONS][CALL_VARIANTS];

    const struct backend *backend; /* NULL while it is unbound */
    struct binding binding;
    struct pgas_error unfused; /* PENNA_UNSUPPORTED, and why, if `bound` has failed to fuse a step here */

    /* The workspace holds each field of each small buffer and of each other, the steps' scratch, and then the
     * exchanges' staging. */
    int64_t small_field_bytes;
    int64_t field_bytes;
    int64_t own_bytes; /* before the staging */
    int64_t workspace_bytes;
    int64_t borrowed_message_bytes; /* at its end */
    struct claim claim;

    /* Between a start and its finish other plans use the workspace. So a plan that can be started, and has
     * local steps, has these two. Its `own_bytes` are 0, and its buffers lie in the block. */
    struct started_call *started;
    struct pgas_block *buffers;

    struct job *in_flight;     /* started, and not finished */
    struct pgas_error outcome; /* of that call */
    int route;                 /* of the latest call */
    struct record *record;     /* in the profile, or NULL */
    char *explanation;
};

static inline bool plan_borrows(const penna_plan *plan)
{
    return plan->borrows_workspace && !plan->binding.trial;
}

/** The inputs, at @p end 0, or the outputs of a call with so many @p fields. */
static inline int plan_array_count(const penna_plan *plan, int end, int fields)
{
    return plan->array_counts[end] ? plan->array_counts[end] : fields;
}

/** Of a usual call in that @p direction. */
static inline struct step_totals plan_totals(const penna_plan *plan, int direction)
{
    return steps_total(plan->lists[direction][0].steps, plan->lists[direction][0].count);
}

/** The bytes of the buffers that any of its lists uses. */
int64_t plan_buffer_bytes(const penna_plan *plan);

/** The options that every kind of plan has. */
struct plan_request {
    penna_type type;
    const char *backend;
    int fields;
    bool borrow_workspace;
    const penna_layout *input; /* or NULL */
    int recipe;
    penna_type wire;
};

/** Stands, by its address, in place of a backend's name: the plan is made with none, for the tuner. */
extern const char plan_unbound[];

/** Local. Checks the request and fills in its defaults, notes what the ranks must share, and allocates.
 *  @p status is the caller's so far. */
penna_status plan_begin(penna_context *context, const struct plan_kind *kind, struct plan_request *request,
                        penna_status status, struct pgas_signature *signature, penna_plan **plan);

/** Local. Adds an exchange of @p element bytes a cell, for the caller to give its traffic. */
penna_status plan_add_exchange(penna_plan *plan, size_t element, struct job **job);

/** Local. The bytes of a cell that has so many @p components, which may be 0 for 1, of a valid @p type. */
penna_status plan_cell_bytes(penna_type type, int components, struct pgas_signature *signature,
                             size_t *bytes);

/** Local. Cuts the @p job, which is the transpose between two layouts, into chunks along its `row_axes`. */
penna_status plan_add_chunks(penna_plan *plan, struct job *job, const struct layout *from,
                             const struct layout *to);

/** Collective, given a @p status that all ranks share. Binds the plan and hands it over in @p result,
 *  or else releases it. */
penna_status plan_end(penna_plan *plan, const struct plan_request *request, penna_status status,
                      penna_plan **result);

/** As pgas_team_locate(), but 0 for a registered array if any rank that could store to it does not map it. */
penna_status plan_locate(const penna_plan *plan, const void *array, size_t bytes, pgas_address *address);

/** Collective. Begins a set-up @p call on a plan: agrees on @p status, the plan, and any @p setting that the
 * call gives it, and waits for all work in flight. */
penna_status plan_begin_change(const penna_plan *plan, const char *call, penna_status status,
                               const char *setting);

/** Fails, on all ranks alike, if the plan has no backend. */
penna_status plan_check_bound(const penna_plan *plan);

/** The bytes in this rank's array of a layout, unless that is more than any machine has. */
penna_status plan_array_bytes(const struct layout *layout, int rank, size_t element, int64_t *bytes);

/** Notes a layout in the signature, and checks that it is of @p context. */
penna_status plan_take_layout(const penna_layout *layout, const char *name, const penna_context *context,
                              struct pgas_signature *signature);

/** Fails unless @p plan is of that kind. */
penna_status plan_check_kind(const penna_plan *plan, const struct plan_kind *kind);

#endif
