#include "benchmarks/commands.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NO_GRID = -1 };

static const struct command {
    const char *name;
    bool (*run)(const struct bench *bench, const char *backend);
    int default_type;
} commands[] = {
    {"fft", bench_fft, TYPE_C128},        {"transpose", bench_transpose, TYPE_C128},
    {"halo", bench_halo, TYPE_F64},       {"tune", bench_tune, TYPE_C128},
    {"pgas", bench_pgas, NO_GRID},        {"file", bench_file, TYPE_F64},
    {"info", bench_info, NO_GRID},        {"convolution", bench_convolution, TYPE_C128},
    {"pcie", bench_pcie, TYPE_C128},      {"stencil", bench_stencil, TYPE_F64},
    {"scatter", bench_scatter, TYPE_F64}, {"migrate", bench_migrate, TYPE_F64},
    {"poisson", bench_poisson, TYPE_F64}, {"tridiagonal", bench_tridiagonal, TYPE_F64},
};

static const struct command *find_command(const char *name)
{
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        if (name && strcmp(name, commands[i].name) == 0)
            return &commands[i];
    if (!name)
        bench_exit(EXIT_USAGE, "which command?\n\n%s", arguments_usage);
    bench_exit(EXIT_USAGE, "%s is not a command; --help lists them", name);
}

static bool run_on_all_backends(const struct bench *bench, const struct command *command)
{
    penna_feature feature = {.size = sizeof feature};
    bool right = true;

    for (int i = 0;; i++) {
        must(penna_context_feature(bench->context, i, &feature));
        if (!feature.name)
            return right;
        if (strcmp(feature.kind, "backend") == 0)
            right &= command->run(bench, feature.name);
    }
}

static void warn_of_ignored(const struct bench *bench)
{
    if (bench->rank == 0 && *bench->arguments.ignored)
        fprintf(stderr, "penna-bench: warning: %s has no use for%s\n", bench->arguments.command,
                bench->arguments.ignored);
}

static int check(struct bench *bench, int argc, char **argv)
{
    int level = 0;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &bench->rank);
    warn_of_ignored(bench);
    bench_check(bench);
    return MPI_Finalize();
}

int main(int argc, char **argv)
{
    struct bench bench = {0};
    char error[256];
    bool right = true;

    const bool parsed = arguments_parse(argc, argv, &bench.arguments, error, sizeof error);
    if (parsed && bench.arguments.version)
        return printf("penna-bench %s\n", penna_version()) < 0;
    const char *name =
        parsed && !bench.arguments.help && bench.arguments.command ? bench.arguments.command : "";
    if (strcmp(name, "check") == 0)
        return check(&bench, argc, argv);
    if (strcmp(name, "plan") == 0) {
        warn_of_ignored(&bench);
        bench_plan(&bench);
        return 0;
    }

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &bench.rank);
    if (!parsed)
        bench_exit(EXIT_USAGE, "%s; see --help", error);
    if (bench.arguments.help) {
        if (bench.rank == 0)
            fputs(arguments_usage, stdout);
        return MPI_Finalize();
    }

    const struct command *command = find_command(bench.arguments.command);
    const char *backend = bench.arguments.backend;
    warn_of_ignored(&bench);
    if (command->run == bench_pcie)
        setenv("PENNA_HEAP_ON_HOST", "yes", 1);
    bench_open(&bench);
    if (command->default_type != NO_GRID)
        bench_make_grid(&bench, command->default_type);
    if (command->default_type != NO_GRID && command->run != bench_tune && command->run != bench_migrate &&
        strcmp(backend, "all") == 0)
        right = run_on_all_backends(&bench, command);
    else
        right = command->run(&bench, strcmp(backend, "auto") == 0 ? NULL : backend);
    set_up(penna_context_destroy(bench.context));
    if (!right)
        bench_exit(EXIT_WRONG, "an answer was wrong");
    return MPI_Finalize();
}
