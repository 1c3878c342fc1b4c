/* An FFT as lists of steps: transforms, the exchanges between them, and a copy at either end if the caller's
 * array cannot be used. A product or convolution has one direction, its operation, and then the other. */
#ifndef DECOMP_FFT_STEPS_H
#define DECOMP_FFT_STEPS_H

#include "decomp/fft/plan.h"
#include "decomp/plan/execute.h"

/** The state while one step list is built. */
struct list_builder {
    struct fft_plan *fft;
    struct step_list *list;
    int variant;
    bool assumes_fusion; /* fuse wherever it is allowed: the engine has not been asked yet */
    int buffer;          /* that holds the array after the steps so far */

    /* Of the direction that is being added. */
    int direction;
    int fields;          /* as in struct step */
    bool ends_in_output; /* and not in the middle */
};

/** One way to do the transforms of a plan's stages. All of it is local. */
struct fft_method {
    const char *name; /* NULL for that of the engine */

    /* These are for Penna's own kernels, and each may be left out. */
    int64_t largest_plane; /* in bytes, whose two axes one stage may take */
    bool takes_any_alignment;
    /** Whether it is to be tried, if the settings do not forbid that. The same on all ranks. */
    bool (*suits)(const struct library_settings *settings, const struct fft_problem *problem);
    /** Chooses the pass of each stage and direction. False if it cannot do some pass. */
    bool (*choose_passes)(struct fft_plan *fft, const struct fft_problem *problem,
                          const struct stage_list *list);
    /** Writes the programs of those passes. */
    penna_status (*describe_passes)(struct fft_plan *fft, const struct fft_problem *problem,
                                    const struct stage_list *list);

    /** Once the steps are listed. It may set the plan's `scratch_bytes`. */
    penna_status (*prepare)(struct fft_plan *fft, const struct fft_problem *problem,
                            const struct stage_list *list);
    /** Adds the steps of a stage in which this rank has cells. It @p is_last of its direction, or not. */
    void (*add_stage)(struct list_builder *builder, struct local_stage *stage, bool is_last);
    /** Once the plan is bound. Prepares each possible fusion, and lists the steps again. If it is only @p
     * sizing, it may leave out those that free no buffer. */
    penna_status (*fuse)(struct fft_plan *fft, bool sizing);
    /** At any point. */
    void (*release)(struct fft_plan *fft);
};

/** The buffer of the workspace that is not this one. */
static inline int other_buffer(int buffer)
{
    return buffer == 0;
}

void builder_add(struct list_builder *builder, struct step step);
void builder_add_copy(struct list_builder *builder, struct fft_end *end, int to);

/** Whether the @p stage can store its result to its destination boxes. */
bool builder_can_scatter(const struct list_builder *builder, const struct local_stage *stage);

/** Joins the @p step of a @p stage to the exchange after it, if there is one. They are fused only if the step
 *  @p leaves_other_buffer, the one that is not its `to`, for peers to store to while it runs. */
void builder_join(const struct list_builder *builder, const struct local_stage *stage,
                  bool leaves_other_buffer, struct step *step);

/** The lists that a plan has for each variant of a call: one for each direction, or the first alone. */
static inline int fft_list_count(const struct fft_plan *fft)
{
    return fft->middle == NO_MIDDLE ? DIRECTIONS : 1;
}

void fft_list_one(struct fft_plan *fft, int index, int variant, bool assumes_fusion);

/** Makes all the plan's step lists, fusing only where that is already prepared. */
void fft_list_steps(struct fft_plan *fft);

#endif
