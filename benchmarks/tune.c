#include "benchmarks/tune.h"

#include "benchmarks/commands.h"

#include <math.h>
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

static void pose(struct tuning *tuning, struct problem *problem)
{
    static const char *const legs[] = {"X to Y", "Y to Z", "Z to Y", "Y to X"};
    const struct bench *bench = tuning->bench;
    const int workload = bench->arguments.workload;

    *problem = (struct problem){
        .haloed = bench_layout_options(bench, PENNA_X, bench->arguments.width),
        .transpose = {.size = sizeof problem->transpose, .fields = bench->fields},
        .halo = {.size = sizeof problem->halo, .fields = bench->fields, .periodic = {1, 1, 1}},
        .fft = {.size = sizeof problem->fft, .fields = bench->fields},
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
    struct told *list = realloc(tuning->told, (tuning->count + 1) * sizeof *list);

    if (!list)
        bench_abort("out of host memory");
    tuning->told = list;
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

static struct verdict judge(const struct tuning *tuning, const struct tuning *sweep)
{
    const penna_choice *choice = &tuning->choice;
    struct verdict verdict = {.sweep_seconds = sweep->seconds, .excess = -1};
    int pairs = 0;

    for (int i = 0; i < tuning->operation_count; i++) {
        const penna_candidate chosen = {.ranks = {choice->ranks[0], choice->ranks[1]},
                                        .rank_order = choice->rank_order,
                                        .backend = choice->backends[i]};

        verdict.excess += tune_find(sweep, &chosen, i)->candidate.seconds / sweep->choice.seconds;
    }
    for (size_t i = 0; i < tuning->count; i++) {
        const penna_candidate *first = &tuning->told[i].candidate;
        const penna_candidate *second = &tune_find(sweep, first, first->operation)->candidate;

        if (first->outcome == PENNA_CANDIDATE_TIMED && second->outcome == PENNA_CANDIDATE_TIMED)
            verdict.noise += (fabs(first->seconds / second->seconds - 1) - verdict.noise) / ++pairs;
    }
    return verdict;
}

bool bench_tune(const struct bench *bench, const char *backend)
{
    struct tuning tuning = {.bench = bench};
    struct problem problem;
    bool right = true;

    pose(&tuning, &problem);
    backend = backend && strcmp(backend, "all") == 0 ? "*" : backend;

    struct tuning sweep = tuning;
    sweep.quiet = true;
    run(&tuning, backend, bench->arguments.exhaustive);
    if (bench->arguments.compare)
        run(&sweep, backend, true);
    if (bench->rank == 0) {
        const struct verdict verdict = sweep.told ? judge(&tuning, &sweep) : (struct verdict){0};

        tune_print_outcome(&tuning, sweep.told ? &verdict : NULL);
    }
    for (size_t i = 0; i < tuning.count; i++)
        right &= !strstr(tuning.told[i].reason, "answer was wrong");
    free(tuning.told);
    free(sweep.told);
    return everywhere(right);
}
