#include "decomp/copy/host.h"

static void sum_patch(const struct sums *table, const struct patch *patch, char *array, const char *buffer)
{
    int64_t at[4];

    for (at[3] = 0; at[3] < patch->extent[3]; at[3]++)
        for (at[2] = 0; at[2] < patch->extent[2]; at[2]++)
            for (at[1] = 0; at[1] < patch->extent[1]; at[1]++)
                for (at[0] = 0; at[0] < patch->extent[0]; at[0]++)
                    sum_one(table, patch, at, array, buffer);
}

penna_status host_add(const struct sums_run *run, void *stream)
{
    (void)stream;
    for (int field = 0; field < run->fields; field++)
        for (int64_t i = 0; i < run->table.patch_count; i++)
            sum_patch(&run->table, &run->table.patches[i], run->arrays[field],
                      run->buffer + field * run->field_bytes);
    return PENNA_OK;
}
