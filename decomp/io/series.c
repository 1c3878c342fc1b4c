/* Each entry begins with a comment that has its time and a digest of its file's name, so that a later job can
 * go on with the series and need not parse XML. */
#include "decomp/io/series.h"

#include "decomp/io/raw.h"
#include "pgas/base/agree.h"
#include "pgas/base/numerals.h"
#include "pgas/base/replacement.h"

#include <errno.h>
#include <libgen.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MARK "<!-- penna "

enum { USUAL_ENTRY_BYTES = 64 << 10 };

static const char last_mark[] = MARK "end -->";
static const char empty_series[] =
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<Xdmf Version=\"2.0\">\n<Domain>\n"
    "<Grid Name=\"run\" GridType=\"Collection\" CollectionType=\"Temporal\">\n" MARK
    "end -->\n</Grid>\n</Domain>\n</Xdmf>\n";

struct entry {
    const struct xdmf *xdmf;
    char name[2 * PATH_MAX]; /* of its file, from the series' folder */
    uint64_t digest;
    double time;
};

static penna_status find_relative_name(const char *series_path, const char *data_path, struct entry *entry)
{
    char paths[2][PATH_MAX];
    char from[PATH_MAX + 1];
    size_t common = 0;
    size_t length = 0;

    snprintf(paths[0], sizeof paths[0], "%s", series_path);
    if (!realpath(dirname(paths[0]), from) || !realpath(data_path, paths[1]))
        return raw_failure();
    if (strlen(from) > 1)
        memcpy(from + strlen(from), "/", 2);
    for (size_t i = 0; from[i] && from[i] == paths[1][i]; i++)
        common = from[i] == '/' ? i + 1 : common;
    for (const char *rest = from + common; *rest; rest++)
        if (*rest == '/')
            length += (size_t)snprintf(entry->name + length, sizeof entry->name - length, "../");
    snprintf(entry->name + length, sizeof entry->name - length, "%s", paths[1] + common);
    entry->digest = pgas_digest(entry->name, strlen(entry->name));
    return PENNA_OK;
}

/** The caller frees the @p text, which stays NULL if there is none. */
static penna_status read_series(const char *path, char **text)
{
    FILE *file = fopen(path, "re");
    size_t capacity = 0;

    if (!file)
        return errno == ENOENT ? PENNA_OK : raw_failure();

    const bool is_empty = getdelim(text, &capacity, '\0', file) < 0;
    const penna_status status = is_empty && !feof(file) ? raw_failure() : PENNA_OK;
    fclose(file);
    if (is_empty) {
        free(*text);
        *text = NULL;
    }
    return status;
}

/** False at the last mark. */
static bool read_mark(const char *mark, double *time, uint64_t *digest)
{
    char *end = NULL;

    *time = strtod(mark + strlen(MARK), &end);
    *digest = strtoull(end, NULL, 16);
    return strncmp(mark, last_mark, strlen(last_mark)) != 0;
}

static double time_after_last(const char *text, const struct entry *entry)
{
    double next = 0;
    double time = 0;
    uint64_t digest = 0;

    for (const char *mark = strstr(text, MARK); read_mark(mark, &time, &digest);
         mark = strstr(mark + 1, MARK)) {
        if (digest == entry->digest)
            return time;
        next = time + 1;
    }
    return next;
}

/** Even one grid is a collection, since VTK draws nothing of an entry that is of another kind than the first.
 */
static void print_entry(FILE *file, const struct entry *entry)
{
    fprintf(file, MARK "%.17g %llx -->\n", entry->time, (unsigned long long)entry->digest);
    fputs("  <Grid Name=\"grids\" GridType=\"Collection\" CollectionType=\"Spatial\">\n", file);
    xdmf_print_time(file, entry->time);
    xdmf_print_grids(entry->xdmf, entry->name, entry->time, file);
    fputs("  </Grid>\n", file);
}

/** The @p text has the last mark. */
static void print_series(FILE *file, const char *text, const struct entry *entry)
{
    const char *mark = strstr(text, MARK);
    bool is_printed = false;
    uint64_t digest = 0;
    double time = 0;

    fwrite(text, 1, (size_t)(mark - text), file);
    while (read_mark(mark, &time, &digest)) {
        const char *next = strstr(mark + 1, MARK);

        if (!is_printed && time >= entry->time)
            print_entry(file, entry);
        is_printed |= time >= entry->time;
        if (digest != entry->digest && time != entry->time)
            fwrite(mark, 1, (size_t)(next - mark), file);
        mark = next;
    }
    if (!is_printed)
        print_entry(file, entry);
    fputs(mark, file);
}

static penna_status rewrite(struct pgas_replacement *replacement, const char *text, struct entry *entry)
{
    if (!strstr(text, last_mark))
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "it is not a series of Penna's, or has lost its comments");

    if (pgas_replacement_reserve(replacement, (int64_t)strlen(text) + USUAL_ENTRY_BYTES) != PENNA_OK)
        return PENNA_SYSTEM_ERROR;

    locale_t before = pgas_numerals_begin();
    if (!isfinite(entry->time))
        entry->time = time_after_last(text, entry);
    print_series(replacement->file, text, entry);
    pgas_numerals_end(before);

    const penna_status status = pgas_replacement_flush(replacement);
    return status == PENNA_OK ? pgas_replacement_commit(replacement) : status;
}

penna_status series_add(const char *path, const struct xdmf *xdmf, const char *data_path)
{
    struct pgas_replacement replacement = {0};
    struct entry entry = {.xdmf = xdmf, .time = xdmf->time};
    char *text = NULL;

    if (xdmf_count_grids(xdmf) == 0)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "it has nothing that XDMF can show");

    penna_status status = pgas_replacement_begin(&replacement, path);
    if (status == PENNA_OK)
        status = find_relative_name(replacement.target, data_path, &entry);
    if (status == PENNA_OK)
        status = read_series(replacement.target, &text);
    if (status == PENNA_OK)
        status = rewrite(&replacement, text ? text : empty_series, &entry);
    pgas_replacement_end(&replacement);
    free(text);
    return status;
}
