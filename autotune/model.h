/* The process grids that a workload may have, and a rough cost of each. Pure arithmetic. */
#ifndef AUTOTUNE_MODEL_H
#define AUTOTUNE_MODEL_H

#include "autotune/workload.h"
#include "decomp/geometry/nodes.h"

struct machine_model {
    int ranks;
    struct nodes nodes;
    double call_bytes; /* that a rank could copy in the time that an empty exchange takes */
};

/** A process grid and its modelled costs. They are in bytes copied, and only their ratios mean anything. */
struct grid_cost {
    struct grid_shape shape;
    double costs[PENNA_MAX_OPERATIONS]; /* of one call */
    double total;                       /* of the workload: the weighted sum */
};

/** One operation on one grid. */
struct estimate {
    const struct machine_model *machine;
    const struct grid_shape *shape;
    const int64_t *dims;
    const struct operation *operation;
};

double model_transpose_cost(const struct estimate *estimate);
double model_halo_cost(const struct estimate *estimate);
double model_fft_cost(const struct estimate *estimate);
double model_pointwise_cost(const struct estimate *estimate);
double model_poisson_cost(const struct estimate *estimate);

/** The grids that the rules allow, the most promising first. It fails if there is none. Free the list. */
penna_status model_list_grids(const struct machine_model *machine, const struct workload *workload,
                              const struct rules *rules, struct grid_cost **list, int *count);

#endif
