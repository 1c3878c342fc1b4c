/* A compiler makes a *program* when a plan is made, with the plan's sizes and the caller's operation in it.
 */
#ifndef DECOMP_COMPILE_COMPILER_H
#define DECOMP_COMPILE_COMPILER_H

#include "decomp/backends/backend.h"

/** Start it zeroed. Its one entry point is called `entry`. */
struct program {
    const char *file;      /* one of sources.h; NULL if there is nothing to compile */
    char *parameters;      /* the text of "parameters.h", which the program owns */
    const char *operation; /* the text of "operation", or NULL */
    int threads;           /* in a block */
    int shared_bytes;      /* of a block, dynamic */

    void *module;
    void *entry;
};

/** What a compiler gives, and the kernel cache keeps. Free `data`. */
struct image {
    char *data;
    size_t bytes;
};

enum { TARGET_BYTES = 96 };

/** All of it is local. */
struct compiler {
    /** Spells all that decides an image, besides the program: the compiler's version, and the processor. */
    void (*describe)(const struct platform *platform, char target[TARGET_BYTES]);
    penna_status (*compile)(const struct platform *platform, const struct program *program,
                            struct image *image);
    penna_status (*load)(const struct image *image, struct program *program);
    void (*unload)(struct program *program);

    /* The rest is NULL if its programs are functions for the host, and not kernels. */
    int (*most_shared_bytes)(const struct platform *platform);
    /** The kernel begins with await_predecessor(). @p arguments point to its parameters. */
    penna_status (*launch)(const struct platform *platform, const struct program *program, int64_t blocks,
                           void *arguments[], void *stream);
};

/** Describes a failure to compile, from the compiler's @p log. A mistake in an operation, such as a missing
 * brace, may show in any file, so any error in a program that has one is the caller's. */
penna_status compiler_failure(const char *compiler, bool blames_operation, const char *log);

#endif
