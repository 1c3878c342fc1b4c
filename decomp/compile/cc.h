/* The host's C compiler, which makes a shared library of a program. */
#ifndef DECOMP_COMPILE_CC_H
#define DECOMP_COMPILE_CC_H

#include "decomp/compile/compiler.h"

/** Runs @p command, a compiler and its options with NULL at the end, in a folder that has the program's own
 *  texts and penna_point.h. The file to compile is its standard input. */
penna_status cc_compile(const char *const command[], const struct program *program, struct image *image);

penna_status cc_load(const struct image *image, struct program *program);
void cc_unload(struct program *program);

#endif
