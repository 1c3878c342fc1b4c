#include "decomp/copy/host.h"
#include "decomp/platform/threads.h"
#include "pgas/base/shares.h"

struct shared_sums {
    const struct sums_run *run;
    int shares;
};

/** The slowest axis that gives even parts, or else the longest. */
static int axis_to_cut(const struct patch *patch, int64_t parts)
{
    int best = 3;

    for (int axis = 2; axis >= 1 && patch->extent[best] < UNITS_TO_BALANCE * parts; axis--)
        if (patch->extent[axis] > patch->extent[best])
            best = axis;
    return best;
}

/** Sums one of a patch's @p parts. The @p index counts modulo their number. */
static void sum_part(const struct sums *table, const struct patch *patch, int64_t index, int64_t parts,
                     char *array, const char *buffer)
{
    int64_t first[4] = {0};
    int64_t end[4] = {patch->extent[0], patch->extent[1], patch->extent[2], patch->extent[3]};
    int64_t at[4];

    if (parts > 1) {
        const int axis = axis_to_cut(patch, parts);

        first[axis] = patch->extent[axis] * (index % parts) / parts;
        end[axis] = patch->extent[axis] * (index % parts + 1) / parts;
    }
    for (at[3] = first[3]; at[3] < end[3]; at[3]++)
        for (at[2] = first[2]; at[2] < end[2]; at[2]++)
            for (at[1] = first[1]; at[1] < end[1]; at[1]++)
                for (at[0] = 0; at[0] < end[0]; at[0]++)
                    sum_one(table, patch, at, array, buffer);
}

/** A share has a part of every patch. The shares take turns, since a small patch has empty parts. */
static void sum_share(const void *data, int thread, int64_t share)
{
    const struct shared_sums *shared = data;
    const struct sums_run *run = shared->run;

    (void)thread;
    for (int field = 0; field < run->fields; field++)
        for (int64_t i = 0; i < run->table.patch_count; i++)
            sum_part(&run->table, &run->table.patches[i], share + field + i, shared->shares,
                     run->arrays[field], run->buffer + field * run->field_bytes);
}

penna_status host_add(const struct sums_run *run, void *stream)
{
    const int64_t bytes = run->table.numbers * (int64_t)pgas_number_bytes(run->table.number) * run->fields;
    const struct shared_sums shared = {run, pgas_shares(run->threads, bytes)};

    (void)stream;
    threads_parallel_for(run->threads, shared.shares, sum_share, &shared);
    return PENNA_OK;
}
