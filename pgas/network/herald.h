/* Carrying alarms and pulses between nodes, so that ranks far from a silent one name it too. */
#ifndef PGAS_NETWORK_HERALD_H
#define PGAS_NETWORK_HERALD_H

#include "pgas/network/network.h"

/** Under the network's lock. Takes up a peer's alarm, and tells all peers of what is new on this rank. */
void pgas_herald(struct pgas_network *network);

#endif
