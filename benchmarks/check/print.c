#include "benchmarks/check/print.h"

#include "benchmarks/check/advice.h"
#include "benchmarks/report.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *const outcome_names[] = {"not run",   "passed",     "unavailable", "failed",
                                            "timed out", "wrong data", "hung"};
static const char *const peers_names[] = {"mapped", "remote"};
static const char *const limit_names[] = {"locked_bytes", "descriptors", "address_bytes", "file_bytes"};

static void begin_object(const char *kind)
{
    printf("{\"op\": \"check\", \"kind\": \"%s\"", kind);
}

static void print_member(const char *key, const char *text)
{
    printf(", \"%s\": ", key);
    print_json_string(text);
}

static void print_settings(bool json)
{
    int count = 0;

    for (char **entry = environ; *entry; entry++) {
        if (strncmp(*entry, "PENNA_", strlen("PENNA_")) != 0)
            continue;
        if (json) {
            fputs(count++ ? ", " : "", stdout);
            print_json_string(*entry);
        } else {
            printf("%s%s", count++ ? " " : "\n", *entry);
        }
    }
}

void print_job(bool json, int ranks, double deadline)
{
    char mpi[MPI_MAX_LIBRARY_VERSION_STRING];
    int length = 0;

    MPI_Get_library_version(mpi, &length);
    mpi[strcspn(mpi, ",\n")] = '\0';
    if (json) {
        begin_object("job");
        print_member("penna", penna_version());
        print_member("mpi", mpi);
        printf(", \"ranks\": %d, \"deadline\": %g, \"settings\": [", ranks, deadline);
        print_settings(json);
        printf("]}\n");
    } else {
        printf("Penna %s and %s, on %d rank%s, with a deadline of %g s", penna_version(), mpi, ranks,
               ranks == 1 ? "" : "s", deadline);
        print_settings(json);
        printf("\n\n%-7s%-7s%-8s%-25s%-12s%11s%14s\n", "memory", "peers", "route", "backend", "outcome",
               "latency", "bandwidth");
    }
    fflush(stdout);
}

static void print_json_row(const struct row *row)
{
    begin_object("route");
    print_member("memory", memory_names[MEMORY_HOST + row->memory]);
    print_member("peers", peers_names[row->peers]);
    print_member("route", row->route);
    print_member("backend", row->backend);
    print_member("arrays", arrays_names[row->arrays]);
    printf(", \"default\": %s", row->is_default ? "true" : "false");
    print_member("outcome", outcome_names[row->outcome]);
    if (row->outcome == ROW_PASSED)
        printf(", \"latency_seconds\": %.6g, \"gbytes_per_second\": %.6g", row->latency,
               row->bandwidth / 1e9);
    print_member("detail", row->detail);
    printf("}\n");
}

static void print_table_row(const struct row *row)
{
    char backend[2 * NAME_BYTES];

    snprintf(backend, sizeof backend, "%s%s%s", row->backend,
             row->arrays == PENNA_ARRAYS_REGISTERED ? ", registered" : "",
             row->is_default ? " (default)" : "");
    printf("%-7s%-7s%-8s%-25s%-*s", memory_names[MEMORY_HOST + row->memory], peers_names[row->peers],
           row->route, backend, row->outcome == ROW_NOT_RUN ? 0 : 12, outcome_names[row->outcome]);
    if (row->outcome == ROW_PASSED) {
        print_time(row->latency, 8);
        printf(" %8.3f GB/s%s", row->bandwidth / 1e9, *row->detail ? "  " : "");
    }
    printf("%s\n", row->detail);
}

void print_row(bool json, const struct row *row)
{
    (json ? print_json_row : print_table_row)(row);
    fflush(stdout);
}

/** As in 0-3,8. */
static void spell_cores(const cpu_set_t *cores, char *text, size_t bytes)
{
    size_t used = 0;

    *text = '\0';
    for (size_t core = 0; core < CPU_SETSIZE && used < bytes; core++) {
        const bool follows = core > 0 && CPU_ISSET(core - 1, cores);
        const char *comma = used > 0 ? "," : "";

        if (CPU_ISSET(core, cores) && !(follows && CPU_ISSET(core + 1, cores)))
            used += (size_t)snprintf(text + used, bytes - used, "%s%zu", follows ? "-" : comma, core);
    }
}

static void print_rank(bool json, int rank, const struct placement *placement, const char *adapter)
{
    const unsigned char *id = placement->gpu_id;
    char cores[256];
    char gpu[160] = "";

    spell_cores(&placement->cores, cores, sizeof cores);
    if (*placement->gpu)
        snprintf(gpu, sizeof gpu, "%s of %d, GPU-%02x%02x%02x%02x", placement->gpu, placement->visible_gpus,
                 id[0], id[1], id[2], id[3]);
    if (!json) {
        printf("%5d  %-16s %-12s %-*s  %s\n", rank, placement->host, cores, *gpu ? 50 : 3, *gpu ? gpu : "-",
               *adapter ? adapter : "-");
        return;
    }
    begin_object("rank");
    printf(", \"rank\": %d", rank);
    print_member("host", placement->host);
    print_member("cores", cores);
    printf(", \"threads\": %d", placement->threads);
    print_member("gpu", gpu);
    print_member("adapter", adapter);
    for (int i = 0; i < LIMITS; i++)
        if (placement->limits[i] == UNLIMITED)
            printf(", \"%s\": null", limit_names[i]);
        else
            printf(", \"%s\": %lld", limit_names[i], (long long)placement->limits[i]);
    printf("}\n");
}

struct advice_list {
    bool json;
    const char *kind;
    int count;
};

static void print_advice(const char *text, void *data)
{
    struct advice_list *list = data;

    if (!list->json) {
        printf("%s- %s%s\n", list->count++ ? "" : "\nWhat to change:\n",
               strcmp(list->kind, "warning") == 0 ? "Penna warns: " : "", text);
        return;
    }
    begin_object(list->kind);
    print_member("text", text);
    printf("}\n");
}

static void print_verdict(bool json, const struct job_findings *findings)
{
    int passed = 0;
    int failed = 0;

    for (int i = 0; i < findings->row_count; i++) {
        passed += findings->rows[i].outcome == ROW_PASSED;
        failed += row_has_failed(&findings->rows[i]);
    }
    if (json) {
        begin_object("verdict");
        printf(", \"passed\": %d, \"failed\": %d}\n", passed, failed);
    } else {
        printf("\n%d passed, %d failed\n", passed, failed);
    }
}

void print_conclusion(bool json, const struct job_findings *findings, const struct warnings *warnings)
{
    struct advice_list list = {json, "warning", 0};

    if (!json && findings->placements)
        printf("\n%5s  %-16s %-12s %-*s  %s\n", "rank", "host", "cores", *findings->placements->gpu ? 50 : 3,
               "GPU", "adapter");
    for (int rank = 0; rank < findings->ranks && findings->placements; rank++)
        print_rank(json, rank, &findings->placements[rank], findings->adapters[rank].text);
    for (int i = 0; i < warnings->count; i++)
        print_advice(warnings->texts[i], &list);
    list.kind = "advice";
    advise(findings, (struct adviser){print_advice, &list});
    print_verdict(json, findings);
    fflush(stdout);
}
