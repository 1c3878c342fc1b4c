/* Calling libfabric, and choosing one of its providers and an adapter. */
#ifndef PGAS_TRANSPORTS_OFI_PROVIDER_H
#define PGAS_TRANSPORTS_OFI_PROVIDER_H

#include "pgas/base/library.h"
#include "pgas/base/settings.h"
#include "pgas/transports/adapters.h"

#include <rdma/fabric.h>
#include <rdma/fi_errno.h>

/* Its other calls are inline, and go through the tables of the objects that these return. */
#define OFI_CALLS(ROW) \
    ROW(fi_dupinfo)    \
    ROW(fi_fabric)     \
    ROW(fi_freeinfo)   \
    ROW(fi_getinfo)    \
    ROW(fi_strerror)   \
    ROW(fi_version)

struct ofi_calls {
    OFI_CALLS(PGAS_CALL_MEMBER)
};

/** Valid once ofi_ports_list() has succeeded. */
extern struct ofi_calls ofi;

/** Takes cxi or efa, or else the provider that FI_PROVIDER names if PENNA_TRANSPORT names this transport.
 *  It prefers one that takes GPU memory, if it @p wants_hmem, and then one with atomics. Adds those of its
 *  adapters that the settings allow, or fails if there is none. */
penna_status ofi_ports_list(const struct pgas_settings *settings, bool wants_hmem, struct pgas_ports *ports);

/** Describes one of those. The caller frees the result with fi_freeinfo(). */
penna_status ofi_port_find(const struct pgas_settings *settings, bool wants_hmem,
                           const struct pgas_port *port, struct fi_info **found);

/** As PENNA_ADAPTERS names it. */
const char *ofi_adapter_name(const struct fi_info *info);

#endif
