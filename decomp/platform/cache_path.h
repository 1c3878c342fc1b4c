/* Where Penna keeps files from one run to the next. */
#ifndef DECOMP_PLATFORM_CACHE_PATH_H
#define DECOMP_PLATFORM_CACHE_PATH_H

#include <limits.h>
#include <stdbool.h>

/** Sets @p path from a @p setting: a path, "off", or "auto" for @p name in the user's cache folder.
 *  False if there is to be no cache. */
bool cache_locate(const char *setting, const char *name, char path[PATH_MAX]);

/** Makes the folders above @p path. Opening the file says what is wrong, if anything. */
void cache_make_folders(const char *path);

#endif
