/* For the kinds of plan that are an FFT's with more: how one is made, and what their kinds share. */
#ifndef DECOMP_FFT_API_H
#define DECOMP_FFT_API_H

#include "decomp/fft/steps.h"

/** What a caller asks for. */
struct fft_call {
    const struct plan_kind *kind; /* whose struct begins with a `struct fft_plan` */
    const penna_layout *input;
    penna_type type;
    const penna_fft_options *options;
    int middle;
    const penna_pointwise *operation;
    const struct middle_steps *steps; /* in place of an operation, */
    const void *given;                /* and what they are planned from */
};

/** Collective. The rest of a set-up call, whose @p status and @p signature so far are this rank's own. */
penna_status fft_make_plan(const struct fft_call *call, penna_status status, struct pgas_signature *signature,
                           penna_plan **plan);

int fft_fields_at_once(const penna_plan *plan);
penna_status fft_bound(penna_plan *plan, bool sizing);

#define FFT_KIND_MEMBERS                                                                      \
    .has_transforms = true, .recipe_bits = RECIPES - 1, .fields_at_once = fft_fields_at_once, \
    .bound = fft_bound

#define FFT_FIRST_BIT                                                                               \
    {                                                                                               \
        "the axes in the buffers have the usual order (adding 1 gives the other, if there is one)", \
            "the axes in the buffers have the other order, because of the 1 in it"                  \
    }

#endif
