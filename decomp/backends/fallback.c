#include "decomp/backends/fallback.h"

#include <string.h>

static const struct {
    const char *name;
    const char *transport; /* that `pgas` takes on it */
    const char *nccl_needs;
} networks[] = {
    [NETWORK_VERBS] =
        {"InfiniBand or RoCE", "verbs",
         "Give it libibverbs and /dev/infiniband, and leave NCCL_IB_DISABLE and NCCL_NET unset"},
    [NETWORK_EFA] = {"EFA", "ofi",
                     "Put its plug-in (aws-ofi-nccl) on LD_LIBRARY_PATH as libnccl-net.so, or name it in "
                     "NCCL_NET_PLUGIN, and do not set NCCL_NET to Socket"},
    [NETWORK_SLINGSHOT] = {"Slingshot", "ofi",
                           "Put its plug-in (aws-ofi-nccl) on LD_LIBRARY_PATH as libnccl-net.so, or name it "
                           "in NCCL_NET_PLUGIN, and do not set NCCL_NET to Socket"},
};

bool fallback_should_warn(struct platform *platform, int cause)
{
    const bool is_new = !(platform->warned >> cause & 1);

    platform->warned |= UINT64_C(1) << cause;
    return is_new && platform->group.rank == 0;
}

static const char *note_of(const struct pgas_network *network, const char *transport)
{
    int row = 0;

    while (strcmp(pgas_net_transports[row].name, transport) != 0)
        row++;
    return network->notes[row];
}

bool fallback_describe(const struct platform *platform, enum drawback drawback)
{
    const int64_t network = platform->findings.network;

    switch (drawback) {
    case DRAWBACK_NO_TRANSPORT:
        pgas_describe("the job has %s, but the transport %s cannot run (%.300s). Mend that, or set "
                      "PENNA_TRANSPORT=none to do without it",
                      networks[network].name, networks[network].transport,
                      note_of(&platform->team.network, networks[network].transport));
        return true;
    case DRAWBACK_SHARED_CORE:
        pgas_describe("a rank shares its core with the proxy thread that polls the network, so each message "
                      "waits for a time slice. Give each rank two cores (srun --cpus-per-task=2, or mpirun "
                      "--map-by slot:pe=2), and do not bind its main thread to one of them");
        return true;
    case DRAWBACK_TCP:
        pgas_describe("NCCL would use TCP, and not the job's %s. %s", networks[network].name,
                      networks[network].nccl_needs);
        return true;
    default:
        return false;
    }
}

static void warn(const struct backend *backend, const struct backend *taken, const char *why,
                 const char *remedy)
{
    if (taken == backend)
        pgas_warn("the backend %s is slow here: %s%s", backend->name, why, remedy);
    else if (!taken)
        pgas_warn("tuning leaves out the backend %s: %s%s", backend->name, why, remedy);
    else
        pgas_warn("auto takes the backend %s%s in place of %s: %s%s", taken->name,
                  backend->only_enqueues && !taken->only_enqueues ? ", which no CUDA graph can capture," : "",
                  backend->name, why, remedy);
}

void fallback_warn_of_drawback(struct platform *platform, const struct backend *backend,
                               enum drawback drawback, const struct backend *taken)
{
    if (drawback == DRAWBACK_NO_TRANSPORT && platform->team.network.has_warned)
        return;
    if (fallback_describe(platform, drawback) && fallback_should_warn(platform, (int)drawback))
        warn(backend, taken, pgas_message(), "");
}

static const char *remedy_for(const struct backend *backend, penna_status status)
{
    if (status == PENNA_NO_MEMORY)
        return ". Allow it more memory, or name a backend in PENNA_BACKEND";
    if (backend->uses_nccl)
        return ". NCCL needs libnccl.so.2 on the loader's path, a GPU for each rank, and all of a node's "
               "GPUs "
               "visible to each (srun --gpu-bind=none); NCCL_DEBUG=WARN tells more. Or name a backend in "
               "PENNA_BACKEND";
    return ". Mend that, or name a backend in PENNA_BACKEND";
}

void fallback_warn_of_failure(struct platform *platform, const struct backend *backend,
                              const struct pgas_error *error, const struct backend *taken)
{
    int row = 0;

    if (backend->crosses_network && platform->team.network.has_warned && error->status != PENNA_NO_MEMORY)
        return;
    while (backends[row] != backend)
        row++;
    if (fallback_should_warn(platform, WARNED_OF_FAILURE + row))
        warn(backend, taken, error->message, remedy_for(backend, error->status));
}
