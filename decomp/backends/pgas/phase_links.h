/* The links that each phase concerns, so that its work does not grow with the number of peers. */
#ifndef DECOMP_BACKENDS_PGAS_PHASE_LINKS_H
#define DECOMP_BACKENDS_PGAS_PHASE_LINKS_H

#include "decomp/backends/pgas/protocol.h"
#include "decomp/geometry/traffic.h"

/** A list of all the links, and then one for the packing and one for the unpacking of each round. Each begins
 *  with the peer after this rank, so that ranks do not all store to one at once. */
struct phase_links {
    int32_t *links;
    int32_t *starts; /* of each list, and the end of the last */
};

struct link_span {
    const int32_t *first;
    const int32_t *end;
};

/** From the rounds of the @p channels. Free both members, even after a failure. */
penna_status phase_links_create(struct phase_links *lists, const struct traffic *traffic,
                                const struct channel channels[], int rounds);

/** They include all that the @p phase copies, waits for and signals. */
struct link_span phase_links_of(const struct phase_links *lists, struct phase phase);

#endif
