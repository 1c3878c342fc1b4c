/* Ordering on a libfabric endpoint, which all of a rank's lanes share.
 *
 * A provider may place writes in any order, as efa does, and even FI_ORDER_WAW orders only those to the same
 * bytes (fi_endpoint(3)). So every operation asks for FI_DELIVERY_COMPLETE, and a signal or an atomic is
 * posted only once all that went before it on its lane has completed. */
#ifndef PGAS_TRANSPORTS_OFI_LANE_H
#define PGAS_TRANSPORTS_OFI_LANE_H

#include "pgas/transports/net_transport.h"
#include "pgas/transports/ofi_provider.h"

/* A lane posts so many operations at once, of the endpoint's OFI_REQUESTS. The others wait in its backlog,
 * which holds three rounds of PENNA_MAX_FIELDS fields: all that an exchange has in flight. */
enum { OFI_LANE_DEPTH = 64, OFI_REQUESTS = 1024, OFI_BACKLOG = 512 };

struct ofi_key {
    uint64_t key;
    uint64_t origin; /* the address that the provider calls 0, which is 0 itself under FI_MR_VIRT_ADDR */
};

struct ofi_work {
    enum ofi_kind { OFI_PUT, OFI_GET, OFI_SIGNAL, OFI_ATOMIC } kind;
    uint64_t remote; /* as the provider counts */
    uint64_t key;
    uintptr_t local; /* a put's source, or where a get or an atomic leaves its result */
    void *descriptor;
    size_t bytes;   /* that are left */
    uint64_t value; /* of a signal or a fetch-add */
};

/** An operation that the provider has. Its operands lie here, in registered memory, so none is injected. */
struct ofi_request {
    struct fi_context2 context; /* the provider's, under FI_CONTEXT or FI_CONTEXT2 */
    struct ofi_request *next_free;
    struct ofi_lane *lane; /* NULL once that is disconnected */
    enum ofi_kind kind;
    uint64_t value;
};

struct ofi_lane {
    struct pgas_lane base;
    struct ofi_endpoint *endpoint;
    struct ofi_lane *next;
    fi_addr_t peer;
    size_t max_msg;   /* the longest that both ends take */
    bool has_atomics; /* at both ends */
    bool broken;      /* an operation has failed, so no signal may follow */
    int in_flight;
    int depth; /* the most that may be */
    unsigned posted;
    unsigned queued;
    struct ofi_work backlog[OFI_BACKLOG];
};

/** A rank's place in the address vector. */
struct ofi_entry {
    int rank;
    fi_addr_t address;
};

struct ofi_endpoint {
    struct fi_info *info;
    struct fid_fabric *fabric;
    struct fid_domain *domain;
    struct fid_av *av;
    struct fid_cq *cq;
    struct fid_ep *ep;
    int gpu;                /* the CUDA device of the heap */
    const char *no_hmem;    /* why it takes no GPU memory, or NULL */
    uint64_t keys_made;     /* without FI_MR_PROV_KEY */
    struct ofi_lane *lanes; /* the newest first */
    bool must_retry;        /* a lane has found no free request, or no room in the provider's queue */
    struct ofi_entry *entries;
    size_t entry_count;
    size_t entry_capacity;
    struct ofi_request *free_requests;
    struct fid_mr *requests_region;
    struct ofi_request requests[OFI_REQUESTS];
};

/* As struct pgas_net_ops has them. */
penna_status ofi_progress(void *state, int *lost_rank);
penna_status ofi_put(struct pgas_lane *lane, struct pgas_target target, const void *source, void *region,
                     size_t bytes);
penna_status ofi_get(struct pgas_lane *lane, struct pgas_target source, void *into, void *region,
                     size_t bytes);
penna_status ofi_fetch_add(struct pgas_lane *lane, struct pgas_target target, uint64_t value, uint64_t *old,
                           void *region);
penna_status ofi_signal(struct pgas_lane *base, struct pgas_target target, uint64_t value);
penna_status ofi_flush(struct pgas_lane *lane);
bool ofi_is_idle(const struct pgas_lane *base);
bool ofi_has_room(const struct pgas_lane *base);

#endif
