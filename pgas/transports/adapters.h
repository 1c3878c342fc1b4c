/* Which of a machine's adapter ports each of its ranks takes, as pure functions of what they have found. */
#ifndef PGAS_TRANSPORTS_ADAPTERS_H
#define PGAS_TRANSPORTS_ADAPTERS_H

#include "pgas/transports/locality.h"

enum { PGAS_MOST_PORTS = 64 };

struct pgas_port {
    char adapter[64]; /* as its driver and PENNA_ADAPTERS name it */
    int32_t megabits; /* in a second; 0 if that is not known */
    uint8_t number;
    bool is_infiniband;
    bool gpudirect_through_cpu; /* the machines of its network are built for that */
    uint8_t locality;           /* to the rank's GPU, or else to its cores */
};

/** The active ports that one rank may use. */
struct pgas_ports {
    int count;
    bool near_gpu; /* their localities are to a GPU */
    struct pgas_port list[PGAS_MOST_PORTS];
};

/** Whether a comma-separated @p list allows @p name. A leading ^ makes it exclude, and "auto" allows all. */
bool pgas_adapter_is_allowed(const char *list, const char *name);

/** The speed of a link, from the codes that ibv_query_port() gives for its lanes' rate and their number. */
int32_t pgas_link_megabits(unsigned rate, unsigned width);

/** Gives each of a machine's @p count @p ranks the index of one of its ports, of which it has one or more.
 *
 *  A rank considers its fastest ports, InfiniBand before Ethernet. Of those it keeps to the ones behind its
 *  GPU's PCIe switch, or else on its GPU's NUMA node, or else in its package, if there are any. The ranks
 *  share those ports out evenly, and the nearer a rank is to a port, the sooner it gets it. */
penna_status pgas_ports_assign(const struct pgas_ports ranks[], int count, int chosen[]);

/** Whether a GPU is near enough for GPUDirect: many processors forward traffic between PCIe devices slowly.
 *  One that is @p coherent has its own link to the processor, as in Grace Hopper. */
bool pgas_port_suits_gpudirect(const struct pgas_port *port, bool coherent);

#endif
