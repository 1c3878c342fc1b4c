/* An open file. */
#ifndef DECOMP_IO_FILE_H
#define DECOMP_IO_FILE_H

#include "decomp/context/layout.h"
#include "decomp/io/background.h"
#include "decomp/io/xdmf.h"
#include "pgas/base/replacement.h"

/** A dataset that the caller meant to write, or in a raw file an attribute too. */
struct refused_dataset {
    char name[LONGEST_NAME + 1];
    char message[PGAS_MESSAGE_BYTES];
};

struct penna_file {
    struct object object;
    const struct store *store;
    void *state;        /* the store's */
    bool is_open;       /* in the store, on this rank */
    bool needs_close;   /* it is being written, and the solver has neither closed nor discarded it */
    bool shared;        /* by all ranks; otherwise rank 0 alone touches it */
    bool is_collective; /* all have it open for writing over MPI-IO */
    bool writes;
    penna_file_options options;
    char path[PATH_MAX];
    char series[PATH_MAX];
    int64_t position;              /* of the next call, if it is raw */
    int64_t bytes;                 /* written, at least: a node may be late to see what others have written */
    struct background *background; /* NULL unless this rank writes so */
    struct pgas_error write_error; /* the first write that failed */

    /* On rank 0. */
    struct pgas_replacement replacement; /* the temporary file, which is renamed to `path` on closing */
    struct xdmf xdmf;
    struct refused_dataset *refused;
    size_t refused_count;
    size_t refused_capacity;
    struct pgas_error lost_refusal; /* one that there was no memory to list */
};

static inline struct pgas_group *file_group(const penna_file *file)
{
    return &file->object.context->platform.group;
}

/** Closing anything in a file that all ranks write is collective, which a failed context cannot do. */
static inline bool file_can_close(const penna_file *file)
{
    return file->is_open && !(file->is_collective && *file_group(file)->failure);
}

/** Local. On rank 0, fails unless the disk has room for so many more @p bytes. HDF5 does not always survive a
 *  write that fails, least of all in parallel, so a full disk is best found beforehand. */
penna_status file_make_room(penna_file *file, int64_t bytes);

/** Local. Counts so many @p bytes that a call has written, or read. */
void file_advance(penna_file *file, int64_t bytes);

#endif
