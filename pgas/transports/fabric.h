/* Mapping memory across machines, as the GPUs of one NVLink domain can. */
#ifndef PGAS_TRANSPORTS_FABRIC_H
#define PGAS_TRANSPORTS_FABRIC_H

#include "pgas/base/group.h"
#include "pgas/memory/space.h"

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

/** Collective. Sets @p domain to the lowest rank whose memory this one can map, by trying segments of @p
 * bytes. Fails on all ranks if any is granted no handle. */
penna_status pgas_fabric_find_domain(const struct pgas_fabric *fabric, struct pgas_group *group,
                                     const struct pgas_device *device, size_t bytes, int *domain);

#endif
