/* The tuning cache's file, like FFTW's wisdom. One rank uses it, and any failure is only a warning. */
#ifndef AUTOTUNE_CACHE_H
#define AUTOTUNE_CACHE_H

#include "autotune/cache_text.h"
#include "decomp/platform/paths.h"

/** Fills in the @p entry that has its key. False if there is none. */
bool cache_find(const char *path, struct entry *entry);

/** Adds @p entry, in place of any with its key. Readers see the old file or the new, whatever happens.
 *  A file that is not a cache of this version is left alone. It waits so many @p seconds for the lock. */
void cache_store(const char *path, const struct entry *entry, const char *remark, double seconds);

#endif
