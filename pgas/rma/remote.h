/* The calls of rma.h over the network. The host posts them to the transport itself. On a GPU they are kernels
 * on the team's stream, which post to the proxy. Every wait, for room on a lane too, times out. */
#ifndef PGAS_RMA_REMOTE_H
#define PGAS_RMA_REMOTE_H

#include "pgas/rma/path.h"

struct pgas_remote_ops {
    /* These only post their work on the lane. Memory that the transport has not registered goes through a
     * bounce buffer, and then they may wait for it to arrive. They have a byte or more. */
    penna_status (*put)(const struct pgas_rma_path *path, const void *source, size_t bytes);
    penna_status (*get)(const struct pgas_rma_path *path, void *target, size_t bytes);
    penna_status (*signal)(const struct pgas_rma_path *path, uint64_t value);
    /** @p old is the rank's PGAS_FETCH_RESULT. */
    penna_status (*fetch_add)(const struct pgas_rma_path *path, uint64_t value, uint64_t *old);

    /** Waits until the lane's signals will arrive with no more help from this rank. It does not wait for them
     *  to arrive, since a peer that has seen one may leave, and never answer. */
    penna_status (*wait_sent)(const struct pgas_rma_path *path);
    penna_status (*quiet)(const struct pgas_rma_path *path);
};

extern const struct pgas_remote_ops pgas_remote_host;
extern const struct pgas_remote_ops pgas_remote_kernels;

static inline const struct pgas_remote_ops *pgas_remote_of(const struct pgas_rma_path *path)
{
    return path->team->space->asynchronous ? &pgas_remote_kernels : &pgas_remote_host;
}

#endif
