/* Locations, from the kernel's files. */
#include "pgas/base/arithmetic.h"
#include "pgas/transports/locality.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/** The number that a file begins with. */
static int read_number(const char *folder, const char *name)
{
    char path[PATH_MAX + 32];
    char line[32] = "";
    char *end = NULL;

    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return PGAS_NOT_LOCATED;
    const long number = fgets(line, sizeof line, file) ? strtol(line, &end, 10) : 0;
    fclose(file);
    return end && end != line ? (int)number : PGAS_NOT_LOCATED;
}

static void locate_processor(void *root, int processor, struct pgas_location *location)
{
    char folder[PATH_MAX];
    char pattern[PATH_MAX + 16];
    glob_t found = {0};

    snprintf(folder, sizeof folder, "%s/devices/system/cpu/cpu%d", (const char *)root, processor);
    snprintf(pattern, sizeof pattern, "%s/node[0-9]*", folder);
    location->package = read_number(folder, "topology/physical_package_id");
    if (glob(pattern, 0, NULL, &found) == 0)
        location->numa_node = (int)strtol(found.gl_pathv[0] + strlen(folder) + strlen("/node"), NULL, 10);
    globfree(&found);
}

/** A host bridge's folder is named as "pci0000:16", and may lie below those of other buses. */
static const char *from_host_bridge(const char *path)
{
    for (path = strstr(path, "/pci"); path; path = strstr(path + 1, "/pci"))
        if (path[4 + strspn(path + 4, "0123456789abcdef")] == ':')
            return path + 1;
    return "";
}

static void locate_device(void *root, const char *link, struct pgas_location *location)
{
    char folder[PATH_MAX];

    if (!realpath(link, folder))
        return;

    const int numa_node = read_number(folder, "numa_node");
    if (numa_node >= 0)
        locate_processor(root, read_number(folder, "local_cpulist"), location);
    location->numa_node = numa_node;
    snprintf(location->pci_path, sizeof location->pci_path, "%.255s", from_host_bridge(folder));
}

static void locate_adapter(void *root, const char *name, struct pgas_location *location)
{
    static const char *const classes[] = {"infiniband", "cxi"};
    char link[PATH_MAX];

    for (int i = 0; i < PGAS_COUNT(classes); i++) {
        snprintf(link, sizeof link, "%s/class/%s/%s/device", (const char *)root, classes[i], name);
        locate_device(root, link, location);
    }
}

static void locate_pci_device(void *root, const char *address, struct pgas_location *location)
{
    char link[PATH_MAX];

    snprintf(link, sizeof link, "%s/bus/pci/devices/%s", (const char *)root, address);
    locate_device(root, link, location);
}

struct pgas_locator pgas_sysfs_locator(char *root)
{
    return (struct pgas_locator){locate_adapter, locate_pci_device, locate_processor, NULL, root};
}
