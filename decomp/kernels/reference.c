/* These do in turn what the threads of the GPU's kernels do, from the last, since those have no order either.
 */
#include "decomp/backends/backend.h"
#include "decomp/kernels/host.h"
#include "decomp/kernels/line_sweeps.h"

extern const struct copy_engine copy_engine_reference;

static penna_status fill_walls(const struct wall_run *run, void *stream)
{
    (void)stream;
    for (int field = 0; field < run->fields; field++)
        for (int64_t i = run->table.cells - 1; i >= 0; i--)
            fill_wall_cell(run, field, i);
    return PENNA_OK;
}

static penna_status fold(const struct fold_run *run, void *stream)
{
    (void)stream;
    for (int field = 0; field < run->fields; field++)
        for (int64_t i = fold_targets(&run->fold) - 1; i >= 0; i--)
            fold_one(run, field, i);
    return PENNA_OK;
}

static penna_status solve_lines(const struct line_run *run, void *stream)
{
    if (run->task != LINES_REDUCE && run->task != LINES_FINISH)
        return host_solve_lines(run, stream);
    for (int field = 0; field < run->fields; field++)
        for (int64_t i = sweep_threads(&run->table) - 1; i >= 0; i--)
            sweep_one(run, run->task, run->table.is_float, run->table.sharing, field, i);
    return PENNA_OK;
}

const struct local_kernels *local_kernels_of(const struct platform *platform)
{
    static const struct local_kernels reference = {host_load_nothing, fill_walls, fold, solve_lines, true};

    return platform->copy == &copy_engine_reference ? &reference : platform->memory->kernels;
}
