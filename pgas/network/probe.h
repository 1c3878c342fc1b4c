/* Checking that new lanes deliver. PCIe access control or an IOMMU can drop an adapter's writes with no
 * error, and a port can be active and reach nobody. */
#ifndef PGAS_NETWORK_PROBE_H
#define PGAS_NETWORK_PROBE_H

#include "pgas/network/network.h"

/** Collective. Makes a segment for the probes, of the memory that data between nodes will land in. */
penna_status pgas_lane_probe_open(struct pgas_network *network);

/** Local, once the lanes are gone. Takes a network that has no such segment too. */
void pgas_lane_probe_close(struct pgas_network *network);

/** Collective, while connecting. Puts a pattern and a signal on each new lane, and checks those that arrive.
 *  A lane that misses the probe's deadline is PENNA_SYSTEM_ERROR on all ranks, and does not fail the group.
 */
penna_status pgas_lane_probe_run(struct pgas_network *network);

#endif
