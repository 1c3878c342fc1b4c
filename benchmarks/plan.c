/* What the first rank of any process grid would have to do, from geometry alone. No pencil is larger. */
#include "benchmarks/commands.h"
#include "decomp/geometry/halo.h"

#include <stdio.h>
#include <time.h>

struct estimate {
    const char *name;
    int peers;
    int64_t sent; /* these five are bytes */
    int64_t smallest;
    int64_t largest;
    int64_t arrays;
    int64_t tables;
    double planning_seconds;
};

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static struct layout pencils(const struct arguments *arguments, int axis, int64_t width)
{
    struct layout layout = {
        .tiling = {.parts = {(int)arguments->ranks[0], (int)arguments->ranks[1]}, .pencil = axis},
    };

    for (int i = 0; i < 3; i++) {
        layout.tiling.dims[i] = arguments->dims[i];
        layout.order[i] = i;
        layout.halo_low[i] = layout.halo_high[i] = width;
    }
    return layout;
}

/** A transpose, or with no layout @p to, a halo update. */
static struct estimate estimate(const struct bench *bench, const char *name, const struct layout *from,
                                const struct layout *to)
{
    const int64_t width = bench->arguments.width;
    const struct halo halo = {from, {width, width, width}, {width, width, width}, {true, true, true}, false};
    const int64_t cell = (int64_t)bench->element * bench->fields;
    struct estimate made = {.name = name, .planning_seconds = -now()};
    struct traffic traffic = {0};

    if ((to ? traffic_of_transpose(from, to, 0, &traffic) : traffic_of_halo(&halo, 0, &traffic)) != PENNA_OK)
        bench_exit(EXIT_FAILED, "%s", pgas_message());
    made.planning_seconds += now();
    made.peers = traffic.count - 1;
    made.arrays = cell * max64(layout_array(from, 0).count, to ? layout_array(to, 0).count : 0);
    for (int i = 0; i < traffic.count; i++) {
        const struct link *link = &traffic.links[i];
        const int64_t bytes = i == traffic.self ? 0 : link->sends.cells * cell;

        made.tables +=
            (int64_t)(sizeof *link + (link->sends.capacity + link->receives.capacity) * sizeof(struct move));
        made.sent += bytes;
        made.largest = max64(made.largest, bytes);
        if (bytes > 0)
            made.smallest = made.smallest ? min64(made.smallest, bytes) : bytes;
    }
    traffic_release(&traffic);
    return made;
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

static void print(const struct arguments *arguments, struct estimate row)
{
    const double link_seconds = (double)row.sent / (1e9 * (double)arguments->link);

    if (arguments->json) {
        printf(
            "{\"op\": \"plan\", \"exchange\": \"%s\", \"dims\": [%lld, %lld, %lld], \"ranks\": [%lld, %lld], "
            "\"peers\": %d, \"sent_bytes\": %lld, \"smallest_message\": %lld, \"largest_message\": %lld, "
            "\"array_bytes\": %lld, \"table_bytes\": %lld, \"link_seconds\": %.6g, \"planning_seconds\": "
            "%.6g}\n",
            row.name, (long long)arguments->dims[0], (long long)arguments->dims[1],
            (long long)arguments->dims[2], (long long)arguments->ranks[0], (long long)arguments->ranks[1],
            row.peers, (long long)row.sent, (long long)row.smallest, (long long)row.largest,
            (long long)row.arrays, (long long)row.tables, link_seconds, row.planning_seconds);
        return;
    }
    printf("%-8s %6d", row.name, row.peers);
    print_bytes(row.sent);
    print_bytes(row.smallest);
    print_bytes(row.largest);
    print_bytes(row.arrays);
    print_bytes(row.tables);
    printf(" %9.3f ms %9.3f ms\n", 1e3 * link_seconds, 1e3 * row.planning_seconds);
}

static void check_arguments(const struct bench *bench)
{
    const struct arguments *arguments = &bench->arguments;
    double bytes = (double)bench->element * bench->fields;

    if (arguments->dims[0] == 0 || arguments->ranks[0] == 0)
        bench_exit(EXIT_USAGE, "plan needs --dims and --ranks");
    if (arguments->ranks[0] * arguments->ranks[1] > INT32_MAX)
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

void bench_plan(struct bench *bench)
{
    const struct arguments *arguments = &bench->arguments;

    bench_settle_elements(bench, TYPE_C128);
    check_arguments(bench);

    const struct layout x = pencils(arguments, PENNA_X, 0);
    const struct layout y = pencils(arguments, PENNA_Y, 0);
    const struct layout z = pencils(arguments, PENNA_Z, 0);
    const struct layout haloed = pencils(arguments, PENNA_X, arguments->width);
    if (!arguments->json)
        printf("rank 0 of %lldx%lld, for %lldx%lldx%lld %s, with %lld GB/s out of each rank\n"
               "%-8s %6s %11s %11s %11s %11s %11s %12s %12s\n",
               (long long)arguments->ranks[0], (long long)arguments->ranks[1], (long long)arguments->dims[0],
               (long long)arguments->dims[1], (long long)arguments->dims[2], type_names[arguments->type],
               (long long)arguments->link, "exchange", "peers", "sent", "smallest", "largest", "an array",
               "box list", "on the link", "planning");
    print(arguments, estimate(bench, "X to Y", &x, &y));
    print(arguments, estimate(bench, "Y to Z", &y, &z));
    print(arguments, estimate(bench, "X to Z", &x, &z));
    print(arguments, estimate(bench, "halo", &haloed, NULL));
}
