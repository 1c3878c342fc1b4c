#include "decomp/platform/paths.h"

#include "pgas/base/status.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool is_one_of(const char *setting, const char *const words[])
{
    while (*words && strcasecmp(setting, *words) != 0)
        words++;
    return *words != NULL;
}

bool path_means_default(const char *setting)
{
    return is_one_of(setting, (const char *[]){"auto", "default", "on", "yes", "true", "1", NULL});
}

bool path_means_off(const char *setting)
{
    return is_one_of(setting, (const char *[]){"off", "no", "none", "false", "0", NULL});
}

int path_expand(const char *setting, char path[PATH_MAX])
{
    const char *home = getenv("HOME");
    const bool in_home = home && *home && setting[0] == '~' && (setting[1] == '/' || setting[1] == '\0');

    return snprintf(path, PATH_MAX, "%s%s", in_home ? home : "", setting + in_home);
}

bool cache_locate(const char *setting, const char *name, char path[PATH_MAX])
{
    const char *folder = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    int length = 0;

    if (path_means_off(setting))
        return false;
    if (!path_means_default(setting))
        length = path_expand(setting, path);
    else if (folder && *folder == '/')
        length = snprintf(path, PATH_MAX, "%s/penna/%s", folder, name);
    else if (home && *home)
        length = snprintf(path, PATH_MAX, "%s/.cache/penna/%s", home, name);
    if (length >= PATH_MAX)
        pgas_warn("the %s cache's path is too long: %.100s...", name, path);
    return length > 0 && length < PATH_MAX;
}

void cache_make_folders(const char *path)
{
    char folder[PATH_MAX];

    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        mkdir(folder, 0777);
    }
}
