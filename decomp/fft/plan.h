/* An FFT plan. The data alternates between two buffers in the workspace, which peers can always write to.
 * Only the first and last steps touch the caller's arrays, so these can be any memory, and in place. */
#ifndef DECOMP_FFT_PLAN_H
#define DECOMP_FFT_PLAN_H

#include "decomp/fft/stages.h"
#include "decomp/plan/plan.h"

/** This rank's part of a stage. */
struct local_stage {
    void *state;            /* the engine's; NULL if the rank has no cells */
    bool real;              /* it has the real-to-complex axis */
    bool uses_both_buffers; /* its work area is the other buffer, so peers must not store there then */
    struct view views[2];   /* of its dense arrays, on each side */
    int64_t bytes[2];
    struct dest_list dests[DIRECTIONS]; /* empty if it cannot be fused with the next step */
    int axis_count;
    char detail[32]; /* its axes and their order, for the printout */
};

enum { COPY_IN, COPY_OUT };

/** The caller's array at one end of the plan (PHYSICAL or SPECTRAL), and how it meets the adjacent stage. */
struct fft_end {
    bool local; /* that stage has the same cells on each rank, so no exchange is needed */
    struct view view;
    bool has_gaps;           /* that stage's array has gaps, and this one has no room for them */
    bool dense;              /* it has the strides of that stage's array, and no offset */
    struct copy_list copies; /* into that stage's array (COPY_IN), and out of it (COPY_OUT) */
};

/** `plan.jobs` holds the forward exchanges in execution order, and then the backward ones. */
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
    int64_t scratch_offset; /* of the engine's work area, which follows the buffers in the workspace */
    bool has_warned;        /* of a step that could not be fused */
};

static inline int side_before(int direction)
{
    return direction == FORWARD ? PHYSICAL : SPECTRAL;
}

/** The stage that a @p direction executes at that @p position. */
static inline struct local_stage *stage_at(const struct fft_plan *fft, int direction, int position)
{
    return &fft->stages[direction == FORWARD ? position : fft->stage_count - 1 - position];
}

/** Local, and the same on all ranks. Whether RECIPE_OTHER_ORDER would change the order of some stage, given
 *  arguments that penna_plan_fft() has accepted. */
penna_status fft_has_other_order(const penna_layout *input, penna_type type, const penna_fft_options *options,
                                 bool *has);

#endif
