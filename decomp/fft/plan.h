/* The plan of an FFT, or of a product or convolution, which runs both of its directions with an operation in
 * the *middle*. The data alternates between two buffers in the workspace, which peers can always write to.
 * Unless `work_in_output` puts one of them in the output, only the first and last steps touch the caller's
 * arrays, so these can be any memory, and in place. */
#ifndef DECOMP_FFT_PLAN_H
#define DECOMP_FFT_PLAN_H

#include "decomp/fft/lines/pass.h"
#include "decomp/plan/plan.h"

/** This rank's part of a stage. */
struct local_stage {
    void *state;                         /* the engine's; NULL if the rank has no cells */
    struct line_pass passes[DIRECTIONS]; /* or else the line kernel's */
    bool real;                           /* it has the real-to-complex axis */
    bool uses_both_buffers; /* its work area is the other buffer, so peers must not store there then */
    bool scatters_directly; /* when fused, the engine needs no array for the results of earlier passes */
    struct view views[2];   /* of its dense arrays, on each side */
    int64_t bytes[2];
    struct dest_list dests[DIRECTIONS]; /* empty if it cannot be fused with the next step */
    int row_axes[DIRECTIONS];           /* of its pass, if it has one */
    int axis_count;
    char detail[32]; /* its axes and their order, for the printout */
};

enum { COPY_IN, COPY_OUT };

/** The caller's array at one end of the plan (PHYSICAL or SPECTRAL), and how it meets the adjacent stage. */
struct fft_end {
    bool local; /* that stage has the same cells on each rank, so no exchange is needed */
    struct view view;
    int64_t bytes;
    bool has_gaps;           /* that stage's array has gaps, and this one has no room for them */
    bool dense;              /* it has the strides of that stage's array, and no offset */
    struct copy_list copies; /* into that stage's array (COPY_IN), and out of it (COPY_OUT) */
};

enum { NO_MIDDLE = -1 };

/** The first are those of the line kernel's passes, by stage and direction. */
enum { PROGRAM_OPERATION = 3 * DIRECTIONS, PROGRAM_TOTALS, PROGRAMS };

struct fft_method;
struct fft_plan;
struct list_builder;

/** Steps that work on the spectrum in place, where a convolution has its operation. */
struct middle_steps {
    /** Local. Adds their exchanges and small buffers, for a spectrum in that @p layout. */
    penna_status (*connect)(struct fft_plan *fft, const struct layout *layout, const void *given);
    void (*add)(struct list_builder *builder);
};

struct fft_plan {
    penna_plan plan;
    const struct fft_method *method;
    void *method_state;
    const struct fft_engine *engine;
    penna_layout spectrum;
    struct point_map modes; /* of this rank's part of it */
    penna_fft_info info;
    size_t complex_bytes;
    double scales[DIRECTIONS];

    struct local_stage stages[3]; /* in forward order */
    int stage_count;
    /* The place in `plan.jobs` of the exchange on each stage's physical side, and after the last; or -1. */
    int exchanges[DIRECTIONS][4];
    struct fft_end ends[2];
    int64_t scratch_offset; /* of the engine's work area, which follows the buffers in the workspace */
    int64_t scratch_bytes;
    struct program programs[PROGRAMS];

    int middle;                              /* the side that has the operation, or NO_MIDDLE */
    const struct middle_steps *middle_steps; /* that take its place, or NULL */
    struct pointwise pointwise;
    bool fuses_operation; /* it is in a pass of Penna's own kernels */
    int64_t middle_bytes; /* of this rank's array there, otherwise */
};

static inline struct platform *fft_platform(const struct fft_plan *fft)
{
    return &fft->plan.object.context->platform;
}

static inline bool fft_has_operation(const struct fft_plan *fft)
{
    return fft->middle != NO_MIDDLE && !fft->middle_steps;
}

static inline int side_before(int direction)
{
    return direction == FORWARD ? PHYSICAL : SPECTRAL;
}

/** The stage that a @p direction executes at that @p position. */
static inline struct local_stage *stage_at(struct fft_plan *fft, int direction, int position)
{
    return &fft->stages[direction == FORWARD ? position : fft->stage_count - 1 - position];
}

/** The first transform of a direction does the scaling: with cuFFT it is the likeliest to have a store
 * callback, in which scaling is free. */
static inline double fft_scale_of(const struct fft_plan *fft, const struct local_stage *stage, int direction)
{
    return stage == &fft->stages[direction == FORWARD ? 0 : fft->stage_count - 1] ? fft->scales[direction]
                                                                                  : 1;
}

/** Collective, with a local status. Makes all of a plan that has only its kind, middle and operation.
 *  @p request has the options that all plans share. */
penna_status fft_plan_build(struct fft_plan *fft, struct fft_problem *problem, int scaling,
                            const struct plan_request *request);

/** The `release` of each of their kinds. */
void fft_plan_release(penna_plan *plan);

#endif
