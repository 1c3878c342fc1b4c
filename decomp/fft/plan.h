/* An FFT plan. The array alternates between two buffers in the workspace, which peers can always reach, and
 * only the first and last steps touch the caller's arrays. So any of those will do, in place too. */
#ifndef DECOMP_FFT_PLAN_H
#define DECOMP_FFT_PLAN_H

#include "decomp/fft/stages.h"
#include "decomp/plan/plan.h"

/** This rank's part of a stage. */
struct local_stage {
    void *state;          /* the engine's; NULL if the rank has no cells */
    bool real;            /* it halves an axis */
    bool borrows_scratch; /* from the buffer that it does not use, so peers cannot store there meanwhile */
    struct view views[2]; /* of its dense arrays, on each side */
    int64_t bytes[2];
    struct outlets
        outlets[DIRECTIONS]; /* where the step after it puts its result; none if it cannot do that itself */
    int axis_count;
    char detail[32]; /* its axes and their order, for the printout */
};

enum { COPY_IN, COPY_OUT };

/** The caller's array on one side of the transform. */
struct fft_end {
    bool local; /* the stage beside it has the same cells, so no exchange lies between them */
    struct view view;
    bool has_gaps;           /* that stage does, so it cannot work on this array */
    bool dense;              /* it lies as that stage's own arrays do */
    struct copy_list copies; /* to and from those */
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
    double scales[DIRECTIONS];

    struct local_stage *stages; /* in forward order */
    int stage_count;
    struct fft_end ends[2];
    int64_t scratch_offset; /* of the engine's, in the workspace, after the buffers */
    bool has_warned;        /* of a step that could not be fused */
};

static inline int side_before(int direction)
{
    return direction == FORWARD ? PHYSICAL : SPECTRAL;
}

/** The stage at that @p place in a @p direction. */
static inline struct local_stage *stage_at(const struct fft_plan *fft, int direction, int place)
{
    return &fft->stages[direction == FORWARD ? place : fft->stage_count - 1 - place];
}

/** Local, and the same on all ranks. Whether RECIPE_OTHER_ORDER would change the order of some stage, given
 *  arguments that penna_plan_fft() has accepted. */
penna_status fft_has_other_order(const penna_layout *input, penna_type type, const penna_fft_options *options,
                                 bool *has);

#endif
