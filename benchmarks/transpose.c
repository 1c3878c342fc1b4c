#include "benchmarks/commands.h"
#include "benchmarks/fields.h"
#include "benchmarks/report.h"

enum { LEGS = 4 };

static const int stops[LEGS + 1] = {PENNA_X, PENNA_Y, PENNA_Z, PENNA_Y, PENNA_X};

struct cycle {
    const struct bench *bench;
    penna_layout *pencils[3];
    penna_layout_info infos[3];
    penna_plan *plans[LEGS];
    struct fields buffers[2];
};

/** The arrays that hold the pencils at a stop. */
static const struct fields *buffer_at(const struct cycle *cycle, int stop)
{
    return &cycle->buffers[cycle->bench->arguments.in_place ? 0 : stop % 2];
}

static void run_leg(const struct cycle *cycle, int leg)
{
    must(penna_transpose(cycle->plans[leg], cycle->bench->fields, buffer_at(cycle, leg)->arrays,
                         buffer_at(cycle, leg + 1)->arrays, cycle->bench->stream));
}

static void run_cycle(void *cycle)
{
    for (int leg = 0; leg < LEGS; leg++)
        run_leg(cycle, leg);
}

/** There and back with each pair of legs, so the X pencils are left as they were. */
static void run_copies(void *state)
{
    const struct cycle *cycle = state;
    const struct bench *bench = cycle->bench;

    for (int leg = 0; leg < LEGS; leg++) {
        const int64_t cells =
            (cycle->infos[leg < 2 ? PENNA_X : PENNA_Z].count + cycle->infos[PENNA_Y].count) / 2;

        for (int field = 0; field < bench->fields; field++)
            machine_copy(cycle->buffers[1 - leg % 2].arrays[field], cycle->buffers[leg % 2].arrays[field],
                         (size_t)cells * bench->element);
    }
}

static bool check_each_leg(const struct cycle *cycle)
{
    const struct bench *bench = cycle->bench;
    bool right = true;

    fields_number(bench, &cycle->infos[PENNA_X], &cycle->buffers[0]);
    for (int leg = 0; leg < LEGS; leg++) {
        if (!bench->arguments.in_place)
            fields_poison(bench, buffer_at(cycle, leg + 1));
        run_leg(cycle, leg);
        right &= fields_are_numbered(bench, &cycle->infos[stops[leg + 1]], 0, buffer_at(cycle, leg + 1));
    }
    return everywhere(right);
}

static bool measure(struct cycle *cycle)
{
    const struct bench *bench = cycle->bench;
    const int64_t *dims = bench->grid_info.dims;
    struct timed_run runs[] = {{.run = run_cycle, .state = cycle}, {.run = run_copies, .state = cycle}};
    struct result result = {0};
    int64_t largest = 0;

    for (int axis = 0; axis < 3; axis++)
        largest = cycle->infos[axis].count > largest ? cycle->infos[axis].count : largest;
    must_have_room(fields_host_bytes(bench, (size_t)largest * bench->element, 2));
    for (int i = 0; i < 2; i++)
        fields_create(bench, (size_t)largest * bench->element, &cycle->buffers[i]);
    result.verified = check_each_leg(cycle);
    if (result.verified) {
        bench_time(bench, runs, bench->arguments.alone ? 1 : 2);
        result.verified =
            everywhere(fields_are_numbered(bench, &cycle->infos[PENNA_X], 0, &cycle->buffers[0]));
    }
    result.seconds = runs[0].seconds;
    result.bytes = (double)(dims[0] * dims[1] * dims[2]) * (double)bench->element * bench->fields * LEGS;
    if (result.verified && !bench->arguments.alone)
        result.limit = (struct baseline_time){"plain copies", runs[1].seconds};
    report(bench, cycle->plans[1], &result);
    for (int leg = 0; leg < LEGS; leg++)
        report_steps(bench, cycle->plans[leg]);
    for (int i = 0; i < 2; i++)
        fields_destroy(bench, &cycle->buffers[i]);
    return result.verified;
}

bool bench_transpose(const struct bench *bench, const char *backend)
{
    const penna_plan_options options = {.size = sizeof options,
                                        .backend = backend,
                                        .fields = bench->fields,
                                        .in_place = bench->arguments.in_place,
                                        .wire = bench->wire};
    struct cycle cycle = {.bench = bench};
    penna_status status = PENNA_OK;

    for (int axis = 0; axis < 3; axis++) {
        cycle.pencils[axis] = bench_pencil(bench, bench->grid, axis, 0);
        cycle.infos[axis] = bench_layout_info(cycle.pencils[axis]);
    }
    for (int leg = 0; leg < LEGS && status == PENNA_OK; leg++)
        status = penna_plan_transpose(cycle.pencils[stops[leg]], cycle.pencils[stops[leg + 1]], bench->type,
                                      &options, &cycle.plans[leg]);

    const bool right = !planned(bench, backend, status) || measure(&cycle);
    for (int leg = 0; leg < LEGS; leg++)
        set_up(penna_plan_destroy(cycle.plans[leg]));
    for (int axis = 0; axis < 3; axis++)
        set_up(penna_layout_destroy(cycle.pencils[axis]));
    return right;
}
