/* Making lanes to peers, and trading the keys of segments with them. */
#ifndef PGAS_NETWORK_PEERS_H
#define PGAS_NETWORK_PEERS_H

#include "pgas/network/network.h"

/** Local. From now on, each segment that comes or goes does so for the peers too. */
void pgas_peers_open(struct pgas_network *network);

/** Local. Drops every lane, key and registration. */
void pgas_peers_close(struct pgas_network *network);

/** Local. Whether the transport can register that segment. */
penna_status pgas_peers_try_enrolling(const struct pgas_network *network, int window);

#endif
