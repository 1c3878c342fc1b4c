/* An implicit step of diffusion along z, between insulating walls. It keeps each line's mean, so it can be
 * repeated for ever. */
#include "benchmarks/commands.h"
#include "benchmarks/formula.h"
#include "benchmarks/report.h"

#include <float.h>
#include <stdlib.h>

struct diffusion {
    const struct bench *bench;
    penna_plan *plan;
    struct fields values;
    struct fields spare;
};

static double solution_at(const void *data, const int64_t cell[3])
{
    (void)data;
    return noise_at(cell);
}

static double source_at(const void *data, const int64_t cell[3])
{
    const int64_t length = *(const int64_t *)data;
    double sum = noise_at(cell);

    for (int64_t z = cell[2] - 1; z <= cell[2] + 1; z += 2)
        if (z >= 0 && z < length)
            sum += noise_at(cell) - noise_at((const int64_t[]){cell[0], cell[1], z});
    return sum;
}

static void factorise(penna_plan *plan, int64_t length)
{
    double *diagonal = must_allocate((size_t)length, sizeof *diagonal);
    double *beside = must_allocate((size_t)length, sizeof *beside);
    const penna_coefficients rows = {
        .size = sizeof rows, .lower = beside, .diagonal = diagonal, .upper = beside};

    for (int64_t z = 0; z < length; z++) {
        diagonal[z] = 1 + (z > 0) + (z < length - 1);
        beside[z] = -1;
    }
    set_up(penna_tridiagonal_factorise(plan, &rows));
    free(beside);
    free(diagonal);
}

static void run_solve(void *state)
{
    const struct diffusion *diffusion = state;
    const struct bench *bench = diffusion->bench;

    must(penna_tridiagonal(diffusion->plan, bench->fields, diffusion->values.arrays, bench->stream));
}

static void run_copy(void *state)
{
    const struct diffusion *diffusion = state;

    for (int field = 0; field < diffusion->bench->fields; field++)
        machine_copy(diffusion->spare.arrays[field], diffusion->values.arrays[field],
                     diffusion->values.bytes);
}

bool bench_tridiagonal(const struct bench *bench, const char *backend)
{
    must_be_real(bench);

    const penna_tridiagonal_options options = {
        .size = sizeof options, .backend = backend, .fields = bench->fields};
    penna_layout *layout = bench_pencil(bench, bench->grid, PENNA_X, 0);
    const penna_layout_info info = bench_layout_info(layout);
    const size_t bytes = (size_t)info.count * bench->element;
    struct diffusion diffusion = {.bench = bench};
    struct timed_run runs[] = {{.run = run_solve, .state = &diffusion},
                               {.run = run_copy, .state = &diffusion}};
    struct result result = {.bytes = (double)info.dims[0] * (double)info.dims[1] * (double)info.dims[2] *
                                     (double)bench->element * bench->fields};
    const bool is_planned = planned(
        bench, backend, penna_plan_tridiagonal(layout, bench->type, PENNA_Z, &options, &diffusion.plan));

    set_up(penna_layout_destroy(layout));
    if (!is_planned)
        return true;
    must_have_room(fields_host_bytes(bench, bytes, 2));
    fields_create(bench, bytes, &diffusion.values);
    fields_create(bench, bytes, &diffusion.spare);
    factorise(diffusion.plan, info.dims[2]);
    formula_write(bench, &info, (struct formula){source_at, &info.dims[2]}, &diffusion.values);
    run_solve(&diffusion);
    result.error = formula_error(bench, &info, (struct formula){solution_at, NULL}, &diffusion.values);
    result.verified = result.error < 20 * (bench->type == PENNA_F32 ? (double)FLT_EPSILON : DBL_EPSILON);
    if (result.verified) {
        bench_time(bench, runs, bench->arguments.alone ? 1 : 2);
        result.seconds = runs[0].seconds;
        result.limit = (struct baseline_time){bench->arguments.alone ? NULL : "one copy", runs[1].seconds};
    }
    report(bench, diffusion.plan, &result);
    report_steps(bench, diffusion.plan);
    fields_destroy(bench, &diffusion.spare);
    fields_destroy(bench, &diffusion.values);
    set_up(penna_plan_destroy(diffusion.plan));
    return result.verified;
}
