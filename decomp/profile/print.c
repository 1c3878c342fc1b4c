/* Gathering the ranks' records, and writing them as a table or as JSON lines. */
#include "decomp/profile/profile.h"

#include "decomp/platform/paths.h"
#include "pgas/base/file_limit.h"
#include "pgas/base/numerals.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/** A record, over all ranks. */
struct row {
    const struct record *record;
    int64_t calls;
    int64_t bytes;
    int route;
    double mean_seconds;
    struct {
        double seconds;
        int rank;
    } slowest;
};

static const char *const route_names[] = {"none", "direct", "staged", "messages"};

static penna_status gather(struct pgas_group *group, struct record *record, struct row *row)
{
    *row = (struct row){.record = record, .calls = record->calls.calls, .route = record->route};
    row->slowest.seconds = stopwatch_take(&record->calls) + stopwatch_take(&record->finishes);
    row->slowest.rank = group->rank;

    double sums[] = {row->slowest.seconds, (double)record->sent_bytes * (double)record->fields};
    penna_status status = pgas_mpi_allreduce(group, group->comm, sums, 2, MPI_DOUBLE, MPI_SUM);
    if (status == PENNA_OK)
        status = pgas_mpi_allreduce(group, group->comm, &row->slowest, 1, MPI_DOUBLE_INT, MPI_MAXLOC);
    if (status == PENNA_OK)
        status = pgas_mpi_allreduce(group, group->comm, &row->route, 1, MPI_INT, MPI_MAX);
    row->mean_seconds = sums[0] / group->size;
    row->bytes = sums[1] < 0x1p63 ? (int64_t)sums[1] : INT64_MAX;
    record->fields = 0;
    return status;
}

static double gbytes_per_second(const struct row *row)
{
    return row->slowest.seconds > 0 ? (double)row->bytes / row->slowest.seconds / 1e9 : 0;
}

static void print_json(FILE *file, const struct row *row)
{
    const struct record *record = row->record;

    fprintf(file,
            "{\"plan\": %lld, \"op\": \"%s\", \"dims\": [%lld, %lld, %lld], \"type\": \"%s\", "
            "\"backend\": \"%s\", \"route\": \"%s\", \"calls\": %lld, \"bytes\": %lld, \"seconds\": %.6g, "
            "\"mean_seconds\": %.6g, \"gbytes_per_second\": %.6g, \"slowest_rank\": %d}\n",
            (long long)record->number, record->operation, (long long)record->dims[0],
            (long long)record->dims[1], (long long)record->dims[2], record->type, record->backend,
            route_names[row->route], (long long)row->calls, (long long)row->bytes, row->slowest.seconds,
            row->mean_seconds, gbytes_per_second(row), row->slowest.rank);
}

static void print_line(FILE *file, const struct row *row, bool first)
{
    const struct record *record = row->record;
    char dims[64];

    if (first)
        fprintf(file, "%4s %-9s %-16s %-5s %-14s %-8s %9s %10s %10s %10s %8s %7s\n", "plan", "op", "dims",
                "type", "backend", "route", "calls", "sent, GB", "seconds", "us a call", "GB/s", "slowest");
    snprintf(dims, sizeof dims, "%lldx%lldx%lld", (long long)record->dims[0], (long long)record->dims[1],
             (long long)record->dims[2]);
    fprintf(file, "%4lld %-9s %-16s %-5s %-14s %-8s %9lld %10.4g %10.4g %10.1f %8.2f %7d\n",
            (long long)record->number, record->operation, dims, record->type, record->backend,
            route_names[row->route], (long long)row->calls, (double)row->bytes / 1e9, row->slowest.seconds,
            row->slowest.seconds / (double)row->calls * 1e6, gbytes_per_second(row), row->slowest.rank);
}

/** NULL, with a warning, if so many @p rows cannot be added. */
static FILE *open_file(const char *path, size_t rows)
{
    enum { MOST_ROW_BYTES = 1024 };
    struct stat old = {0};

    stat(path, &old);

    const penna_status status =
        pgas_check_file_size(old.st_size + (int64_t)rows * MOST_ROW_BYTES, "it", PENNA_SYSTEM_ERROR);
    FILE *file = status == PENNA_OK ? fopen(path, "ae") : NULL;
    if (!file)
        pgas_warn("the profile cannot be added to %s: %s", path,
                  status == PENNA_OK ? strerror(errno) : pgas_message());
    return file;
}

/** Writes the rows from the last to the first. */
static void print_rows(const struct library_settings *settings, const struct row rows[], size_t count)
{
    const char *setting = settings->profile_file;
    FILE *stream = strcasecmp(setting, "stdout") == 0 || strcmp(setting, "-") == 0 ? stdout : stderr;
    const bool named = stream == stderr && strcasecmp(setting, "stderr") != 0 &&
                       !path_means_default(setting) && !path_means_off(setting);
    char path[PATH_MAX];

    path_expand(setting, path);

    FILE *file = named ? open_file(path, count) : NULL;
    locale_t before = pgas_numerals_begin();
    for (size_t i = count; i-- > 0;) {
        if (settings->profile == PENNA_PROFILE_JSON)
            print_json(file ? file : stream, &rows[i]);
        else
            print_line(file ? file : stream, &rows[i], i == count - 1);
    }
    pgas_numerals_end(before);
    fflush(stream);
    if (file && fclose(file) != 0)
        pgas_warn("the profile could not be added to %s: %s", path, strerror(errno));
}

penna_status profile_print(struct profile *profile)
{
    struct pgas_group *group = &profile->platform->group;
    size_t count = 0;

    if (!profile->records)
        return PENNA_OK;
    for (const struct record *record = profile->records; record; record = record->next)
        count++;

    struct row *rows = pgas_calloc(count, sizeof *rows);
    penna_status status = pgas_agree(group, rows ? PENNA_OK : PENNA_NO_MEMORY);
    count = 0;
    for (struct record *record = profile->records; record && status == PENNA_OK; record = record->next) {
        status = gather(group, record, &rows[count]);
        count += rows[count].calls > 0;
    }
    if (status == PENNA_OK && group->rank == 0 && count > 0)
        print_rows(&profile->platform->settings, rows, count);
    free(rows);
    if (status == PENNA_OK)
        profile_free_retired(profile);
    return status;
}
