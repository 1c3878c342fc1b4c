/* Finding a rank's port: what it and the machine's other ranks have, and where that lies. */
#ifndef PGAS_NETWORK_PORT_H
#define PGAS_NETWORK_PORT_H

#include "pgas/heap/windows.h"
#include "pgas/transports/adapters.h"

/** Local. Sets the localities of the @p ports: to the device's GPU if that can be located, else to the cores.
 */
void pgas_ports_locate(struct pgas_ports *ports, const struct pgas_device *device,
                       const struct pgas_locator *locator);

/** Collective. Locates this rank's @p ports, of which it has one or more, and gives it one of them. */
penna_status pgas_port_choose(const struct pgas_windows *windows, struct pgas_ports *ports,
                              struct pgas_port *port);

#endif
