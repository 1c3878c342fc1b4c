/* What start-up finds that bears on the choice of a backend. These are pure functions, so that tests can
 * describe any machine. */
#ifndef DECOMP_BACKENDS_FINDINGS_H
#define DECOMP_BACKENDS_FINDINGS_H

#include <stdbool.h>
#include <stdint.h>

/** A network that is faster than TCP. */
enum fast_network { NETWORK_NONE, NETWORK_VERBS, NETWORK_EFA, NETWORK_SLINGSHOT };

/** What decides the network that NCCL takes. */
struct nccl_setup {
    bool names_sockets; /* by NCCL_NET, */
    bool names_another; /* which makes it fail if it cannot have that one */
    bool has_verbs;     /* its own transport for InfiniBand and RoCE can run */
    bool has_plugin;
};

/** What one rank finds. */
struct survey {
    int ranks;
    int machine_ranks;
    int processors;         /* that this rank may run on, */
    int machine_processors; /* and that any rank of its machine may */
    enum fast_network network;
    bool wants_transport; /* between nodes, for `pgas` */
    bool has_transport;
    bool has_proxy;
    struct nccl_setup nccl;
};

/** What follows from that. The job's findings are the largest of each member on any rank. */
struct findings {
    int64_t network; /* that joins the job's machines, if it has several */
    int64_t has_transport;
    int64_t lacks_transport; /* though one is wanted, and there is such a network */
    int64_t proxy_shares_core;
    int64_t nccl_takes_tcp; /* though there is such a network */
};

struct findings findings_of(const struct survey *survey);

#endif
