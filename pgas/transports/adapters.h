/* Which of a node's adapter ports a rank takes. */
#ifndef PGAS_TRANSPORTS_ADAPTERS_H
#define PGAS_TRANSPORTS_ADAPTERS_H

#include "pgas/base/status.h"

struct pgas_port {
    const char *adapter; /* as verbs names it */
    int merit;           /* of its link */
    int nearness;        /* higher for the nearer; set in choosing */
    void *device;        /* these two are the transport's */
    uint8_t number;
};

/** Where a rank runs. */
struct pgas_seat {
    int place; /* among the ranks of its node */
    unsigned processor;
    unsigned numa_node;
};

/** Of @p count ports, one or more, which it overwrites: those of most merit, of those the nearest, and of
 * those one by the rank's place, so that ranks share them out. */
struct pgas_port pgas_port_choose(struct pgas_port ports[], int count, struct pgas_seat seat);

/** Sets each port's nearness. False if it cannot tell. Only in a build with hwloc. */
bool pgas_ports_rate_by_hwloc(struct pgas_port ports[], int count, struct pgas_seat seat);

#endif
