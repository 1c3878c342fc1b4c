#include "compat/bench/bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_WRONG = 1, EXIT_USAGE = 2 };

static const char usage[] =
    "usage: mpirun -n RANKS penna-cudecomp-bench [OPTION NUMBER]...\n"
    "Checks and times cuDecomp's calls on ordinary arrays with the NVSHMEM backends, on the GPU if there is "
    "one.\n"
    "  --dims       cells along each axis for the transposes: 512 on a GPU, else 256\n"
    "  --halo-dims  for the halos: 128\n"
    "  --rows       of the process grid: those that make it squarest\n"
    "  --samples    timings to take the median of: 11\n";

enum { DIMS, HALO_DIMS, ROWS, SAMPLES, OPTIONS };

static bool read_option(const char *name, const char *text, int32_t values[OPTIONS])
{
    static const char *const names[OPTIONS] = {"--dims", "--halo-dims", "--rows", "--samples"};
    char *end = NULL;
    const long value = text ? strtol(text, &end, 10) : 0;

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

static int measure(struct bench *bench, const int32_t values[OPTIONS], int ranks)
{
    bench->pdims[0] = values[ROWS];
    bench->pdims[1] = ranks / values[ROWS];
    bench->samples = values[SAMPLES];
    must(cudecompInit(&bench->handle, MPI_COMM_WORLD));
    if (bench->rank == 0)
        printf("# %s arrays on %dx%d ranks, with the NVSHMEM backends\n",
               bench->machine->is_gpu ? "cudaMalloc" : "malloc", bench->pdims[0], bench->pdims[1]);

    const bool right = bench_transposes(bench, values[DIMS]) && bench_halos(bench, values[HALO_DIMS]);
    must(cudecompFinalize(bench->handle));
    return right ? EXIT_SUCCESS : EXIT_WRONG;
}

int main(int argc, char **argv)
{
    struct bench bench = {0};
    int ranks = 0;
    int code = EXIT_SUCCESS;
    int next = 1;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &bench.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    bench.machine = machine_open();

    int32_t values[OPTIONS] = {bench.machine->is_gpu ? 512 : 256, 128, squarest_rows(ranks), 11};
    while (next < argc && read_option(argv[next], argv[next + 1], values))
        next += 2;
    if (next < argc && strcmp(argv[next], "--help") != 0)
        code = EXIT_USAGE;
    if (next >= argc)
        code = measure(&bench, values, ranks);
    else if (bench.rank == 0)
        fputs(usage, code == EXIT_USAGE ? stderr : stdout);
    MPI_Finalize();
    return code;
}
