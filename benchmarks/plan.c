/* What the first rank of any process grid would have to do under the "pgas" backend. No pencil is larger. */
#include "benchmarks/commands.h"
#include "benchmarks/prediction.h"
#include "decomp/geometry/default_grid.h"

#include <stdio.h>

static struct layout pencils(const struct bench *bench, const struct tiling *tiling, int axis, int64_t width)
{
    const penna_layout_options options = bench_layout_options(bench, axis, width);
    struct layout layout = {.tiling = *tiling};

    layout.tiling.pencil = axis;
    for (int i = 0; i < 3; i++) {
        layout.order[i] = options.order[i];
        layout.halo_low[i] = layout.halo_high[i] = width;
    }
    return layout;
}

static void print_bytes(int64_t bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    double amount = (double)bytes;
    int unit = 0;

    for (; amount >= 1024 && unit < PGAS_COUNT(units) - 1; unit++)
        amount /= 1024;
    printf(" %7.1f %-3s", amount, units[unit]);
}

static void print_json(const char *name, const struct scenario *scenario, const struct prediction *row)
{
    const struct tiling *tiling = &scenario->from->tiling;

    printf("{\"op\": \"plan\", \"exchange\": \"%s\", \"dims\": [%lld, %lld, %lld], \"ranks\": [%d, %d], "
           "\"peers\": %d, \"sent_bytes\": %lld, \"smallest_message\": %lld, \"largest_message\": %lld, "
           "\"array_bytes\": %lld, \"table_bytes\": %lld, \"buffer_bytes\": %lld, ",
           name, (long long)tiling->dims[0], (long long)tiling->dims[1], (long long)tiling->dims[2],
           tiling->parts[0], tiling->parts[1], row->peers, (long long)row->sent_bytes,
           (long long)row->pieces[0], (long long)row->pieces[1], (long long)row->array_bytes,
           (long long)row->table_bytes, (long long)row->buffer_bytes);
    printf("\"node_size\": %d, \"remote_peers\": %d, \"levels\": %d, \"rounds\": %d, \"puts\": %lld, "
           "\"smallest_put\": %lld, \"largest_put\": %lld, ",
           scenario->node_size, row->remote_peers, row->levels, row->rounds, (long long)row->puts,
           (long long)row->put_bytes[0], (long long)row->put_bytes[1]);
}

static void print(const struct bench *bench, const char *name, const struct layout *from,
                  const struct layout *to)
{
    const struct arguments *arguments = &bench->arguments;
    const struct scenario scenario = {
        .from = from,
        .to = to,
        .element = bench->element,
        .fields = bench->fields,
        .narrow_wire = bench_narrows(bench),
        .in_place = arguments->in_place && to,
        .on_gpu = arguments->memory == MEMORY_CUDA,
        .node_size = (int)max64(1, arguments->node_size),
    };
    struct prediction row;

    if (predict(&scenario, &row) != PENNA_OK)
        bench_exit(EXIT_FAILED, "%s", pgas_message());

    const double link_seconds = (double)row.remote_bytes / (1e9 * (double)arguments->link);
    if (arguments->json) {
        print_json(name, &scenario, &row);
        printf("\"link_seconds\": %.6g, \"planning_seconds\": %.6g}\n", link_seconds, row.planning_seconds);
        return;
    }
    printf("%-8s %5d %6d", name, row.peers, row.remote_peers);
    print_bytes(row.sent_bytes);
    printf(" %6d %5lld", row.levels, (long long)row.puts);
    print_bytes(row.put_bytes[0]);
    print_bytes(row.put_bytes[1]);
    print_bytes(row.buffer_bytes);
    print_bytes(row.table_bytes);
    printf(" %8.3f ms %7.3f ms\n", 1e3 * link_seconds, 1e3 * row.planning_seconds);
}

static void check_arguments(const struct bench *bench)
{
    const struct arguments *arguments = &bench->arguments;
    double bytes = (double)bench->element * bench->fields;

    if (arguments->dims[0] == 0 || arguments->ranks[0] == 0)
        bench_exit(EXIT_USAGE, "plan needs --dims and --ranks");
    if (arguments->ranks[0] * max64(1, arguments->ranks[1]) > INT32_MAX)
        bench_exit(EXIT_USAGE, "--ranks is more than MPI can count");
    for (int axis = 0; axis < 3; axis++) {
        if (arguments->width / 30 > arguments->dims[axis])
            bench_exit(EXIT_USAGE, "--width is %lld, which wraps around the array too often",
                       (long long)arguments->width);
        bytes *= (double)arguments->dims[axis] + 2 * (double)arguments->width;
    }
    if (bytes > 0x1p62)
        bench_exit(EXIT_USAGE, "--dims is %.3g bytes, which is more than can be counted", bytes);
}

/** The process grid that is given, or the one that Penna would choose. */
static struct tiling grid_of(const struct arguments *arguments)
{
    struct tiling tiling = {.dims = {arguments->dims[0], arguments->dims[1], arguments->dims[2]},
                            .parts = {(int)arguments->ranks[0], (int)arguments->ranks[1]}};

    if (arguments->ranks[1] == 0) {
        tiling.parts[0] = 0;
        default_grid_choose(tiling.dims, (int)arguments->ranks[0],
                            (struct nodes){(int)max64(1, arguments->node_size), 1}, false, tiling.parts);
    }
    return tiling;
}

void bench_plan(struct bench *bench)
{
    const struct arguments *arguments = &bench->arguments;

    bench_settle_elements(bench, TYPE_C128);
    check_arguments(bench);

    const int workload = arguments->workload < 0 ? WORKLOAD_ALL : arguments->workload;
    struct tiling grid = grid_of(arguments);
    if (workload == WORKLOAD_FFT && arguments->type <= TYPE_F64) { /* a real one exchanges its spectrum */
        grid.dims[PENNA_X] = grid.dims[PENNA_X] / 2 + 1;
        bench->arguments.type += TYPE_C64;
        bench_settle_elements(bench, TYPE_C128);
    }

    const struct layout x = pencils(bench, &grid, PENNA_X, 0);
    const struct layout y = pencils(bench, &grid, PENNA_Y, 0);
    const struct layout z = pencils(bench, &grid, PENNA_Z, 0);
    const struct layout haloed = pencils(bench, &grid, PENNA_X, arguments->width);
    if (!arguments->json) {
        printf("rank 0 of %dx%d in nodes of %lld, with %lld GB/s out of each rank; an X pencil of "
               "%lldx%lldx%lld %s has",
               grid.parts[0], grid.parts[1], (long long)max64(1, arguments->node_size),
               (long long)arguments->link, (long long)grid.dims[0], (long long)grid.dims[1],
               (long long)grid.dims[2], type_names[arguments->type]);
        print_bytes(layout_array(&x, 0).count * (int64_t)bench->element);
        printf("\n%-8s %5s %6s %11s %6s %5s %11s %11s %11s %11s %11s %10s\n", "exchange", "peers", "remote",
               "sent", "levels", "puts", "smallest", "largest", "buffers", "tables", "on the link",
               "planning");
    }
    if (workload != WORKLOAD_HALO) {
        print(bench, "X to Y", &x, &y);
        print(bench, "Y to Z", &y, &z);
    }
    if (workload == WORKLOAD_TRANSPOSE || workload == WORKLOAD_ALL)
        print(bench, "X to Z", &x, &z);
    if (workload == WORKLOAD_HALO || workload == WORKLOAD_ALL)
        print(bench, "halo", &haloed, NULL);
}
