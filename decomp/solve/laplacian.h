/* The Laplacian of a Poisson plan, axis by axis: its transform and eigenvalues, or its tridiagonal matrix. */
#ifndef DECOMP_SOLVE_LAPLACIAN_H
#define DECOMP_SOLVE_LAPLACIAN_H

#include "decomp/solve/factors.h"

struct laplacian_axis {
    int64_t cells;
    int sides[2]; /* a mirror counts as PENNA_SIDE_NEUMANN */
    bool on_nodes;
    double length;
};

struct laplacian {
    struct laplacian_axis axes[3];
    bool is_spectral;
    bool is_open;
    int line_axis;             /* that is solved along, and not transformed; or -1 */
    const double *coordinates; /* along that one, if it is stretched. They are the caller's */
};

/** Local. Checks the @p options for arrays of that @p layout, and notes them in the signature. */
penna_status laplacian_read(const penna_poisson_options *options, const struct layout *layout,
                            struct laplacian *laplacian, struct pgas_signature *signature);

/** Fails unless the plan can have that lambda. */
penna_status laplacian_check_lambda(const struct laplacian *laplacian, double lambda);

/** Whether constants are in its null space. */
bool laplacian_is_singular(const struct laplacian *laplacian);

double axis_spacing(const struct laplacian_axis *axis);

/** One of PENNA_FFT_*. */
int axis_transform(const struct laplacian_axis *axis);

/** Of the mode at that @p index of the spectrum. */
double axis_eigenvalue(const struct laplacian_axis *axis, bool is_spectral, int64_t index);

/** Fills in each coefficient of the line axis, for all its rows one after another, and, in a zeroed list,
 *  what a singular line needs. */
void laplacian_rows(const struct laplacian *laplacian, double coefficients[], struct singular_row singular[]);

#endif
