/* Getting a plan's programs on all ranks. One rank finds each in the kernel cache, or compiles and stores it,
 * and then broadcasts it. So the file system sees one reader or writer, however many ranks there are. */
#ifndef DECOMP_COMPILE_PROGRAMS_H
#define DECOMP_COMPILE_PROGRAMS_H

#include "decomp/compile/compiler.h"

/** Adds a line to the program's parameters. After a failure, which it keeps in @p status, it does nothing. */
__attribute__((format(printf, 3, 4))) void program_define(struct program *program, penna_status *status,
                                                          const char *format, ...);

/** Collective, with one status on all ranks, which all have the same @p count. Loads those that have a file.
 * @p status is the caller's so far. */
penna_status programs_load(struct platform *platform, struct program programs[], int count,
                           penna_status status);

/** Takes a zeroed or half-made program too, and leaves it zeroed. */
void program_release(const struct platform *platform, struct program *program);

#endif
