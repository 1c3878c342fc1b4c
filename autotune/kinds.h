/* The table of what the tuner needs of each kind of operation, beyond struct plan_kind. */
#ifndef AUTOTUNE_KINDS_H
#define AUTOTUNE_KINDS_H

#include "autotune/model.h"

struct operation_kind {
    const char *name;
    const char *member; /* of a penna_operation that has its options; kinds may share one */
    const char *type;   /* of those */
    size_t size;
    size_t given_at; /* where a penna_operation has the pointer to them, */
    size_t copy_at;  /* and a struct operation their copy */

    /** Completes @p operation, whose options are copied, and @p usage. Moves the name to @p backend. */
    penna_status (*read)(const penna_operation *given, struct operation *operation, struct usage *usage,
                         const char **backend);
    /** The model's cost of one call. */
    double (*cost)(const struct estimate *estimate);
    /** Collective. The grid of its output, if that is not the input's. May be NULL. */
    penna_status (*output_grid)(const struct operation *operation, penna_grid_options options,
                                penna_grid **grid);
    /** Collective. Makes its plan, unbound. */
    penna_status (*plan)(const struct unbound_plan *unbound, int recipe, penna_plan **plan);

    bool has_transforms;
    bool has_pointwise;
};

enum { OPERATION_KINDS = PENNA_OPERATION_POISSON + 1 };
extern const struct operation_kind operation_kinds[OPERATION_KINDS];

#endif
