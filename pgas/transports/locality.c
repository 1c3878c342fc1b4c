#include "pgas/transports/locality.h"

#include "pgas/base/arithmetic.h"

#include <sched.h>

static int count_shared_bridges(const char *one, const char *other)
{
    int count = 0;

    for (; *one && *one == *other; one++, other++)
        count += *one == '/';
    return count;
}

/* The first bridge is the host's, and the second a root port, below which two devices need a switch. */
int pgas_locality_of(const struct pgas_location *one, const struct pgas_location *other)
{
    const int bridges = count_shared_bridges(one->pci_path, other->pci_path);

    if (bridges > 0)
        return (int)min64(PGAS_MOST_LOCALITY, PGAS_SAME_HOST_BRIDGE + bridges - 1);
    if (one->numa_node != PGAS_NOT_LOCATED && one->numa_node == other->numa_node)
        return PGAS_SAME_NUMA_NODE;
    return one->package != PGAS_NOT_LOCATED && one->package == other->package ? PGAS_SAME_PACKAGE
                                                                              : PGAS_SAME_MACHINE;
}

struct pgas_location pgas_locate_cores(const struct pgas_locator *locator)
{
    struct pgas_location all = PGAS_NOWHERE;
    cpu_set_t allowed[8]; /* the kernel refuses a mask that is smaller than its own */
    bool first = true;

    if (sched_getaffinity(0, sizeof allowed, allowed) != 0)
        return all;
    for (int i = 0; i < PGAS_COUNT(allowed) * CPU_SETSIZE; i++) {
        struct pgas_location one = PGAS_NOWHERE;

        if (!CPU_ISSET_S((size_t)i, sizeof allowed, allowed))
            continue;
        locator->processor(locator->source, i, &one);
        all.numa_node = first || all.numa_node == one.numa_node ? one.numa_node : PGAS_NOT_LOCATED;
        all.package = first || all.package == one.package ? one.package : PGAS_NOT_LOCATED;
        first = false;
    }
    return all;
}
