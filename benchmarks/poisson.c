/* The pressure of a channel: periodic in x and y, with Neumann walls in a stretched z, between haloed arrays.
 * With --open, the potential of one charge in free space. */
#include "benchmarks/baseline.h"
#include "benchmarks/commands.h"
#include "benchmarks/formula.h"
#include "benchmarks/report.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct problem {
    const struct bench *bench;
    penna_layout *layout;
    penna_layout_info info;
    double *faces; /* along z, where the mean spacing is 1 as along x and y */
    double mean;   /* of the noise */
    struct fields source;
    struct fields solution;
};

struct solver {
    const struct problem *problem;
    penna_plan *plan;
};

static double pressure_at(const void *data, const int64_t cell[3])
{
    return noise_at(cell) - ((const struct problem *)data)->mean;
}

/** What flows in through the six faces, for each unit of volume. */
static double laplacian_at(const void *data, const int64_t cell[3])
{
    const struct problem *problem = data;
    const double *face = &problem->faces[cell[2]];
    const double own = noise_at(cell);
    double sum = 0;

    for (int side = 0; side < 6; side++) {
        const int axis = side / 2;
        const int step = side % 2 ? 1 : -1;
        const int64_t length = problem->info.dims[axis];
        int64_t next[3];

        memcpy(next, cell, sizeof next);
        next[axis] = (cell[axis] + step + length) % length;
        if (axis != PENNA_Z)
            sum += noise_at(next) - own;
        else if (next[axis] == cell[axis] + step)
            sum +=
                (noise_at(next) - own) * 2 / (face[1 + side % 2] - face[side % 2 - 1]) / (face[1] - face[0]);
    }
    return sum;
}

static double distance_to_charge(const struct problem *problem, const int64_t cell[3])
{
    double square = 0;

    for (int axis = 0; axis < 3; axis++) {
        const int64_t apart = cell[axis] - problem->info.dims[axis] / (axis + 3);

        square += (double)apart * (double)apart;
    }
    return sqrt(square);
}

static double charge_at(const void *data, const int64_t cell[3])
{
    return distance_to_charge(data, cell) > 0 ? 0 : -4 * M_PI;
}

/** The charge fills its cell, so this is right to a hundredth beside it, and far better further off. */
static double potential_at(const void *data, const int64_t cell[3])
{
    const double r = distance_to_charge(data, cell);

    return r > 0 ? 1 / r : 2.38;
}

static void describe_channel(struct problem *problem)
{
    const int64_t *dims = problem->info.dims;
    const double height = (double)dims[2];

    problem->faces = must_allocate((size_t)dims[2] + 1, sizeof *problem->faces);
    for (int64_t z = 0; z <= dims[2]; z++)
        problem->faces[z] = height / 2 * tanh(1.5 * (2 * (double)z / height - 1)) / tanh(1.5);
    for (struct walk walk = walk_begin(&problem->info, 0); !walk.over; walk_on(&walk))
        problem->mean +=
            noise_at(walk.cell) * (problem->faces[walk.cell[2] + 1] - problem->faces[walk.cell[2]]);
    MPI_Allreduce(MPI_IN_PLACE, &problem->mean, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    problem->mean /= (double)dims[0] * (double)dims[1] * height;
}

static penna_status plan_solver(struct solver *solver, const char *backend, int64_t recipe)
{
    const struct problem *problem = solver->problem;
    penna_poisson_options options = {.size = sizeof options, .backend = backend, .recipe = (int32_t)recipe};

    if (problem->bench->arguments.open) {
        for (int axis = 0; axis < 3; axis++)
            options.low[axis] = options.high[axis] = PENNA_SIDE_OPEN;
    } else {
        options.low[PENNA_Z] = options.high[PENNA_Z] = PENNA_SIDE_NEUMANN;
        options.coordinates[PENNA_Z] = problem->faces;
        options.coordinate_counts[PENNA_Z] = problem->info.dims[PENNA_Z] + 1;
    }
    return penna_plan_poisson(problem->layout, problem->bench->type, &options, &solver->plan);
}

static void run_solver(void *state)
{
    const struct solver *solver = state;
    const struct problem *problem = solver->problem;

    must(penna_poisson(solver->plan, 1, problem->source.arrays, problem->solution.arrays,
                       problem->bench->stream));
}

/** The longest waves magnify the rounding of the source. */
static void verify(struct solver *solver, struct result *result)
{
    const struct problem *problem = solver->problem;
    const struct bench *bench = problem->bench;
    const bool is_open = bench->arguments.open;
    const int64_t *dims = problem->info.dims;
    const double rounding = bench->type == PENNA_F32 ? (double)FLT_EPSILON : DBL_EPSILON;

    fields_poison(bench, &problem->solution);
    run_solver(solver);
    result->error =
        formula_error(bench, &problem->info, (struct formula){is_open ? potential_at : pressure_at, problem},
                      &problem->solution);
    result->verified =
        result->error < (is_open ? 0.01 : 4 * rounding * pow((double)(dims[0] + dims[1] + dims[2]), 1.5));
}

static const struct baseline *limit_for(const struct bench *bench)
{
#if BENCH_HAVE_CUDA
    if (bench->memory == PENNA_MEMORY_CUDA)
        return &baseline_cufft;
#endif
    (void)bench;
    return &baseline_penna;
}

/** The peer is the same plan with whole lines, where the ranks divide z. */
static void time_with_others(struct solver *solver, const char *backend, struct result *result)
{
    const struct bench *bench = solver->problem->bench;
    const struct baseline *limit = limit_for(bench);
    struct solver peer = {solver->problem, NULL};
    struct timed_run runs[3] = {{.run = run_solver, .state = solver}};
    struct result its = {0};
    const bool has_limit = !bench->arguments.alone && limit->open(bench, &runs[1]);
    const bool has_peer = !bench->arguments.alone && !bench->arguments.open &&
                          bench->grid_info.ranks[1] > 1 && bench->arguments.recipe % 2 == 0;

    if (has_peer) {
        set_up(plan_solver(&peer, backend, bench->arguments.recipe + 1));
        verify(&peer, &its);
        if (!its.verified)
            bench_exit(EXIT_WRONG, "the way by transposes gave a wrong answer");
        runs[1 + has_limit] = (struct timed_run){.run = run_solver, .state = &peer};
    }
    bench_time(bench, runs, 1 + has_limit + has_peer);
    result->seconds = runs[0].seconds;
    if (has_peer)
        result->peer = (struct baseline_time){"by transposes", runs[1 + has_limit].seconds};
    if (has_limit) {
        result->limit = (struct baseline_time){limit->name, runs[1].seconds};
        limit->close(runs[1].state);
    }
    set_up(penna_plan_destroy(peer.plan));
}

static bool measure(struct problem *problem, struct solver *solver, const char *backend)
{
    const struct bench *bench = problem->bench;
    const int64_t *dims = problem->info.dims;
    const size_t bytes = (size_t)problem->info.count * bench->element;
    struct result result = {.bytes =
                                (double)dims[0] * (double)dims[1] * (double)dims[2] * (double)bench->element};

    must_have_room(fields_host_bytes(bench, bytes, 2));
    fields_create(bench, bytes, &problem->source);
    fields_create(bench, bytes, &problem->solution);
    formula_write(bench, &problem->info,
                  (struct formula){bench->arguments.open ? charge_at : laplacian_at, problem},
                  &problem->source);
    verify(solver, &result);
    if (result.verified)
        time_with_others(solver, backend, &result);
    report(bench, solver->plan, &result);
    report_steps(bench, solver->plan);
    fields_destroy(bench, &problem->solution);
    fields_destroy(bench, &problem->source);
    return result.verified;
}

bool bench_poisson(const struct bench *bench, const char *backend)
{
    struct bench one = *bench;
    struct problem problem = {.bench = &one};
    struct solver solver = {&problem, NULL};

    one.fields = 1;
    must_be_real(bench);
    problem.layout = bench_pencil(bench, bench->grid, PENNA_X, 1);
    problem.info = bench_layout_info(problem.layout);
    if (!bench->arguments.open)
        describe_channel(&problem);

    const bool right = !planned(bench, backend, plan_solver(&solver, backend, bench->arguments.recipe)) ||
                       measure(&problem, &solver, backend);
    set_up(penna_plan_destroy(solver.plan));
    set_up(penna_layout_destroy(problem.layout));
    free(problem.faces);
    return right;
}
