#include "decomp/backends/findings.h"

static bool nccl_takes_tcp(const struct nccl_setup *nccl, enum fast_network network)
{
    if (nccl->names_sockets || nccl->names_another)
        return nccl->names_sockets;
    return !nccl->has_plugin && !(network == NETWORK_VERBS && nccl->has_verbs);
}

/** A rank that waits for its GPU spins, and a proxy on the same processor then polls once in a time slice. */
static bool has_two_processors(const struct survey *survey)
{
    return survey->processors >= 2 && survey->machine_processors >= 2 * survey->machine_ranks;
}

struct findings findings_of(const struct survey *survey)
{
    const enum fast_network network = survey->machine_ranks < survey->ranks ? survey->network : NETWORK_NONE;

    return (struct findings){
        .network = network,
        .has_transport = survey->has_transport,
        .lacks_transport = network != NETWORK_NONE && survey->wants_transport && !survey->has_transport,
        .proxy_shares_core = survey->has_proxy && !has_two_processors(survey),
        .nccl_takes_tcp = network != NETWORK_NONE && nccl_takes_tcp(&survey->nccl, network),
    };
}
