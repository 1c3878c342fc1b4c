#include "decomp/profile/profile.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

penna_status profile_add(struct profile *profile, struct record **record)
{
    struct platform *platform = profile->platform;

    *record = NULL;
    if (!platform->settings.profile)
        return PENNA_OK;

    const struct clock *clock = platform->memory->clock;
    struct record *made = pgas_calloc(1, sizeof *made);
    penna_status status = made ? stopwatch_open(&made->calls, clock, made->name) : PENNA_NO_MEMORY;
    if (status == PENNA_OK)
        status = stopwatch_open(&made->finishes, clock, made->name);
    status = pgas_agree(&platform->group, status);
    if (status != PENNA_OK) {
        profile_retire(made);
        free(made);
        return status;
    }
    made->number = ++profile->numbers;
    made->next = profile->records;
    *record = profile->records = made;
    return PENNA_OK;
}

void profile_name(struct record *record, const char *operation, const char *type, const int64_t dims[3])
{
    record->operation = operation;
    snprintf(record->type, sizeof record->type, "%s", type);
    memcpy(record->dims, dims, sizeof record->dims);
    snprintf(record->name, sizeof record->name, "penna %s %lld", record->operation,
             (long long)record->number);
}

void profile_retire(struct record *record)
{
    if (!record)
        return;
    stopwatch_close(&record->calls);
    stopwatch_close(&record->finishes);
    record->retired = true;
}

void profile_free_retired(struct profile *profile)
{
    for (struct record **link = &profile->records; *link;) {
        struct record *record = *link;

        if (record->retired) {
            *link = record->next;
            free(record);
        } else {
            link = &record->next;
        }
    }
}
