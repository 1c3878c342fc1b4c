#include "autotune/rules.h"

#include "decomp/context/options.h"

#include <fnmatch.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { USUAL_TRIALS = 11 };

static bool matches(const char *pattern, const char *name)
{
    return strcmp(pattern, "auto") == 0 || fnmatch(pattern, name, FNM_CASEFOLD) == 0;
}

/** A backend that this build lacks is no mistake, so that one list can serve every machine. */
static bool is_known(const char *pattern)
{
    const char *const *name = backend_names;

    while (*name && !matches(pattern, *name))
        name++;
    return *name != NULL;
}

static backend_set matching(const struct platform *platform, const char *pattern)
{
    backend_set set = 0;

    for (int row = 0; backends[row]; row++)
        if (backend_serves(backends[row], platform) && matches(pattern, backends[row]->name))
            set |= 1U << row;
    return set;
}

penna_status backends_listed(const struct platform *platform, const char *name, const char *list,
                             backend_set *set)
{
    const char *next = list + strspn(list, " ");
    const bool excludes = *next == '^';

    *set = 0;
    for (next += excludes; *(next += strspn(next, " ,")); next += strcspn(next, " ,")) {
        char pattern[64];

        snprintf(pattern, sizeof pattern, "%.*s", (int)strcspn(next, " ,"), next);
        if (!is_known(pattern))
            return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%s is \"%.200s\", and no backend is called %s", name,
                             list, pattern);
        *set |= matching(platform, pattern);
    }
    if (excludes)
        *set = matching(platform, "*") & ~*set;
    if (*set == 0)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%s is \"%.200s\", which leaves no backend for %s memory",
                         name, list, platform->team.space->name);
    return PENNA_OK;
}

int backend_called(backend_set set, const char *name)
{
    for (int row = 0; backends[row]; row++)
        if (set >> row & 1 && strcmp(backends[row]->name, name) == 0)
            return row;
    return -1;
}

static penna_status read_backends(const struct platform *platform, const char *list, backend_set *set)
{
    const struct library_settings *settings = &platform->settings;

    if (list && *list)
        return backends_listed(platform, "backends", list, set);
    if (strcmp(settings->tune_backends, "auto") != 0)
        return backends_listed(platform, "PENNA_TUNE_BACKENDS", settings->tune_backends, set);
    return backends_listed(platform, "PENNA_BACKEND", settings->backend, set);
}

static penna_status read_range(penna_status status, const char *name, const int32_t given[2],
                               pgas_range setting, pgas_range *range)
{
    *range = given[0] || given[1] ? (pgas_range){given[0], given[1]} : setting;
    range->most = range->most ? range->most : INT32_MAX;
    if (status == PENNA_OK && (range->least < 0 || range->most < range->least))
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%s is from %d to %d, which is no range", name, given[0],
                         given[1]);
    return status;
}

static void add_to_signature(const struct rules *rules, struct pgas_signature *signature)
{
    for (int side = 0; side < 2; side++)
        pgas_signature_add(signature, side ? "columns" : "rows", "%lld to %lld",
                           (long long)rules->parts[side].least, (long long)rules->parts[side].most);
    pgas_signature_add(signature, "even_splits", "%d", rules->even_splits);
    pgas_signature_add(signature, "keep_rank_order", "%d", rules->keep_rank_order);
    pgas_signature_add(signature, "exhaustive", "%d", rules->exhaustive);
    pgas_signature_add(signature, "trials", "%d%s", rules->trials,
                       rules->stops_when_steady ? " at most" : "");
    pgas_signature_add(signature, "seconds", "%.0f microseconds", rules->seconds * 1e6);
    pgas_signature_add(signature, "backends", "the set %#x", rules->backends);
}

penna_status rules_read(const struct platform *platform, const penna_tune_options *given, struct rules *rules,
                        struct pgas_signature *signature)
{
    const struct library_settings *settings = &platform->settings;
    penna_tune_options options;
    penna_status status = OPTIONS_READ(penna_tune_options, given, &options);
    const int64_t trials = options.trials ? options.trials : settings->tune_trials;

    status = require_range(status, options.trials ? "trials" : "PENNA_TUNE_TRIALS", trials, 0, MOST_TRIALS);
    if (status == PENNA_OK && (isnan(options.seconds) || options.seconds < 0))
        status = PGAS_FAIL(PENNA_INVALID_ARGUMENT, "seconds is %g, and must be 0 or more", options.seconds);
    *rules = (struct rules){
        .even_splits = options.even_splits || settings->tune_even,
        .keep_rank_order = options.keep_rank_order != 0,
        .exhaustive = options.exhaustive != 0,
        .trials = trials ? (int)trials : USUAL_TRIALS,
        .stops_when_steady = trials == 0 && !options.exhaustive,
        .seconds = options.seconds != 0 ? options.seconds : settings->tune_seconds,
        .cache = options.cache && *options.cache ? options.cache : settings->tune_cache,
        .report = options.report,
        .data = options.data,
    };
    status = read_range(status, "rows", options.rows, settings->tune_rows, &rules->parts[0]);
    status = read_range(status, "columns", options.columns, settings->tune_columns, &rules->parts[1]);
    if (status == PENNA_OK)
        status = read_backends(platform, options.backends, &rules->backends);
    add_to_signature(rules, signature);
    return status;
}
