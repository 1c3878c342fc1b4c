#include "decomp/io/refusals.h"

#include <string.h>

void file_note_refusal(penna_file *file, const char *name)
{
    struct pgas_error refusal = {0};

    pgas_error_keep(&refusal, PENNA_INVALID_ARGUMENT);

    struct refused_dataset *list =
        pgas_make_room(file->refused, file->refused_count, &file->refused_capacity, sizeof *list);
    if (list) {
        file->refused = list;
        snprintf(list[file->refused_count].name, sizeof list->name, "%s", name);
        memcpy(list[file->refused_count++].message, refusal.message, sizeof list->message);
    } else {
        file->lost_refusal = refusal;
    }
    pgas_error_take(&refusal);
}

void file_forget_refusal(penna_file *file, const char *name)
{
    for (size_t i = file->refused_count; i-- > 0;)
        if (strcmp(file->refused[i].name, name) == 0)
            file->refused[i] = file->refused[--file->refused_count];
}

/** A raw file does not say what it holds, so it may hold anything. */
static bool old_file_has(const penna_file *file, const char *name)
{
    const struct store *store = file->store;
    struct dataset dataset = {0};
    const bool has = store->open(file->replacement.target, false, MPI_COMM_NULL, file->state) == PENNA_OK &&
                     store->open_dataset(file->state, name, false, &dataset) == PENNA_OK;

    store->close_dataset(file->state);
    store->close(file->state);
    return has;
}

penna_status file_check_refusals(penna_file *file)
{
    for (size_t i = 0; i < file->refused_count; i++) {
        const struct refused_dataset *refused = &file->refused[i];

        if ((file->options.raw || !xdmf_has(&file->xdmf, refused->name)) && old_file_has(file, refused->name))
            return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                             "it lacks the old file's \"%.100s\", which was refused: %s", refused->name,
                             refused->message);
    }
    return pgas_error_take(&file->lost_refusal);
}
