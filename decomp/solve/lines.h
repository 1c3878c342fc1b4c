/* The steps that solve tridiagonal systems along an array's lines, within any plan. decomp/kernels/lines.h
 * has the method. */
#ifndef DECOMP_SOLVE_LINES_H
#define DECOMP_SOLVE_LINES_H

#include "decomp/kernels/kernels.h"
#include "decomp/plan/execute.h"

struct line_solver {
    int axes[3]; /* by LINE_FAST, LINE_SLOW and LINE_ROW */
    bool is_cyclic;
    int64_t length;
    struct box own;
    struct box joined;    /* the lines whose ends this rank joins */
    int64_t *starts;      /* the host's copy of the table's */
    struct job *jobs[2];  /* that take the ends to be joined, and back; NULL without separators */
    int64_t end_cells[2]; /* in each small buffer, with the extras */
    int64_t end_bytes;    /* in either, after which come any checkpoints */
    struct line_table table;
    void *factors; /* behind the table; NULL until there are any */
};

struct line_problem {
    const struct layout *layout;
    penna_type type;
    int axis;
    bool is_cyclic;
    bool may_be_singular;
};

/** Local. Fills a zeroed @p solver, and gives the plan its exchanges and small buffers. Release the solver
 *  even after a failure. */
penna_status line_solver_connect(struct line_solver *solver, penna_plan *plan,
                                 const struct line_problem *problem);

/** Adds the steps that solve in place in that @p buffer. */
void line_solver_add_steps(struct line_solver *solver, int buffer, struct step_list *list);

void line_solver_release(struct line_solver *solver, const struct pgas_space *space);

#endif
