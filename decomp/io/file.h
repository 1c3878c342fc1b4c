/* An open file. */
#ifndef DECOMP_IO_FILE_H
#define DECOMP_IO_FILE_H

#include "decomp/context/layout.h"
#include "decomp/io/xdmf.h"
#include "pgas/base/replacement.h"

struct penna_file {
    struct object object;
    const struct store *store;
    void *state;      /* the store's */
    bool is_open;     /* in the store, on this rank */
    bool needs_close; /* it is being written, and the solver has neither closed nor discarded it */
    bool shared;      /* by all ranks; otherwise rank 0 alone has it open */
    bool writes;
    penna_file_options options;
    char path[PATH_MAX];
    struct pgas_error write_error; /* the first write that failed */

    /* On rank 0. */
    struct pgas_replacement replacement; /* the temporary file, which is renamed to `path` on closing */
    int64_t bytes; /* in it, at least: this node may be late to see what others have written */
    struct xdmf xdmf;
};

static inline struct pgas_group *file_group(const penna_file *file)
{
    return &file->object.context->platform.group;
}

/** Closing anything in a file that all ranks write is collective, which a failed context cannot do. */
static inline bool file_can_close(const penna_file *file)
{
    return file->is_open && !(file->shared && file->writes && *file_group(file)->failure);
}

/** Local. On rank 0, fails unless the disk has room for so many more @p bytes. HDF5 does not always survive a
 *  write that fails, least of all in parallel, so a full disk is best found beforehand. */
penna_status file_make_room(penna_file *file, int64_t bytes);

#endif
