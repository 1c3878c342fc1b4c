/* Where a GPU, an adapter or a rank's cores lie in a machine, and how near two of them are. */
#ifndef PGAS_TRANSPORTS_LOCALITY_H
#define PGAS_TRANSPORTS_LOCALITY_H

#include "pgas/base/status.h"

/** For a NUMA node or a package. The kernel's own -1 is shared by all devices that firmware gives none. */
enum { PGAS_NOT_LOCATED = -2 };

struct pgas_location {
    char pci_path[256]; /* from the host bridge, as "pci0000:16/0000:16:02.0/0000:17:00.0"; empty for cores */
    int numa_node;
    int package;
};

#define PGAS_NOWHERE                           \
    {                                          \
        "", PGAS_NOT_LOCATED, PGAS_NOT_LOCATED \
    }

/** The smallest part of the machine that holds both. Each further bridge that they share adds one. */
enum pgas_locality {
    PGAS_SAME_MACHINE,
    PGAS_SAME_PACKAGE,
    PGAS_SAME_NUMA_NODE,
    PGAS_SAME_HOST_BRIDGE,
    PGAS_SAME_SWITCH,
    PGAS_MOST_LOCALITY = PGAS_SAME_SWITCH + 8
};

int pgas_locality_of(const struct pgas_location *one, const struct pgas_location *other);

/** A way of finding locations. Each call leaves the location as it is if it cannot tell. */
struct pgas_locator {
    void (*adapter)(void *source, const char *name, struct pgas_location *location);
    void (*pci_device)(void *source, const char *address, struct pgas_location *location);
    void (*processor)(void *source, int processor, struct pgas_location *location);
    void (*close)(void *source); /* may be NULL */
    void *source;
};

/** Reads the kernel's files under @p root, which is "/sys". */
struct pgas_locator pgas_sysfs_locator(char *root);

/** Replaces the @p locator if HWLOC_XMLFILE describes the machine. Only in a build with hwloc. */
void pgas_hwloc_locator(struct pgas_locator *locator);

/** The NUMA node and the package that hold all the processors that this thread may run on. */
struct pgas_location pgas_locate_cores(const struct pgas_locator *locator);

#endif
