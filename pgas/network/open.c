/* Choosing a transport between nodes, and opening the network on it. */
#include "pgas/base/agree.h"
#include "pgas/network/descriptor_limit.h"
#include "pgas/network/peers.h"
#include "pgas/network/port.h"
#include "pgas/network/probe.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const struct pgas_net_ops pgas_net_verbs;
extern const struct pgas_net_ops pgas_net_ucx;
extern const struct pgas_net_ops pgas_net_ofi;

const struct pgas_net_transport pgas_net_transports[PGAS_NET_TRANSPORTS] = {
#if PENNA_HAVE_VERBS
    {"verbs", &pgas_net_verbs},
#else
    {"verbs", NULL},
#endif
#if PENNA_HAVE_UCX
    {"ucx", &pgas_net_ucx},
#else
    {"ucx", NULL},
#endif
#if PENNA_HAVE_LIBFABRIC
    {"ofi", &pgas_net_ofi},
#else
    {"ofi", NULL},
#endif
};

/* For a transport's own queues and listening sockets. */
enum { DESCRIPTORS_TO_OPEN = 8 };

/** The state of pgas_network_open(). */
struct opening {
    struct pgas_network *network;
    const struct pgas_settings *settings;
    struct pgas_ports ports;
    struct pgas_error unused_adapter; /* why a transport that found its adapters is not in use */
};

static void poll_network(void *network)
{
    pgas_network_poll(network);
}

/** Local. Why this rank does not try the transport, or NULL. */
static const char *why_skip(const struct pgas_network *network, const struct pgas_net_transport *row,
                            const char *wanted)
{
    const bool named = strcmp(wanted, row->name) == 0;

    if (!row->ops)
        return "Penna was built without it";
    if (!named && (network->ops || strcmp(wanted, "auto") != 0))
        return "PENNA_TRANSPORT chose otherwise";
    return named ? NULL : row->ops->not_auto;
}

/** Collective. Opens the transport on the network's port, and leaves what it found in the note. */
static penna_status start(struct pgas_network *network, const struct pgas_net_ops *ops,
                          const struct pgas_settings *settings)
{
    struct pgas_group *group = network->windows->group;
    pthread_mutexattr_t recursive;

    pthread_mutexattr_init(&recursive);
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&network->lock, &recursive);
    pthread_mutexattr_destroy(&recursive);
    network->ops = ops;
    network->registrations = pgas_calloc(PGAS_MAX_WINDOWS, sizeof(void *));

    penna_status status =
        network->registrations ? pgas_check_descriptors(ops->name, DESCRIPTORS_TO_OPEN) : PENNA_NO_MEMORY;
    if (status == PENNA_OK)
        status = ops->open(settings, network->windows->device, &network->port, &network->state, network->note,
                           PGAS_MESSAGE_BYTES);
    status = pgas_agree(group, status);
    if (status == PENNA_OK)
        status = pgas_lane_probe_open(network);
    if (status != PENNA_OK)
        return status;
    pgas_peers_open(network);
    group->poll = poll_network;
    group->network = network;
    return PENNA_OK;
}

/** Local. Whether the adapter should read and write the GPU's heap, and can register its first segment. */
static penna_status check_gpudirect(const struct opening *opening)
{
    const struct pgas_network *network = opening->network;
    const struct pgas_device *device = network->windows->device;

    if (opening->settings->gpudirect == PGAS_NEVER)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "PENNA_GPUDIRECT is off");
    if (!network->ops->reg_device)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "this transport takes host memory alone");
    if (opening->settings->gpudirect == PGAS_BY_RULE && opening->ports.near_gpu &&
        !pgas_port_suits_gpudirect(&network->port, device->coherent))
        return PGAS_FAIL(PENNA_UNSUPPORTED,
                         "GPU %s is too far from %s on PCIe; PENNA_GPUDIRECT=yes takes it all the same",
                         device->pci_address, network->port.adapter);
    return pgas_peers_try_register(network, 0);
}

/** Collective. */
static penna_status probe_gpudirect(struct pgas_network *network)
{
    const penna_status status = pgas_peers_try_ring(network);

    if (status != PENNA_SYSTEM_ERROR)
        return status;
    return PGAS_FAIL(
        status,
        "%s; PCIe access control (ACS) or an IOMMU may keep the adapter from GPU memory: have them "
        "turned off, or set PENNA_GPUDIRECT=no",
        pgas_message());
}

static bool is_fatal(penna_status status)
{
    return status == PENNA_NO_MEMORY || status == PENNA_TIMED_OUT;
}

/** Collective. Opens the transport afresh, since a failed probe may have left work in it. */
static penna_status restart_on_host(struct pgas_network *network, const struct pgas_settings *settings)
{
    const struct pgas_net_ops *ops = network->ops;
    const struct pgas_port port = network->port;

    pgas_network_close(network);
    network->port = port;
    network->windows->must_pin = true;
    return start(network, ops, settings);
}

/** Collective. Picks GPUDirect or pinned host memory. Under "auto", NCCL is preferred to the latter. */
static penna_status route_gpu(const struct opening *opening)
{
    struct pgas_network *network = opening->network;
    const struct pgas_group *group = network->windows->group;
    const penna_status checked = pgas_agree(network->windows->group, check_gpudirect(opening));
    struct pgas_error refusal = {0};
    penna_status status = PENNA_OK;

    pgas_error_keep(&refusal, checked == PENNA_OK ? probe_gpudirect(network) : checked);
    if (checked == PENNA_OK && is_fatal(refusal.status))
        return refusal.status;
    if (refusal.status != PENNA_OK && strcmp(opening->settings->transport, network->ops->name) != 0)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "it has no GPUDirect: %s", refusal.message);
    if (refusal.status != PENNA_OK && checked == PENNA_OK && group->rank == 0)
        pgas_warn("GPUDirect has failed, so cells between nodes go through host memory, which is slower: %s",
                  refusal.message);
    if (refusal.status != PENNA_OK)
        status = restart_on_host(network, opening->settings);

    const size_t length = strlen(network->note);
    snprintf(network->note + length, PGAS_MESSAGE_BYTES - length, "; %s%s",
             refusal.status == PENNA_OK ? "GPUDirect" : "through host memory: ", refusal.message);
    return status == PENNA_OK ? pgas_group_health(group) : status;
}

/** Collective, once every rank has listed its ports. Leaves the network closed if it fails. */
static penna_status open_transport(struct opening *opening, const struct pgas_net_ops *ops, char *note)
{
    struct pgas_network *network = opening->network;
    const bool on_gpu = network->windows->transport->enable_rdma != NULL;
    penna_status status =
        ops->list_ports ? pgas_port_choose(network->windows, &opening->ports, &network->port) : PENNA_OK;

    network->note = note;
    if (status == PENNA_OK)
        status = start(network, ops, opening->settings);
    if (status == PENNA_OK && on_gpu)
        status = route_gpu(opening);
    if (status == PENNA_OK)
        return PENNA_OK;

    struct pgas_error error = {0};
    pgas_error_keep(&error, status);
    if (opening->unused_adapter.status == PENNA_OK && !(on_gpu && opening->settings->gpudirect == PGAS_NEVER))
        pgas_error_keep(&opening->unused_adapter, PGAS_FAIL(status, "%s: %s", ops->name, error.message));
    pgas_network_close(network);
    return pgas_error_take(&error);
}

/** Collective. Leaves the outcome in the transport's @p note. */
static penna_status try_open(struct opening *opening, const struct pgas_net_transport *row, char *note)
{
    const struct pgas_windows *windows = opening->network->windows;
    const struct pgas_settings *settings = opening->settings;
    const char *why_not = why_skip(opening->network, row, settings->transport);
    penna_status status = why_not ? PGAS_FAIL(PENNA_UNSUPPORTED, "%s", why_not) : PENNA_OK;

    opening->ports = (struct pgas_ports){0};
    if (status == PENNA_OK && row->ops->list_ports)
        status = row->ops->list_ports(settings, windows->device, &opening->ports);
    status = pgas_agree(windows->group, status);
    if (status == PENNA_OK)
        status = open_transport(opening, row->ops, note);
    if (status == PENNA_OK)
        return PENNA_OK;
    snprintf(note, PGAS_MESSAGE_BYTES, "%s", pgas_message());
    if (is_fatal(status))
        return status;
    if (strcmp(settings->transport, row->name) == 0)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "PENNA_TRANSPORT is %s, which cannot run: %s",
                         settings->transport, pgas_message());
    return PENNA_OK;
}

penna_status pgas_network_open_among(struct pgas_network *network, struct pgas_windows *windows,
                                     const struct pgas_settings *settings,
                                     const struct pgas_net_transport transports[PGAS_NET_TRANSPORTS])
{
    const struct pgas_group *group = windows->group;
    struct opening opening = {.network = network, .settings = settings};
    bool known = strcmp(settings->transport, "auto") == 0 || strcmp(settings->transport, "none") == 0;
    penna_status status = PENNA_OK;

    network->windows = windows;
    network->probe.seconds = settings->probe_timeout;
    for (int i = 0; i < PGAS_NET_TRANSPORTS; i++) {
        known |= strcmp(settings->transport, transports[i].name) == 0;
        snprintf(network->notes[i], sizeof *network->notes, "not needed: all ranks are on one node");
    }
    if (!known)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                         "PENNA_TRANSPORT is \"%s\", and must be auto, none, verbs, ucx or ofi",
                         settings->transport);
    for (int i = 0; i < PGAS_NET_TRANSPORTS && status == PENNA_OK && windows->node->local_size < group->size;
         i++)
        status = try_open(&opening, &transports[i], network->notes[i]);
    network->has_warned = status == PENNA_OK && !network->ops && opening.unused_adapter.status != PENNA_OK;
    if (network->has_warned && group->rank == 0)
        pgas_warn("plans between nodes take another backend than pgas, which may be slower. It cannot use %s",
                  opening.unused_adapter.message);
    return status;
}

penna_status pgas_network_open(struct pgas_network *network, struct pgas_windows *windows,
                               const struct pgas_settings *settings)
{
    return pgas_network_open_among(network, windows, settings, pgas_net_transports);
}

void pgas_network_close(struct pgas_network *network)
{
    if (!network->ops)
        return;
    pgas_peers_close(network);
    pgas_network_close_bounce(network);
    network->windows->group->poll = NULL;
    if (network->state)
        network->ops->close(network->state);
    pgas_lane_probe_close(network);
    free(network->registrations);
    pthread_mutex_destroy(&network->lock);
    network->registrations = NULL;
    network->state = NULL;
    network->port = (struct pgas_port){0};
    network->ops = NULL;
}
