/* What the methods of Penna's own kernels share. Each does a stage in one *pass* over memory, which can store
 * to any destination boxes, and can have the operation between a transform and its inverse. */
#ifndef DECOMP_FFT_PASSES_H
#define DECOMP_FFT_PASSES_H

#include "decomp/fft/steps.h"

/** What the pass of a stage does in one direction. */
struct pass_role {
    int sides[2]; /* of the stage: that it loads from, and stores to; the same if it has the operation */
    bool has_operation;
    int inputs; /* of a set of fields; 0 if the pass is a part of the one with the operation */
    int outputs;
};

/** The role in the stage numbered @p index, of @p count. */
struct pass_role pass_role_of(const struct fft_plan *fft, int index, int count, int direction);

/** The arguments of one run of a pass. */
struct pass_call {
    int sets;
    void *from[PENNA_MAX_FIELDS];
    void *to[PENNA_MAX_FIELDS];
    struct view views[2];
    struct rows rows;                 /* all, if it has the operation or peers */
    double scales[2];                 /* before the operation, and of the result */
    const struct peer_outputs *peers; /* if the result goes to the destination boxes */
    struct point_arguments points;    /* if there is an operation */
    void *stream;
};

void pass_call_read(const struct step *step, const struct execution *execution, struct pass_call *call);

/** A method's `add_stage`. Its @p kinds of step are without the operation, and with it. */
void passes_add(struct list_builder *builder, struct local_stage *stage, bool is_last,
                const struct step_kind kinds[2], bool takes_handshake);

/** A method's `fuse`. */
penna_status passes_fuse(struct fft_plan *fft, bool sizing);

#endif
