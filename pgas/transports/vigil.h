/* The host's wait for one rank of a heap in host memory, with the pulses of view.h. */
#ifndef PGAS_TRANSPORTS_VIGIL_H
#define PGAS_TRANSPORTS_VIGIL_H

#include "pgas/base/group.h"
#include "pgas/device/view.h"

/** Start it zeroed, and zero it again whenever the awaited work advances. */
struct pgas_vigil {
    struct pgas_patience patience;
    int beats;
    int rank; /* whose pulse was felt */
    uint64_t pulse;
};

/** As pgas_pause(), in a wait for that @p rank. */
bool pgas_vigil_pause(struct pgas_group *group, const struct pgas_view *view, struct pgas_vigil *vigil,
                      int rank);

/** Raises the alarm, unless it is raised already, and passes it on to the node and the network. */
penna_status pgas_vigil_give_up(struct pgas_group *group, const struct pgas_view *view, int silent_rank);

#endif
