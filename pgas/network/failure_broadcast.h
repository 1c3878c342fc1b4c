/* Sends failures and heartbeats to remote peers, so that ranks on other nodes blame the right rank too. */
#ifndef PGAS_NETWORK_FAILURE_BROADCAST_H
#define PGAS_NETWORK_FAILURE_BROADCAST_H

#include "pgas/network/network.h"

/** Under the network's lock. Adopts a peer's failure, and sends any new failure or heartbeat to all. */
void pgas_failure_broadcast(struct pgas_network *network);

#endif
