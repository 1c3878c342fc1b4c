/* Compiled kernels on disk, one to a file. A file holds its key, a zero, the image, and its digest.
 * Any that is not whole is a miss, and is replaced. The @p setting is PENNA_KERNEL_CACHE. */
#ifndef DECOMP_COMPILE_KERNEL_CACHE_H
#define DECOMP_COMPILE_KERNEL_CACHE_H

#include "decomp/compile/compiler.h"

bool kernel_cache_find(const char *setting, const char *key, struct image *image);

/** Readers see no file or a whole one, whoever else writes. A failure is only a warning, given once. */
void kernel_cache_store(const char *setting, const char *key, const struct image *image);

/** Reads a regular file, and puts a zero after it. False if it cannot. */
bool image_read(const char *path, struct image *image);

#endif
