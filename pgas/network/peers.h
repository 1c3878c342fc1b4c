/* Connecting lanes to peers, and exchanging the remote keys of segments with them. */
#ifndef PGAS_NETWORK_PEERS_H
#define PGAS_NETWORK_PEERS_H

#include "pgas/network/network.h"

/** Local. From now on, the key of each new segment is sent to the peers, and dropped when it closes. */
void pgas_peers_open(struct pgas_network *network);

/** Local. Drops every lane, key and registration. */
void pgas_peers_close(struct pgas_network *network);

/** Local. Whether the transport can register that segment. */
penna_status pgas_peers_try_register(const struct pgas_network *network, int window);

/** Collective, while there are no peers. Connects each rank to the two next to it, which probes its adapter
 *  in both directions, and disconnects them. */
penna_status pgas_peers_try_ring(struct pgas_network *network);

#endif
