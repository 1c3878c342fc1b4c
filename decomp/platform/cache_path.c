#include "decomp/platform/cache_path.h"

#include "pgas/base/arithmetic.h"
#include "pgas/base/status.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool cache_locate(const char *setting, const char *name, char path[PATH_MAX])
{
    static const char *const off_words[] = {"off", "no", "none", "false", "0"};
    const char *folder = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    int length = 0;

    for (int i = 0; i < PGAS_COUNT(off_words); i++)
        if (strcasecmp(setting, off_words[i]) == 0)
            return false;
    if (strcasecmp(setting, "auto") != 0)
        length = snprintf(path, PATH_MAX, "%s", setting);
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
