#include "benchmarks/bench.h"

#include "pgas/memory/room.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool everywhere(bool holds)
{
    int all = holds;

    MPI_Allreduce(MPI_IN_PLACE, &all, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    return all && holds;
}

__attribute__((format(printf, 1, 0))) static void complain(const char *format, va_list arguments)
{
    char text[1024];

    vsnprintf(text, sizeof text, format, arguments);
    fprintf(stderr, "penna-bench: %s\n", text);
}

void bench_exit(int code, const char *format, ...)
{
    va_list arguments;
    int started = 0;
    int rank = 0;

    MPI_Initialized(&started);
    if (started)
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    va_start(arguments, format);
    if (rank == 0)
        complain(format, arguments);
    va_end(arguments);
    if (started)
        MPI_Finalize();
    exit(code);
}

void bench_abort(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    complain(format, arguments);
    va_end(arguments);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILED);
    exit(EXIT_FAILED);
}

void must(penna_status status)
{
    if (status != PENNA_OK)
        bench_abort("%s", penna_error_message());
}

void set_up(penna_status status)
{
    if (status == PENNA_TIMED_OUT)
        must(status);
    if (status != PENNA_OK)
        bench_exit(status == PENNA_INVALID_ARGUMENT ? EXIT_USAGE : EXIT_FAILED, "%s", penna_error_message());
}

bool planned(const struct bench *bench, const char *backend, penna_status status)
{
    if (status != PENNA_UNSUPPORTED || strcmp(bench->arguments.backend, "all") != 0)
        set_up(status);
    else if (bench->rank == 0)
        fprintf(stderr, "penna-bench: passed over %s: %s\n", backend, penna_error_message());
    return status == PENNA_OK;
}

bool host_has_room(double bytes)
{
    struct pgas_sharers sharers;
    MPI_Comm node = MPI_COMM_NULL;
    int ranks = 0;

    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &ranks);
    MPI_Allreduce(MPI_IN_PLACE, &bytes, 1, MPI_DOUBLE, MPI_SUM, node);
    pgas_sharers_start(&sharers, "");
    for (int rank = 0; rank < ranks; rank++) {
        struct pgas_sharers other = sharers;

        MPI_Bcast(other.control_groups, PGAS_MOST_CONTROL_GROUPS, MPI_UINT64_T, rank, node);
        pgas_sharers_add(&sharers, other.control_groups);
    }
    MPI_Comm_free(&node);
    return everywhere(pgas_host_has_room((size_t)fmin(bytes / ranks, 0x1p62), &sharers) == PENNA_OK);
}

void must_have_room(double bytes)
{
    if (!host_has_room(bytes))
        bench_exit(EXIT_FAILED,
                   "out of host memory: a node has no room for its ranks' arrays, %.3g bytes on rank 0",
                   bytes);
}

void bench_time(const struct bench *bench, struct timed_run runs[], int count)
{
    time_interleaved((size_t)bench->arguments.samples, runs, count);
    set_up(penna_context_synchronize(bench->context, bench->stream));
}

void must_be_real(const struct bench *bench)
{
    if (bench->type != PENNA_F32 && bench->type != PENNA_F64)
        bench_exit(EXIT_USAGE, "%s takes --type f32 or f64", bench->arguments.command);
}

void *must_allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);

    if (!memory)
        bench_abort("out of host memory for %zu items of %zu bytes", count, size);
    return memory;
}

void bench_open(struct bench *bench)
{
    const int wanted = bench->arguments.memory;

    bench->machine = machine_open(wanted != MEMORY_HOST);
    bench->stream = bench->machine->stream;
    bench->memory = wanted == MEMORY_CUDA || bench->machine->is_gpu ? PENNA_MEMORY_CUDA : PENNA_MEMORY_HOST;

    const penna_context_options options = {.size = sizeof options, .memory = bench->memory};
    set_up(penna_context_create(MPI_COMM_WORLD, &options, &bench->context)); /* says why a GPU is lacking */
    if (wanted == MEMORY_CUDA && !bench->machine->is_gpu)
        bench_exit(EXIT_FAILED, "a rank has no GPU");

    penna_context_info info = {.size = sizeof info};
    must(penna_context_query(bench->context, &info));
    bench->threads = bench->memory == PENNA_MEMORY_HOST ? (int)info.threads : 0;
}

void bench_settle_elements(struct bench *bench, int default_type)
{
    static const penna_type types[] = {PENNA_F32, PENNA_F64, PENNA_C64, PENNA_C128};
    struct arguments *arguments = &bench->arguments;

    if (arguments->fields > PENNA_MAX_FIELDS)
        bench_exit(EXIT_USAGE, "--fields is %lld, and takes at most %d", (long long)arguments->fields,
                   PENNA_MAX_FIELDS);
    arguments->type = arguments->type < 0 ? default_type : arguments->type;
    bench->type = types[arguments->type];
    bench->wire = arguments->wire < 0 ? 0 : types[arguments->wire];
    bench->element = penna_type_size(bench->type);
    bench->fields = (int)arguments->fields;
}

penna_grid_options bench_grid_options(const struct bench *bench)
{
    const struct arguments *arguments = &bench->arguments;
    const int64_t default_size = bench->machine->is_gpu ? 256 : 128;
    penna_grid_options options = {
        .size = sizeof options,
        .ranks = {(int32_t)arguments->ranks[0], (int32_t)arguments->ranks[1]},
    };

    for (int axis = 0; axis < 3; axis++)
        options.dims[axis] = arguments->dims[axis] ? arguments->dims[axis] : default_size;
    return options;
}

void bench_make_grid(struct bench *bench, int default_type)
{
    const penna_grid_options options = bench_grid_options(bench);

    bench_settle_elements(bench, default_type);
    set_up(penna_grid_create(bench->context, &options, &bench->grid));
    bench->grid_info.size = sizeof bench->grid_info;
    must(penna_grid_query(bench->grid, &bench->grid_info));
}

penna_layout_options bench_layout_options(const struct bench *bench, int axis, int64_t width)
{
    const int fastest = bench->arguments.layout == LAYOUT_CONTIGUOUS ? axis : PENNA_X;

    return (penna_layout_options){
        .size = sizeof(penna_layout_options),
        .order = {fastest, (fastest + 1) % 3, (fastest + 2) % 3},
        .halo_low = {width, width, width},
        .halo_high = {width, width, width},
    };
}

penna_layout *bench_pencil(const struct bench *bench, penna_grid *grid, int axis, int64_t width)
{
    const penna_layout_options options = bench_layout_options(bench, axis, width);
    penna_layout *layout = NULL;

    set_up(penna_layout_pencil(grid, axis, &options, &layout));
    return layout;
}

penna_layout_info bench_layout_info(const penna_layout *layout)
{
    penna_layout_info info = {.size = sizeof info};

    must(penna_layout_query(layout, PENNA_THIS_RANK, &info));
    return info;
}

bool bench_is_open(const struct bench *bench, int axis)
{
    return bench->arguments.open && bench->grid_info.dims[axis] > 1;
}

int64_t bench_transform_length(const struct bench *bench, int axis)
{
    return bench->grid_info.dims[axis] * (bench_is_open(bench, axis) ? 2 : 1);
}
