#include "benchmarks/commands.h"
#include "benchmarks/report.h"
#include "benchmarks/sendrecv.h"

struct update {
    const struct bench *bench;
    penna_plan *plan;
    penna_layout_info info;
    struct fields fields;
    size_t halo_bytes; /* of all fields */
    char *spare;       /* twice as many, for the plain copy */
};

static void run_update(void *state)
{
    const struct update *update = state;

    must(penna_halo(update->plan, update->bench->fields, update->fields.arrays, update->bench->stream));
}

static void run_copy(void *state)
{
    const struct update *update = state;

    machine_copy(update->spare + update->halo_bytes, update->spare, update->halo_bytes);
}

static bool is_filled(const struct update *update)
{
    return everywhere(
        fields_are_numbered(update->bench, &update->info, update->bench->arguments.width, &update->fields));
}

static bool fills(const struct update *update, const struct timed_run *timed)
{
    fields_number(update->bench, &update->info, &update->fields);
    timed->run(timed->state);
    return is_filled(update);
}

static void time_it(struct update *update, struct result *result)
{
    const struct bench *bench = update->bench;
    struct sendrecv peer;
    struct timed_run runs[] = {{.run = run_update, .state = update},
                               {.run = run_copy, .state = update},
                               {.run = sendrecv_run, .state = &peer}};
    const bool has_peer =
        !bench->arguments.alone && sendrecv_open(&peer, bench, &update->info, &update->fields);

    update->spare = machine_try_allocate(2 * update->halo_bytes);
    if (!everywhere(update->spare))
        bench_exit(EXIT_FAILED, "out of %s memory for the plain copy", bench->machine->name);
    fields_transfer(update->spare, update->fields.arrays[0], update->halo_bytes / (size_t)bench->fields);
    if (has_peer && !fills(update, &runs[2]))
        bench_exit(EXIT_WRONG, "MPI_Sendrecv gave a wrong answer");

    bench_time(bench, runs, bench->arguments.alone ? 1 : 2 + has_peer);
    result->verified = is_filled(update);
    result->seconds = runs[0].seconds;
    if (!bench->arguments.alone)
        result->limit = (struct baseline_time){"one plain copy", runs[1].seconds};
    if (has_peer) {
        result->peer = (struct baseline_time){"MPI_Sendrecv", runs[2].seconds};
        sendrecv_close(&peer);
    }
    machine_release(update->spare);
}

static bool measure(struct update *update)
{
    const struct bench *bench = update->bench;
    const int64_t *extent = update->info.extent;
    struct result result = {.width = bench->arguments.width};

    update->halo_bytes =
        (size_t)((update->info.count - extent[0] * extent[1] * extent[2]) * bench->fields) * bench->element;
    result.bytes = (double)update->halo_bytes;
    MPI_Allreduce(MPI_IN_PLACE, &result.bytes, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);

    const size_t bytes = (size_t)update->info.count * bench->element;
    const double spare = !bench->machine->is_gpu ? 2 * (double)update->halo_bytes : 0;
    must_have_room(fields_host_bytes(bench, bytes, 1) + spare);
    fields_create(bench, bytes, &update->fields);
    if (fills(update, &(struct timed_run){.run = run_update, .state = update}))
        time_it(update, &result);
    report(bench, update->plan, &result);
    report_steps(bench, update->plan);
    fields_destroy(bench, &update->fields);
    return result.verified;
}

bool bench_halo(const struct bench *bench, const char *backend)
{
    const penna_halo_options options = {.size = sizeof options,
                                        .backend = backend,
                                        .fields = bench->fields,
                                        .periodic = {1, 1, 1},
                                        .wire = bench->wire};
    penna_layout *layout = bench_pencil(bench, bench->grid, PENNA_X, bench->arguments.width);
    struct update update = {.bench = bench, .info = bench_layout_info(layout)};
    const penna_status status = penna_plan_halo(layout, bench->type, &options, &update.plan);
    const bool right = !planned(bench, backend, status) || measure(&update);

    set_up(penna_plan_destroy(update.plan));
    set_up(penna_layout_destroy(layout));
    return right;
}
