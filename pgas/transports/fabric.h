/* Mapping memory across machines, as the GPUs of one NVLink domain can. */
#ifndef PGAS_TRANSPORTS_FABRIC_H
#define PGAS_TRANSPORTS_FABRIC_H

#include "pgas/transports/node.h"

/** Names a segment, for as long as its owner has it mapped. */
struct pgas_fabric_handle {
    unsigned char bytes[64];
};

struct pgas_fabric {
    /** Makes a segment, and maps it. */
    penna_status (*create)(const struct pgas_device *device, size_t bytes, struct pgas_fabric_handle *handle,
                           char **base);
    /** Fails for a segment of another domain. */
    penna_status (*map)(const struct pgas_device *device, const struct pgas_fabric_handle *handle,
                        size_t bytes, char **base);
    void (*unmap)(char *base, size_t bytes);
};

/** Collective over the node's group, in a fixed number of steps. Gives all members the @p domain: the first
 *  rank of the first node whose memory theirs can map, as tried with segments of @p bytes. A node in which a
 *  rank is granted no handle stays by itself, and that rank has the @p refusal. */
penna_status pgas_fabric_find_domain(const struct pgas_fabric *fabric, const struct pgas_node *node,
                                     const struct pgas_device *device, size_t bytes, int *domain,
                                     struct pgas_error *refusal);

#endif
