/* A transpose whose every store crosses a real link, with one GPU: its output is on a heap in host memory. */
#include "benchmarks/commands.h"
#include "benchmarks/fields.h"
#include "benchmarks/report.h"

struct crossing {
    const struct bench *bench;
    penna_plan *plan;
    penna_layout_info infos[2];
    struct fields ends[2];
};

static void run_transpose(void *state)
{
    const struct crossing *crossing = state;

    must(penna_transpose(crossing->plan, crossing->bench->fields, crossing->ends[0].arrays,
                         crossing->ends[1].arrays, crossing->bench->stream));
}

static size_t interior_bytes(const struct crossing *crossing)
{
    const int64_t *extent = crossing->infos[1].extent;

    return (size_t)(extent[0] * extent[1] * extent[2]) * crossing->bench->element;
}

static void run_copies(void *state)
{
    const struct crossing *crossing = state;

    for (int field = 0; field < crossing->bench->fields; field++)
        machine_copy(crossing->ends[1].arrays[field], crossing->ends[0].arrays[field],
                     interior_bytes(crossing));
}

static bool measure(struct crossing *crossing)
{
    const struct bench *bench = crossing->bench;
    const int64_t *dims = bench->grid_info.dims;
    const int64_t cells = crossing->infos[0].count > crossing->infos[1].count ? crossing->infos[0].count
                                                                              : crossing->infos[1].count;
    struct timed_run runs[] = {{.run = run_transpose, .state = crossing},
                               {.run = run_copies, .state = crossing}};
    struct result result = {.bytes = (double)(dims[0] * dims[1] * dims[2]) * (double)bench->element *
                                     bench->fields};
    struct bench on_gpu = *bench;

    on_gpu.arguments.arrays = ARRAYS_PLAIN;
    must_have_room((double)cells * (double)bench->element * (1 + bench->fields));
    fields_create(&on_gpu, (size_t)cells * bench->element, &crossing->ends[0]);
    fields_create(bench, (size_t)cells * bench->element, &crossing->ends[1]);
    fields_number(bench, &crossing->infos[0], &crossing->ends[0]);
    fields_poison(bench, &crossing->ends[1]);
    run_transpose(crossing);
    result.verified = everywhere(fields_are_numbered(bench, &crossing->infos[1], 0, &crossing->ends[1]));
    if (result.verified)
        bench_time(bench, runs, bench->arguments.alone ? 1 : 2);
    result.width = bench->arguments.haloed ? bench->arguments.width : 0;
    result.seconds = runs[0].seconds;
    if (result.verified && !bench->arguments.alone)
        result.limit = (struct baseline_time){"plain copies", runs[1].seconds};
    report(bench, crossing->plan, &result);
    fields_destroy(&on_gpu, &crossing->ends[0]);
    fields_destroy(bench, &crossing->ends[1]);
    return result.verified;
}

bool bench_pcie(const struct bench *bench, const char *backend)
{
    const penna_plan_options options = {.size = sizeof options, .backend = backend, .fields = bench->fields};
    struct crossing crossing = {.bench = bench};

    if (!bench->machine->is_gpu)
        bench_exit(EXIT_USAGE, "pcie needs a GPU");

    penna_layout *pencils[] = {
        bench_pencil(bench, bench->grid, PENNA_X, 0),
        bench_pencil(bench, bench->grid, PENNA_Y, bench->arguments.haloed ? bench->arguments.width : 0)};
    for (int i = 0; i < 2; i++)
        crossing.infos[i] = bench_layout_info(pencils[i]);

    const penna_status status =
        penna_plan_transpose(pencils[0], pencils[1], bench->type, &options, &crossing.plan);
    const bool right = !planned(bench, backend, status) || measure(&crossing);
    set_up(penna_plan_destroy(crossing.plan));
    for (int i = 0; i < 2; i++)
        set_up(penna_layout_destroy(pencils[i]));
    return right;
}
