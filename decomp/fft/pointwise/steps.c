#include "decomp/fft/pointwise/steps.h"

#include "decomp/fft/pointwise/host.h"
#include "decomp/plan/execute.h"

#include <string.h>

enum { PASS_THREADS = 256, MOST_BLOCKS = 1 << 14, TOTAL_THREADS = 1024 };

static const struct compiler *compiler_of(const struct fft_plan *fft)
{
    return fft_platform(fft)->memory->compiler;
}

penna_status pointwise_describe_steps(struct fft_plan *fft, const int order[3])
{
    struct pointwise *pointwise = &fft->pointwise;
    struct program *pass = &fft->programs[PROGRAM_OPERATION];
    struct program *totals = &fft->programs[PROGRAM_TOTALS];
    const bool runs_kernels = compiler_of(fft)->launch;
    penna_status status = PENNA_OK;

    memcpy(pointwise->order, order, sizeof pointwise->order);
    if (runs_kernels ? !fft->fuses_operation : !pointwise->given.function) {
        *pass = (struct program){.file = runs_kernels ? "decomp/fft/pointwise/kernel.cu"
                                                      : "decomp/fft/pointwise/function.c",
                                 .threads = runs_kernels ? PASS_THREADS : 0};
        pointwise_describe(pointwise, order, pass, &status);
    }
    if (runs_kernels && pointwise_reductions(pointwise) > 0) {
        *totals = (struct program){.file = "decomp/fft/pointwise/totals.cu", .threads = TOTAL_THREADS};
        program_define(totals, &status, "MAXIMA %d", pointwise->given.maxima);
        program_define(totals, &status, "SUMS %d", pointwise->given.sums);
        program_define(totals, &status, "BLOCK_THREADS %d", totals->threads);
    }
    return status;
}

static void prepare_pass(struct fft_plan *fft, const struct array *array)
{
    struct pointwise *pointwise = &fft->pointwise;
    struct cell_arguments *cells = &pointwise->cells;

    cells->sets = pointwise->sets;
    for (int i = 0; i < 3; i++) {
        const int axis = pointwise->order[i];

        cells->extent[i] = array->interior.extent[axis];
        cells->stride[i] = array->view.stride[axis];
        cells->gap_index[i] = array->gaps.index[axis];
        cells->gap_cells[i] = array->gaps.cells[axis];
    }
    if (compiler_of(fft)->launch) {
        pointwise->partial_count = min64(MOST_BLOCKS, divide_up(cells_in(cells->extent), PASS_THREADS));
        return;
    }
    pointwise->partial_count = array->count > 0 ? cells->extent[2] : 0;
    pointwise->threads = fft_platform(fft)->team.device.threads;
}

penna_status pointwise_prepare_steps(struct fft_plan *fft, const struct array *array)
{
    struct pointwise *pointwise = &fft->pointwise;
    void *partials = NULL;

    if (!fft->fuses_operation)
        prepare_pass(fft, array);
    if (!compiler_of(fft)->launch && !pointwise->given.function) /* dlsym() gives a pointer to data */
        memcpy(&pointwise->given.function, &fft->programs[PROGRAM_OPERATION].entry, sizeof(void *));

    const size_t bytes =
        (size_t)(pointwise->partial_count * pointwise_reductions(pointwise)) * sizeof(double);
    const penna_status status =
        bytes > 0 ? fft_platform(fft)->team.space->allocate(PGAS_IN_SPACE, bytes, &partials) : PENNA_OK;
    pointwise->partials = partials;
    return status;
}

static penna_status run_pass(const struct step *step, const struct execution *execution)
{
    const struct fft_plan *fft = (const struct fft_plan *)execution->plan;
    const struct pointwise *pointwise = &fft->pointwise;
    struct cell_arguments cells = pointwise->cells;
    struct point_arguments points;

    cells.from = execution_array(execution, step->from, 0);
    cells.to = execution_array(execution, step->to, 0);
    cells.field_bytes = fft->plan.field_bytes;
    pointwise_arguments(pointwise, execution->arguments->pointwise, &points);
    if (compiler_of(fft)->launch)
        return compiler_of(fft)->launch(fft_platform(fft), &fft->programs[PROGRAM_OPERATION],
                                        pointwise->partial_count, (void *[]){&cells, &points},
                                        execution->arguments->stream);
    pointwise_run_on_host(pointwise, &cells, &points);
    return PENNA_OK;
}

static penna_status run_totals(const struct step *step, const struct execution *execution)
{
    const struct fft_plan *fft = (const struct fft_plan *)execution->plan;
    const penna_pointwise_arguments *given = execution->arguments->pointwise;

    (void)step;
    if (!given)
        return PENNA_OK;

    struct total_arguments totals = {fft->pointwise.partials, fft->pointwise.partial_count, given->maxima,
                                     given->sums};
    if (compiler_of(fft)->launch)
        return compiler_of(fft)->launch(fft_platform(fft), &fft->programs[PROGRAM_TOTALS], 1,
                                        (void *[]){&totals}, execution->arguments->stream);
    pointwise_total_on_host(&fft->pointwise, &totals);
    return PENNA_OK;
}

const struct step_kind pointwise_step = {"operation", run_pass};
const struct step_kind totals_step = {"maxima and sums", run_totals};
