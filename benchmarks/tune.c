#include "benchmarks/tune.h"

#include "benchmarks/commands.h"
#include "benchmarks/timing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/** What the operations point to. */
struct problem {
    penna_layout_options pencils[3];
    penna_layout_options haloed;
    penna_plan_options transpose;
    penna_halo_options halo;
    penna_fft_options fft;
};

static penna_operation *add(struct tuning *tuning, const char *name, int kind,
                            const penna_layout_options *from)
{
    const struct arguments *arguments = &tuning->bench->arguments;
    penna_operation *operation = &tuning->operations[tuning->operation_count];

    tuning->names[tuning->operation_count++] = name;
    *operation = (penna_operation){.size = sizeof *operation,
                                   .kind = kind,
                                   .type = tuning->bench->type,
                                   .from_layout = from,
                                   .weight = 1,
                                   .arrays = arguments->arrays,
                                   .in_place = arguments->in_place};
    return operation;
}

static void describe_problem(struct tuning *tuning, struct problem *problem)
{
    static const char *const legs[] = {"X to Y", "Y to Z", "Z to Y", "Y to X"};
    const struct bench *bench = tuning->bench;
    const int workload = bench->arguments.workload < 0 ? WORKLOAD_TRANSPOSE : bench->arguments.workload;

    *problem = (struct problem){
        .haloed = bench_layout_options(bench, PENNA_X, bench->arguments.width),
        .transpose = {.size = sizeof problem->transpose, .fields = bench->fields, .wire = bench->wire},
        .halo = {.size = sizeof problem->halo,
                 .fields = bench->fields,
                 .periodic = {1, 1, 1},
                 .wire = bench->wire},
        .fft = {.size = sizeof problem->fft,
                .fields = bench->fields,
                .recipe = (int32_t)bench->arguments.recipe,
                .wire = bench->wire},
    };
    for (int axis = 0; axis < 3; axis++)
        problem->pencils[axis] = bench_layout_options(bench, axis, 0);
    for (int leg = 0; leg < 4 && (workload == WORKLOAD_TRANSPOSE || workload == WORKLOAD_ALL); leg++) {
        const int from = legs[leg][0] - 'X';
        penna_operation *operation =
            add(tuning, legs[leg], PENNA_OPERATION_TRANSPOSE, &problem->pencils[from]);

        operation->from = from;
        operation->to = legs[leg][5] - 'X';
        operation->to_layout = &problem->pencils[operation->to];
        operation->transpose = &problem->transpose;
    }
    if (workload == WORKLOAD_HALO || workload == WORKLOAD_ALL)
        add(tuning, "halo", PENNA_OPERATION_HALO, &problem->haloed)->halo = &problem->halo;
    if (workload == WORKLOAD_FFT || workload == WORKLOAD_ALL)
        add(tuning, "fft", PENNA_OPERATION_FFT, &problem->pencils[PENNA_X])->fft = &problem->fft;
}

static void collect(const penna_candidate *candidate, void *data)
{
    struct tuning *tuning = data;
    struct reported *list = realloc(tuning->reported, (tuning->count + 1) * sizeof *list);

    if (!list)
        bench_abort("out of host memory");
    tuning->reported = list;
    list[tuning->count].candidate = *candidate;
    snprintf(list[tuning->count].reason, sizeof list->reason, "%s", candidate->reason);
    if (!tuning->quiet)
        tune_print_candidate(tuning, &list[tuning->count]);
    tuning->count++;
}

static void run(struct tuning *tuning, const char *backends, bool exhaustive)
{
    const struct bench *bench = tuning->bench;
    const struct arguments *arguments = &bench->arguments;
    const penna_grid_options grid = bench_grid_options(bench);
    const penna_workload workload = {.size = sizeof workload,
                                     .grid = &grid,
                                     .operations = tuning->operations,
                                     .count = tuning->operation_count};
    const penna_tune_options options = {
        .size = sizeof options,
        .trials = (int32_t)arguments->trials,
        .exhaustive = exhaustive,
        .backends = backends,
        .cache = arguments->no_cache || arguments->compare ? "off" : NULL,
        .report = bench->rank == 0 ? collect : NULL,
        .data = tuning,
    };

    tuning->choice.size = sizeof tuning->choice;
    MPI_Barrier(MPI_COMM_WORLD);
    const double began = MPI_Wtime();
    set_up(penna_tune(bench->context, &workload, &options, &tuning->choice));
    tuning->seconds = MPI_Wtime() - began;
}

struct retiming {
    const penna_choice *choice;
    double seconds;
};

/** Options cannot hold a tuning to the recipe 0, so the times of the others are left out here. */
static void add_if_chosen(const penna_candidate *candidate, void *data)
{
    struct retiming *retiming = data;

    if (candidate->recipe == retiming->choice->recipes[candidate->operation])
        retiming->seconds += candidate->seconds;
}

/** The time of a step on just the grid, backends and recipes of a @p choice. */
static double time_again(const struct tuning *model, const penna_choice *choice)
{
    struct tuning tuning = *model;
    struct retiming retiming = {choice, 0};
    penna_fft_options fft;
    penna_grid_options grid = bench_grid_options(model->bench);
    const penna_workload workload = {.size = sizeof workload,
                                     .grid = &grid,
                                     .operations = tuning.operations,
                                     .count = tuning.operation_count};
    const penna_tune_options options = {.size = sizeof options,
                                        .keep_rank_order = true,
                                        .trials = 3,
                                        .exhaustive = true,
                                        .report = add_if_chosen,
                                        .data = &retiming};

    memcpy(grid.ranks, choice->ranks, sizeof grid.ranks);
    grid.rank_order = choice->rank_order;
    for (int i = 0; i < tuning.operation_count; i++) {
        tuning.operations[i].backends = choice->backends[i];
        if (tuning.operations[i].fft) {
            fft = *tuning.operations[i].fft;
            fft.recipe = choice->recipes[i];
            tuning.operations[i].fft = &fft;
        }
    }
    set_up(penna_tune(model->bench->context, &workload, &options, &tuning.choice));
    return retiming.seconds;
}

/** Collective. The sweep's own times would flatter its choice, which is the luckiest of many. */
static struct comparison compare_with_sweep(const struct tuning *tuning, const struct tuning *sweep)
{
    enum { ROUNDS = 9 };
    struct comparison comparison = {.sweep_seconds = sweep->seconds};
    const penna_choice *ours = &tuning->choice;
    const penna_choice *best = &sweep->choice;
    double ratios[ROUNDS];

    if (ours->ranks[0] == best->ranks[0] && ours->rank_order == best->rank_order &&
        memcmp(ours->backends, best->backends, sizeof ours->backends) == 0 &&
        memcmp(ours->recipes, best->recipes, sizeof ours->recipes) == 0)
        return comparison;
    for (int round = 0; round < ROUNDS; round++) {
        ratios[round] = time_again(tuning, ours);
        ratios[round] /= time_again(tuning, best);
    }
    comparison.excess = median(ratios, ROUNDS) - 1; /* which sorts them */
    comparison.noise = ratios[ROUNDS - 1 - ROUNDS / 4] - ratios[ROUNDS / 4];
    return comparison;
}

bool bench_tune(const struct bench *bench, const char *backend)
{
    struct tuning tuning = {.bench = bench};
    struct problem problem;
    struct comparison comparison = {0};
    bool right = true;

    describe_problem(&tuning, &problem);
    backend = backend && strcmp(backend, "all") == 0 ? "*" : backend;

    struct tuning sweep = tuning;
    sweep.quiet = true;
    run(&tuning, backend, bench->arguments.exhaustive);
    if (bench->arguments.compare) {
        run(&sweep, backend, true);
        comparison = compare_with_sweep(&tuning, &sweep);
    }
    if (bench->rank == 0)
        tune_print_outcome(&tuning, bench->arguments.compare ? &comparison : NULL);
    for (size_t i = 0; i < tuning.count; i++)
        right &= !strstr(tuning.reported[i].reason, "answer was wrong");
    free(tuning.reported);
    free(sweep.reported);
    return everywhere(right);
}
