/* Choosing a transport between nodes, and opening the network on it. */
#include "pgas/base/agree.h"
#include "pgas/network/peers.h"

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

/** Local. Whether the adapter can read and write the GPU's heap, as its first segment shows. */
static penna_status try_gpudirect(const struct pgas_network *network, const struct pgas_settings *settings)
{
    if (!settings->gpudirect)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "PENNA_GPUDIRECT is off");
    if (!network->ops->reg_device)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "this transport takes host memory alone");
    return pgas_peers_try_register(network, 0);
}

/** Collective. Picks GPUDirect or pinned host memory. Under "auto", NCCL is preferred to the latter. */
static penna_status route_gpu(struct pgas_network *network, const struct pgas_settings *settings, char *note)
{
    const penna_status status = pgas_agree(network->windows->group, try_gpudirect(network, settings));
    const size_t length = strlen(note);

    if (status != PENNA_OK && strcmp(settings->transport, network->ops->name) != 0)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "it has no GPUDirect: %s", pgas_message());
    network->windows->must_pin = status != PENNA_OK;
    snprintf(
        note + length, PGAS_MESSAGE_BYTES - length, "; %s%s",
        status == PENNA_OK ? "GPUDirect" : "through host memory: ", status == PENNA_OK ? "" : pgas_message());
    return pgas_group_health(network->windows->group);
}

/** Collective. Leaves the outcome in the transport's note. */
static penna_status try_open(struct pgas_network *network, int index, const struct pgas_settings *settings)
{
    const struct pgas_net_ops *ops = pgas_net_transports[index].ops;
    const char *why_not = why_skip(network, &pgas_net_transports[index], settings->transport);
    const struct pgas_net_ops *chosen = network->ops;
    void *chosen_state = network->state;
    void *state = NULL;
    penna_status status =
        why_not ? PGAS_FAIL(PENNA_UNSUPPORTED, "%s", why_not)
                : ops->open(settings, network->windows->device, network->windows->node->local_rank, &state,
                            network->notes[index], sizeof *network->notes);

    status = pgas_agree(network->windows->group, status);
    network->ops = ops;
    network->state = state;
    if (status == PENNA_OK && network->windows->transport->enable_rdma)
        status = route_gpu(network, settings, network->notes[index]);
    if (status == PENNA_OK)
        return PENNA_OK;
    network->ops = chosen;
    network->state = chosen_state;
    snprintf(network->notes[index], sizeof *network->notes, "%s", pgas_message());
    if (state)
        ops->close(state);
    if (status == PENNA_NO_MEMORY || status == PENNA_TIMED_OUT)
        return status;
    if (strcmp(settings->transport, pgas_net_transports[index].name) == 0)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "PENNA_TRANSPORT is %s, which cannot run: %s",
                         settings->transport, pgas_message());
    return PENNA_OK;
}

penna_status pgas_network_open(struct pgas_network *network, struct pgas_windows *windows,
                               const struct pgas_settings *settings)
{
    struct pgas_group *group = windows->group;
    bool known = strcmp(settings->transport, "auto") == 0 || strcmp(settings->transport, "none") == 0;
    penna_status status = PENNA_OK;

    network->windows = windows;
    for (int i = 0; i < PGAS_NET_TRANSPORTS; i++) {
        known |= strcmp(settings->transport, pgas_net_transports[i].name) == 0;
        snprintf(network->notes[i], sizeof *network->notes, "not needed: all ranks are on one node");
    }
    if (!known)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                         "PENNA_TRANSPORT is \"%s\", and must be auto, none, verbs, ucx or ofi",
                         settings->transport);
    for (int i = 0; i < PGAS_NET_TRANSPORTS && status == PENNA_OK && windows->node->local_size < group->size;
         i++)
        status = try_open(network, i, settings);
    if (status != PENNA_OK || !network->ops)
        return status;

    pthread_mutexattr_t recursive;
    pthread_mutexattr_init(&recursive);
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&network->lock, &recursive);
    pthread_mutexattr_destroy(&recursive);
    network->registrations = pgas_calloc(PGAS_MAX_WINDOWS, sizeof(void *));
    status = pgas_agree(group, network->registrations ? PENNA_OK : PENNA_NO_MEMORY);
    if (status != PENNA_OK)
        return status;
    pgas_peers_open(network);
    group->poll = poll_network;
    group->network = network;
    return PENNA_OK;
}

void pgas_network_close(struct pgas_network *network)
{
    if (!network->ops)
        return;
    pgas_peers_close(network);
    pgas_network_close_bounce(network);
    network->windows->group->poll = NULL;
    network->ops->close(network->state);
    free(network->registrations);
    pthread_mutex_destroy(&network->lock);
    network->ops = NULL;
}
