#include "benchmarks/commands.h"
#include "benchmarks/report.h"

#include <stdio.h>
#include <string.h>

static void print_feature(const struct bench *bench, const penna_feature *feature)
{
    const bool setting = strcmp(feature->kind, "setting") == 0;
    const char *state = feature->available ? "available" : "not in use";

    if (setting || feature->chosen)
        state = setting ? (feature->chosen ? "set" : "default") : "in use";
    if (!bench->arguments.json) {
        printf("%-10s %-21s %-10s %s\n", feature->kind, feature->name, state, feature->detail);
        return;
    }
    printf("{\"op\": \"info\", \"kind\": \"%s\", \"name\": \"%s\", \"available\": %s, \"chosen\": %s, "
           "\"detail\": ",
           feature->kind, feature->name, feature->available ? "true" : "false",
           feature->chosen ? "true" : "false");
    print_json_string(feature->detail);
    printf("}\n");
}

bool bench_info(const struct bench *bench, const char *backend)
{
    char mpi[MPI_MAX_LIBRARY_VERSION_STRING];
    penna_feature feature = {sizeof feature, "library", "penna", penna_version(), true, true};
    int length = 0;

    (void)backend;
    if (bench->rank != 0)
        return true;
    print_feature(bench, &feature);
    MPI_Get_library_version(mpi, &length);
    mpi[strcspn(mpi, ",\n")] = '\0';
    feature = (penna_feature){sizeof feature, "library", "mpi", mpi, true, true};
    for (int i = 0; feature.name; i++) {
        print_feature(bench, &feature);
        must(penna_context_feature(bench->context, i, &feature));
    }
    return true;
}
