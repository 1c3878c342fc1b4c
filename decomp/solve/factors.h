/* Factorising a line solver's systems, on the host and in doubles. */
#ifndef DECOMP_SOLVE_FACTORS_H
#define DECOMP_SOLVE_FACTORS_H

#include "decomp/solve/lines.h"

enum { LOWER, DIAGONAL, UPPER, COEFFICIENTS };

/** All of it is in host memory. */
struct line_systems {
    const double *shared[COEFFICIENTS]; /* for each row of a whole line; or else NULL, */
    const void *arrays[COEFFICIENTS];   /* and these are laid out as the solver's array, in real numbers */
    const double *shifts;               /* for each of this rank's lines, or NULL */
    const struct singular_row
        *singular; /* for each row of a whole line, if the array's first line is singular */
    double *mean;  /* for the table, in the memory space */
};

/** Collective, with no work in flight. @p status is the caller's so far. The old factors stay if it fails. */
penna_status line_solver_factorise(struct line_solver *solver, struct platform *platform,
                                   const struct line_systems *systems, penna_status status);

#endif
