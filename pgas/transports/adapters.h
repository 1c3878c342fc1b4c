/* Which of a node's adapter ports a rank takes. */
#ifndef PGAS_TRANSPORTS_ADAPTERS_H
#define PGAS_TRANSPORTS_ADAPTERS_H

#include "pgas/base/status.h"

struct pgas_port {
    const char *adapter; /* as its driver names it */
    int score;           /* higher for a better link */
    int locality;        /* higher for one nearer the rank; set by pgas_port_choose() */
    void *device;        /* these two are the transport's */
    uint8_t number;
};

/** Where a rank runs. */
struct pgas_affinity {
    int local_rank;
    unsigned processor;
    unsigned numa_node;
};

/** Whether a comma-separated @p list allows @p name. A leading ^ makes it exclude, and "auto" allows all. */
bool pgas_adapter_is_allowed(const char *list, const char *name);

/** Chooses among @p count ports, one or more, which it overwrites: by score, then by locality, and then by
 *  local rank, so that ranks spread over equal ports. */
struct pgas_port pgas_port_choose(struct pgas_port ports[], int count, struct pgas_affinity affinity);

/** Sets each port's locality. False if it cannot tell. Only in a build with hwloc. */
bool pgas_ports_rate_by_hwloc(struct pgas_port ports[], int count, struct pgas_affinity affinity);

#endif
