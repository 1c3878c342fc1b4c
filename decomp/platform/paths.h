/* Paths as people give them, and where Penna keeps files from one run to the next. */
#ifndef DECOMP_PLATFORM_PATHS_H
#define DECOMP_PLATFORM_PATHS_H

#include <limits.h>
#include <stdbool.h>

/** Whether a @p setting that may be a path is a word for "auto" or "yes" instead, or one for "no". */
bool path_means_default(const char *setting);
bool path_means_off(const char *setting);

/** Copies a @p setting, with the user's home for a leading "~", which a quoted one keeps. Returns its length,
 * as snprintf() does. */
int path_expand(const char *setting, char path[PATH_MAX]);

/** Sets @p path from a @p setting: a path, "off", or "auto" for @p name in the user's cache folder.
 *  False if there is to be no cache. */
bool cache_locate(const char *setting, const char *name, char path[PATH_MAX]);

/** Makes the folders above @p path. Opening the file says what is wrong, if anything. */
void cache_make_folders(const char *path);

#endif
