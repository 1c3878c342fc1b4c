/* A step of a stencil whose periodic halo is updated inside its own kernel. */
#include "benchmarks/commands.h"
#include "benchmarks/formula.h"
#include "benchmarks/report.h"
#include "benchmarks/stencil_kernel.h"

#if BENCH_HAVE_CUDA

struct step {
    const struct bench *bench;
    penna_plan *plan;
    penna_layout_info info;
    struct fields ends[2];
    struct stencil stencil;
};

static double input_at(const void *dims, const int64_t cell[3])
{
    int64_t wrapped[3];

    for (int axis = 0; axis < 3; axis++)
        wrapped[axis] = (cell[axis] + ((const int64_t *)dims)[axis]) % ((const int64_t *)dims)[axis];
    return noise_at(wrapped);
}

static double output_at(const void *dims, const int64_t cell[3])
{
    double sum = noise_at(cell);

    for (int side = 0; side < 6; side++) {
        int64_t beside[] = {cell[0], cell[1], cell[2]};

        beside[side / 2] += side % 2 ? 1 : -1;
        sum += input_at(dims, beside);
    }
    return sum;
}

static void run_with_halo(void *state)
{
    const struct step *step = state;

    must(stencil_launch_with_halo(&step->stencil, step->plan, step->bench->stream));
}

static void run_alone(void *state)
{
    const struct step *step = state;
    const char *error = stencil_launch(&step->stencil, step->bench->stream);

    if (error)
        bench_abort("CUDA: %s", error);
}

static void run_in_turn(void *state)
{
    const struct step *step = state;

    must(penna_halo(step->plan, 1, step->ends[0].arrays, step->bench->stream));
    run_alone(state);
}

static bool is_right(struct step *step, void (*run)(void *))
{
    formula_write(step->bench, &step->info, (struct formula){input_at, step->info.dims}, &step->ends[0]);
    fields_poison(step->bench, &step->ends[1]);
    run(step);
    return formula_error(step->bench, &step->info, (struct formula){output_at, step->info.dims},
                         &step->ends[1]) < 1e-14;
}

static bool measure(struct step *step)
{
    const struct bench *bench = step->bench;
    const int64_t *dims = step->info.dims;
    struct timed_run runs[] = {{.run = run_with_halo, .state = step},
                               {.run = run_alone, .state = step},
                               {.run = run_in_turn, .state = step}};
    struct result result = {.width = 1, .bytes = (double)(dims[0] * dims[1] * dims[2]) * sizeof(double)};

    for (int i = 0; i < 2; i++)
        fields_create(bench, (size_t)step->info.count * sizeof(double), &step->ends[i]);
    step->stencil = (struct stencil){.in = step->ends[0].arrays[0], .out = step->ends[1].arrays[0]};
    for (int axis = 0; axis < 3; axis++) {
        step->stencil.extent[axis] = (int)step->info.extent[axis];
        step->stencil.stride[axis] = (int)step->info.stride[axis];
    }
    result.verified = is_right(step, run_in_turn) && is_right(step, run_with_halo);
    if (result.verified)
        bench_time(bench, runs, bench->arguments.alone ? 1 : 3);
    result.seconds = runs[0].seconds;
    if (result.verified && !bench->arguments.alone) {
        result.limit = (struct baseline_time){"the stencil alone", runs[1].seconds};
        result.peer = (struct baseline_time){"an update and then the stencil", runs[2].seconds};
    }
    report(bench, step->plan, &result);
    for (int i = 0; i < 2; i++)
        fields_destroy(bench, &step->ends[i]);
    return result.verified;
}

static bool plan_and_measure(const struct bench *bench, const char *backend)
{
    const penna_halo_options options = {
        .size = sizeof options, .backend = backend, .periodic = {1, 1, 1}, .stencil = PENNA_HALO_STAR};
    penna_layout *layout = bench_pencil(bench, bench->grid, PENNA_X, 1);
    struct step step = {.bench = bench, .info = bench_layout_info(layout)};

    if (!everywhere(step.info.count > 0 && step.info.count < INT32_MAX / 2))
        bench_exit(EXIT_USAGE, "stencil needs from 1 to 2^30 cells on each rank");

    const bool right =
        !planned(bench, backend, penna_plan_halo(layout, PENNA_F64, &options, &step.plan)) || measure(&step);
    set_up(penna_plan_destroy(step.plan));
    set_up(penna_layout_destroy(layout));
    return right;
}

#endif

bool bench_stencil(const struct bench *bench, const char *backend)
{
#if BENCH_HAVE_CUDA
    struct bench one = *bench;

    one.fields = 1;
    one.arguments.layout = LAYOUT_NATURAL;
    if (bench->machine->is_gpu && bench->type == PENNA_F64)
        return plan_and_measure(&one, backend);
#endif
    (void)backend;
    bench_exit(EXIT_USAGE, "stencil needs %s", bench->machine->is_gpu ? "--type f64" : "a GPU");
}
