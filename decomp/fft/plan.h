/* An FFT plan. The array alternates between two buffers in the workspace, which peers can always reach, and
 * only the first and last steps touch the caller's arrays. So any of those will do, in place too. */
#ifndef DECOMP_FFT_PLAN_H
#define DECOMP_FFT_PLAN_H

#include "decomp/fft/stages.h"
#include "decomp/plan/plan.h"

/** This rank's part of a stage. */
struct fft_step {
    void *state; /* the engine's; NULL if the rank has no cells */
    bool real;   /* it halves an axis */
    int64_t scratch_bytes;
    bool borrows_scratch; /* from the buffer that it does not use, so peers cannot store there meanwhile */
    struct view views[2]; /* of its dense arrays, on each side */
};

enum { COPY_IN, COPY_OUT };

/** The caller's array on one side of the transform. */
struct fft_end {
    bool local; /* the stage beside it has the same cells, so no exchange lies between them */
    struct view view;
    bool has_gaps;           /* that stage does, so it cannot work on this array */
    bool dense;              /* it lies as that stage's own arrays do */
    struct copy_list copies; /* to and from those */
    struct outlets outlets;  /* in place of the copy from them */
};

/** The bits of a recipe, each of which departs from the rule. */
enum {
    RECIPE_TURNS_LINES = 1, /* of the stages whose order the caller's arrays do not settle */
    RECIPE_PARTS = 2,       /* the first exchange from the step before it; the next bit is for the next job */
    RECIPES = RECIPE_PARTS << MOST_EXCHANGES
};

/** The jobs are the forward exchanges in their order, and then the backward ones in theirs. */
struct fft_plan {
    penna_plan plan;
    const struct fft_engine *engine;
    penna_layout spectrum;
    int kinds[3];
    int64_t modes[3];
    penna_fft_info info;
    size_t complex_bytes;
    double scales[2]; /* forward and backward */

    struct fft_step steps[3];
    int step_count;
    struct fft_end ends[2];
    struct outlets outlets[MOST_EXCHANGES]; /* by job, for the step before it; none if that cannot send */
    int recipe;
    bool has_warned; /* of a step that could not be fused */

    /* The workspace holds each field of one buffer, each field of the other, and the engine's scratch. */
    int64_t field_bytes;
    int64_t scratch_offset;
};

extern const struct plan_kind fft_kind;

/** Is shown an exchange's sources before it, and its targets after. */
typedef penna_status exchange_watcher(void *data, const struct exchange *exchange, bool after,
                                      void *const arrays[]);

/** Collective. Runs every exchange of both directions, and no transform, on the legacy default stream. */
penna_status fft_rehearse(penna_plan *plan, void *const physical[], void *const spectral[],
                          exchange_watcher *watch, void *data);

#endif
