/* Replacing a file whole or not at all: the new one is written beside it, and renamed over it. */
#ifndef PGAS_BASE_REPLACEMENT_H
#define PGAS_BASE_REPLACEMENT_H

#include "pgas/base/status.h"

#include <limits.h>
#include <stdio.h>

/** Start it zeroed. The message of a failure is the system's reason alone. */
struct pgas_replacement {
    char target[PATH_MAX];    /* with any link followed, so that the link survives */
    char temporary[PATH_MAX]; /* empty unless it is there */
    FILE *file;               /* the temporary one, which others may write by its name too */
    int64_t reserved;
};

/** Makes the temporary file, with the mode of the old one. It refuses one that could not be written. */
penna_status pgas_replacement_begin(struct pgas_replacement *replacement, const char *path);

/** Fails now if the file could not grow to @p bytes, as far as the file system can tell. */
penna_status pgas_replacement_check_room(const struct pgas_replacement *replacement, int64_t bytes);

/** The same, and takes that room. */
penna_status pgas_replacement_reserve(struct pgas_replacement *replacement, int64_t bytes);

/** Returns once the new file is on the disk. */
penna_status pgas_replacement_flush(struct pgas_replacement *replacement);

/** After that, puts it in the old one's place. */
penna_status pgas_replacement_commit(struct pgas_replacement *replacement);

/** Follows every begin. Removes the new file, unless it was committed. */
void pgas_replacement_end(struct pgas_replacement *replacement);

#endif
