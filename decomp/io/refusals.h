/* Writes that were refused, and whether the file may still replace the old one. */
#ifndef DECOMP_IO_REFUSALS_H
#define DECOMP_IO_REFUSALS_H

#include "decomp/io/file.h"

/** On rank 0. Remembers that a dataset was refused, with this thread's message, which it leaves as it is. */
void file_note_refusal(penna_file *file, const char *name);

/** Forgets those of that name, which has now been written. */
void file_forget_refusal(penna_file *file, const char *name);

/** With the store closed. Fails if replacing the old file would lose a dataset that the caller meant to
 * renew. */
penna_status file_check_refusals(penna_file *file);

#endif
