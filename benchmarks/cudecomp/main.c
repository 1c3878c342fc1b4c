#include "benchmarks/cudecomp/bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { EXIT_WRONG = 1, EXIT_USAGE = 2 };

static const char usage[] =
    "usage: mpirun -n RANKS penna-cudecomp-bench [OPTION VALUE]...\n"
    "Checks and times cuDecomp's calls on ordinary arrays, on the GPU if there is one.\n"
    "  --backend    any of cuDecomp's names, such as MPI_A2A, NCCL or NVSHMEM_BLOCKING: its defaults\n"
    "  --dims       cells along each axis for the transposes: 512 on a GPU, else 256\n"
    "  --halo-dims  for the halos: 128\n"
    "  --rows       of the process grid: those that make it squarest, and 1 in place\n"
    "  --samples    timings to take the median of: 11\n";

enum { DIMS, HALO_DIMS, ROWS, SAMPLES, OPTIONS };

/** A name of only one kind gives the other its library's first backend. */
static bool read_backend(const char *text, struct bench *bench)
{
    static const struct {
        const char *name;
        cudecompTransposeCommBackend_t transposes;
        cudecompHaloCommBackend_t halos;
    } names[] = {
        {"MPI", CUDECOMP_TRANSPOSE_COMM_MPI_P2P, CUDECOMP_HALO_COMM_MPI},
        {"MPI_P2P", CUDECOMP_TRANSPOSE_COMM_MPI_P2P, CUDECOMP_HALO_COMM_MPI},
        {"MPI_P2P_PL", CUDECOMP_TRANSPOSE_COMM_MPI_P2P_PL, CUDECOMP_HALO_COMM_MPI},
        {"MPI_A2A", CUDECOMP_TRANSPOSE_COMM_MPI_A2A, CUDECOMP_HALO_COMM_MPI},
        {"MPI_BLOCKING", CUDECOMP_TRANSPOSE_COMM_MPI_P2P, CUDECOMP_HALO_COMM_MPI_BLOCKING},
        {"NCCL", CUDECOMP_TRANSPOSE_COMM_NCCL, CUDECOMP_HALO_COMM_NCCL},
        {"NCCL_PL", CUDECOMP_TRANSPOSE_COMM_NCCL_PL, CUDECOMP_HALO_COMM_NCCL},
        {"NVSHMEM", CUDECOMP_TRANSPOSE_COMM_NVSHMEM, CUDECOMP_HALO_COMM_NVSHMEM},
        {"NVSHMEM_PL", CUDECOMP_TRANSPOSE_COMM_NVSHMEM_PL, CUDECOMP_HALO_COMM_NVSHMEM},
        {"NVSHMEM_SM", CUDECOMP_TRANSPOSE_COMM_NVSHMEM_SM, CUDECOMP_HALO_COMM_NVSHMEM},
        {"NVSHMEM_BLOCKING", CUDECOMP_TRANSPOSE_COMM_NVSHMEM, CUDECOMP_HALO_COMM_NVSHMEM_BLOCKING},
    };
    const char *after_prefix = strcasestr(text, "_COMM_");
    const char *name = after_prefix ? after_prefix + strlen("_COMM_") : text;

    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (strcasecmp(name, names[i].name) == 0) {
            bench->transpose_backend = names[i].transposes;
            bench->halo_backend = names[i].halos;
            return true;
        }
    }
    return false;
}

static bool read_option(const char *name, const char *text, struct bench *bench, int32_t values[OPTIONS])
{
    static const char *const names[OPTIONS] = {"--dims", "--halo-dims", "--rows", "--samples"};
    char *end = NULL;
    const long value = text ? strtol(text, &end, 10) : 0;

    if (text && strcmp(name, "--backend") == 0)
        return read_backend(text, bench);
    for (int i = 0; i < OPTIONS && value >= 1 && value <= INT32_MAX && !*end; i++) {
        if (strcmp(name, names[i]) == 0) {
            values[i] = (int32_t)value;
            return true;
        }
    }
    return false;
}

static int32_t squarest_rows(int ranks)
{
    int32_t rows = 1;

    for (int32_t tried = 2; tried <= ranks / tried; tried++)
        if (ranks % tried == 0)
            rows = tried;
    return rows;
}

/** Each row has a handle of its own, since that is when the settings are read. */
static bool run_row(struct bench *bench, bool (*row)(const struct bench *, int32_t), int32_t length,
                    int32_t rows)
{
    bench->pdims[0] = rows;
    bench->pdims[1] = bench->ranks / rows;
    must(cudecompInit(&bench->handle, MPI_COMM_WORLD));

    const bool right = row(bench, length);
    must(cudecompFinalize(bench->handle));
    return right;
}

static int measure(struct bench *bench, const int32_t values[OPTIONS])
{
    const int32_t rows = values[ROWS] ? values[ROWS] : squarest_rows(bench->ranks);

    bench->samples = values[SAMPLES];
    if (bench->rank == 0)
        printf("# %s arrays on %dx%d ranks, with the names %s and %s\n",
               bench->machine->is_gpu ? "cudaMalloc" : "malloc", rows, bench->ranks / rows,
               cudecompTransposeCommBackendToString(bench->transpose_backend),
               cudecompHaloCommBackendToString(bench->halo_backend));

    bool right = run_row(bench, bench_transposes, values[DIMS], rows) &&
                 run_row(bench, bench_in_place, values[DIMS], values[ROWS] ? values[ROWS] : 1) &&
                 run_row(bench, bench_halos, values[HALO_DIMS], rows);
    setenv("PENNA_CUDECOMP_REGISTER", "yes", 1);
    right = right && run_row(bench, bench_registering, values[DIMS], rows);
    return right ? EXIT_SUCCESS : EXIT_WRONG;
}

int main(int argc, char **argv)
{
    struct bench bench = {.transpose_backend = CUDECOMP_TRANSPOSE_COMM_MPI_P2P,
                          .halo_backend = CUDECOMP_HALO_COMM_MPI};
    int code = EXIT_SUCCESS;
    int next = 1;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &bench.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &bench.ranks);
    bench.machine = machine_open(true);

    int32_t values[OPTIONS] = {bench.machine->is_gpu ? 512 : 256, 128, 0, 11};
    while (next < argc && read_option(argv[next], argv[next + 1], &bench, values))
        next += 2;
    if (next < argc && strcmp(argv[next], "--help") != 0)
        code = EXIT_USAGE;
    if (next >= argc)
        code = measure(&bench, values);
    else if (bench.rank == 0)
        fputs(usage, code == EXIT_USAGE ? stderr : stdout);
    MPI_Finalize();
    return code;
}
