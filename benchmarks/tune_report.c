#include "benchmarks/report.h"
#include "benchmarks/tune.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const outcome_names[] = {"timed", "dropped", "skipped", "failed"};
static const char *const order_names[] = {"row-major", "column-major"};

/** One backend and recipe on one grid, for all the operations. */
struct row {
    const penna_candidate *last; /* of the last operation */
    double step;
    int missing; /* operations that were not timed */
};

static bool is_fft(const struct tuning *tuning, int operation)
{
    return tuning->operations[operation].kind == PENNA_OPERATION_FFT;
}

/** What was reported of the candidate that has the grid, backend and recipe of @p like, for @p operation. */
static const struct reported *tune_find(const struct tuning *tuning, const penna_candidate *like,
                                        int operation)
{
    for (const struct reported *reported = tuning->reported; reported < tuning->reported + tuning->count;
         reported++)
        if (reported->candidate.operation == operation && reported->candidate.ranks[0] == like->ranks[0] &&
            reported->candidate.rank_order == like->rank_order &&
            (!is_fft(tuning, operation) || reported->candidate.recipe == like->recipe) &&
            strcmp(reported->candidate.backend, like->backend) == 0)
            return reported;
    return NULL;
}

/** The search times only one backend on an operation in which no cell leaves its rank. That time is then all
 * backends'. */
static const struct reported *find_timing(const struct tuning *tuning, const penna_candidate *like,
                                          int operation)
{
    const struct reported *own = tune_find(tuning, like, operation);

    for (const struct reported *other = tuning->reported;
         other < own && strstr(own->reason, "no cell leaves"); other++)
        if (other->candidate.operation == operation && other->candidate.ranks[0] == like->ranks[0] &&
            other->candidate.rank_order == like->rank_order &&
            other->candidate.recipe == own->candidate.recipe && other->candidate.trials > 0)
            return other;
    return own;
}

static bool is_chosen(const penna_choice *choice, const penna_candidate *candidate)
{
    return candidate->ranks[0] == choice->ranks[0] && candidate->rank_order == choice->rank_order &&
           strcmp(candidate->backend, choice->backends[candidate->operation]) == 0 &&
           candidate->recipe == choice->recipes[candidate->operation];
}

/** The time that the search decided on, or 0. */
static double seconds_of(const struct tuning *tuning, const struct reported *reported)
{
    const penna_candidate *candidate = &reported->candidate;

    return is_chosen(&tuning->choice, candidate) ? tuning->choice.operation_seconds[candidate->operation]
                                                 : candidate->seconds;
}

static const char *chosen_backend(const struct tuning *tuning)
{
    for (int i = 1; i < tuning->operation_count; i++)
        if (strcmp(tuning->choice.backends[i], tuning->choice.backends[0]) != 0)
            return "mixed";
    return tuning->choice.backends[0];
}

static void print_grid(const int32_t ranks[2], int rank_order)
{
    char text[32];

    snprintf(text, sizeof text, "%dx%d%s", ranks[0], ranks[1],
             rank_order == PENNA_COLUMN_MAJOR ? " col" : "");
    printf("%-12s", text);
}

static void print_json_start(const struct tuning *tuning, const int32_t ranks[2], int rank_order,
                             const char *backend)
{
    const struct bench *bench = tuning->bench;
    const penna_grid_options grid = bench_grid_options(bench);

    printf("{\"op\": \"tune\", \"dims\": [%lld, %lld, %lld], \"type\": \"%s\", \"memory\": \"%s\", "
           "\"ranks\": [%d, %d], \"rank_order\": \"%s\", \"backend\": \"%s\"",
           (long long)grid.dims[0], (long long)grid.dims[1], (long long)grid.dims[2],
           type_names[bench->arguments.type], bench->machine->name, ranks[0], ranks[1],
           order_names[rank_order], backend);
    if (bench->threads > 0)
        printf(", \"threads\": %d", bench->threads);
    if (bench->wire)
        printf(", \"wire\": \"%s\"", type_names[bench->arguments.wire]);
}

static void print_json_candidate(const struct tuning *tuning, const struct reported *reported)
{
    const penna_candidate *candidate = &reported->candidate;

    print_json_start(tuning, candidate->ranks, candidate->rank_order, candidate->backend);
    printf(", \"operation\": \"%s\", \"outcome\": \"%s\", \"reason\": ", tuning->names[candidate->operation],
           outcome_names[candidate->outcome]);
    print_json_string(reported->reason);
    printf(", \"heap_bytes\": %lld, \"workspace_bytes\": %lld, \"trials\": %d",
           (long long)candidate->heap_bytes, (long long)candidate->workspace_bytes, candidate->trials);
    if (is_fft(tuning, candidate->operation))
        printf(", \"recipe\": %d", candidate->recipe);
    if (candidate->trials > 0)
        printf(", \"seconds\": %.6g, \"spread\": %.3g, \"verified\": true}\n", candidate->seconds,
               candidate->spread);
    else
        printf(", \"seconds\": null, \"verified\": false}\n");
}

void tune_print_candidate(const struct tuning *tuning, const struct reported *reported)
{
    const penna_candidate *candidate = &reported->candidate;

    if (tuning->bench->arguments.json) {
        print_json_candidate(tuning, reported);
    } else if (candidate->outcome != PENNA_CANDIDATE_SKIPPED) {
        print_grid(candidate->ranks, candidate->rank_order);
        printf("%-14s %-7s", candidate->backend, tuning->names[candidate->operation]);
        if (candidate->trials > 0) {
            print_time(candidate->seconds, 9);
            printf(", verified, %d trial%s", candidate->trials, candidate->trials > 1 ? "s" : "");
        }
        if (candidate->recipe != 0)
            printf(", recipe %d", candidate->recipe);
        printf("%s%s\n", *reported->reason ? "  " : "", reported->reason);
    }
    fflush(stdout);
}

static int compare_rows(const void *first, const void *second)
{
    const struct row *a = first;
    const struct row *b = second;

    if (a->missing != b->missing)
        return a->missing - b->missing;
    return a->step != b->step ? (a->step > b->step) - (a->step < b->step) : (int)(a->last - b->last);
}

static void print_cell(double seconds)
{
    if (seconds > 0)
        print_time(seconds, 8);
    else
        printf("%11s", "-");
}

static void print_row(const struct tuning *tuning, const struct row *row)
{
    const struct reported *untimed = NULL;

    print_grid(row->last->ranks, row->last->rank_order);
    printf("%-14s", row->last->backend);
    print_cell(row->missing ? 0 : row->step);
    for (int i = 0; i < tuning->operation_count; i++) {
        const struct reported *reported = find_timing(tuning, row->last, i);

        if (tuning->operation_count > 1)
            print_cell(seconds_of(tuning, reported));
        if (!untimed && reported->candidate.trials == 0)
            untimed = reported;
    }
    if (is_fft(tuning, row->last->operation))
        printf("%8d", row->last->recipe);
    if (untimed && tuning->operation_count > 1)
        printf("   %s: %s", tuning->names[untimed->candidate.operation], untimed->reason);
    else if (untimed)
        printf("   %s", untimed->reason);
    else if (row->step < tuning->choice.seconds)
        printf("   its lead is within the noise");
    printf("\n");
}

static void print_chosen_row(const struct tuning *tuning)
{
    const penna_choice *choice = &tuning->choice;
    const int last = tuning->operation_count - 1;

    print_grid(choice->ranks, choice->rank_order);
    printf("%-14s", chosen_backend(tuning));
    print_cell(choice->seconds);
    for (int i = 0; i <= last && last > 0; i++)
        print_cell(choice->operation_seconds[i]);
    if (is_fft(tuning, last))
        printf("%8d", choice->recipes[last]);
    printf("   the choice\n");
}

/** The choice comes first, since it may take each operation from another row. */
static void print_table(const struct tuning *tuning)
{
    struct row *rows = must_allocate(tuning->count, sizeof *rows);
    const int last = tuning->operation_count - 1;
    const bool is_mixed = strcmp(chosen_backend(tuning), "mixed") == 0;
    size_t count = 0;

    for (const struct reported *reported = tuning->reported; reported < tuning->reported + tuning->count;
         reported++) {
        if (reported->candidate.operation != last ||
            (!is_mixed && is_chosen(&tuning->choice, &reported->candidate)))
            continue;
        rows[count].last = &reported->candidate;
        for (int i = 0; i < tuning->operation_count; i++) {
            const double seconds = seconds_of(tuning, find_timing(tuning, &reported->candidate, i));

            rows[count].step += seconds;
            rows[count].missing += seconds == 0;
        }
        count++;
    }
    qsort(rows, count, sizeof *rows, compare_rows);
    printf("\n%-12s%-14s%11s", "grid", "backend", "step");
    for (int i = 0; i < tuning->operation_count && tuning->operation_count > 1; i++)
        printf("%11s", tuning->names[i]);
    printf("%s\n", is_fft(tuning, last) ? "  recipe" : "");
    print_chosen_row(tuning);
    for (size_t i = 0; i < count; i++)
        print_row(tuning, &rows[i]);
    printf("\n");
    free(rows);
}

static void print_choice(const struct tuning *tuning, const struct comparison *comparison)
{
    const penna_choice *choice = &tuning->choice;

    printf("choice: %dx%d, %s", choice->ranks[0], choice->ranks[1], order_names[choice->rank_order]);
    for (int i = 0; i < tuning->operation_count; i++) {
        printf("; %s %s", tuning->names[i], choice->backends[i]);
        if (is_fft(tuning, i))
            printf(", recipe %d", choice->recipes[i]);
    }
    printf("\na step takes ");
    print_time(choice->seconds, 0);
    if (tuning->bench->threads > 1)
        printf(" on %d threads a rank", tuning->bench->threads);
    printf(", with %lld bytes of heap and %lld outside it\n%s ", (long long)choice->heap_bytes,
           (long long)choice->workspace_bytes,
           choice->cached ? "from the cache (--no-cache tunes again), in" : "tuned in");
    print_time(tuning->seconds, 0);
    printf("\n");
    if (comparison)
        printf(
            "that is %.2f of a sweep's time, whose best the choice is %.1f%% behind; the noise is %.1f%%\n",
            tuning->seconds / comparison->sweep_seconds, 100 * fmax(0, comparison->excess),
            100 * comparison->noise);
}

static void print_json_choice(const struct tuning *tuning, const struct comparison *comparison)
{
    const penna_choice *choice = &tuning->choice;

    print_json_start(tuning, choice->ranks, choice->rank_order, chosen_backend(tuning));
    for (int i = 0; i < tuning->operation_count; i++)
        printf("%s\"%s\": \"%s\"", i ? ", " : ", \"backends\": {", tuning->names[i], choice->backends[i]);
    printf("}");
    for (int i = 0; i < tuning->operation_count && !choice->cached; i++)
        printf("%s\"%s\": %.6g%s", i ? ", " : ", \"operation_seconds\": {", tuning->names[i],
               choice->operation_seconds[i], i == tuning->operation_count - 1 ? "}" : "");
    if (is_fft(tuning, tuning->operation_count - 1))
        printf(", \"recipe\": %d", choice->recipes[tuning->operation_count - 1]);
    printf(", \"heap_bytes\": %lld, \"workspace_bytes\": %lld, \"cached\": %s, \"tuning_seconds\": %.6g",
           (long long)choice->heap_bytes, (long long)choice->workspace_bytes,
           choice->cached ? "true" : "false", tuning->seconds);
    if (comparison)
        printf(", \"sweep_seconds\": %.6g, \"excess\": %.4f, \"noise\": %.4f", comparison->sweep_seconds,
               fmax(0, comparison->excess), comparison->noise);
    printf(", \"seconds\": %.6g, \"verified\": true}\n", choice->seconds);
}

void tune_print_outcome(const struct tuning *tuning, const struct comparison *comparison)
{
    if (tuning->bench->arguments.json) {
        print_json_choice(tuning, comparison);
        return;
    }
    if (tuning->count > 0)
        print_table(tuning);
    print_choice(tuning, comparison);
}
