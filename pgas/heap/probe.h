/* Trying a node's mappings before they are trusted. A mapping can succeed, and PCIe's access control or an
 * IOMMU still drop the stores through it. */
#ifndef PGAS_HEAP_PROBE_H
#define PGAS_HEAP_PROBE_H

#include "pgas/heap/windows.h"

struct pgas_probe {
    int first;               /* the lowest of the ranks that this one is to stay with */
    bool is_whole;           /* those are all of its node */
    struct pgas_error cause; /* of a failure that this rank saw, with the remedy */
};

/** Collective over the node's group. Each member maps a segment of every other, and stores a pattern there,
 *  by a kernel if it has a GPU. An island of a node that is `by_fabric` is never divided. PENNA_TIMED_OUT if
 *  a rank's stores to another GPU take over so many @p seconds, after which any call that waits for its GPU
 * may hang. */
penna_status pgas_probe_node(const struct pgas_node *node, const struct pgas_transport *transport,
                             const struct pgas_device *device, double seconds, struct pgas_probe *probe);

#endif
