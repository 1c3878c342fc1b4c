#include "decomp/backends/order.h"

enum drawback backend_drawback(const struct backend *backend, const struct findings *findings,
                               bool crosses_nodes)
{
    if (!crosses_nodes)
        return DRAWBACK_NONE;
    if (backend->crosses_network && findings->has_transport)
        return findings->proxy_shares_core ? DRAWBACK_SHARED_CORE : DRAWBACK_NONE;
    if (backend->needs_mapping)
        return backend->crosses_network && findings->lacks_transport ? DRAWBACK_NO_TRANSPORT
                                                                     : DRAWBACK_STAYS_ON_NODE;
    return backend->uses_nccl && findings->nccl_takes_tcp ? DRAWBACK_TCP : DRAWBACK_NONE;
}

struct backend_order backends_in_order(const struct backend *const rows[], const struct pgas_space *space,
                                       const struct findings *findings, bool crosses_nodes)
{
    struct backend_order order = {0};
    int count = 0;

    for (int slow = 0; slow < 2; slow++) {
        for (const struct backend *const *row = rows; *row; row++) {
            const enum drawback drawback = backend_drawback(*row, findings, crosses_nodes);

            if ((!(*row)->space || (*row)->space == space) &&
                (slow ? drawback_only_slows(drawback) : drawback == DRAWBACK_NONE))
                order.rows[count++] = *row;
        }
    }
    return order;
}
