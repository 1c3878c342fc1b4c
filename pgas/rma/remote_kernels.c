#include "pgas/rma/remote.h"

static penna_status launch(const struct pgas_rma_path *path, struct pgas_remote_call call)
{
    call.wr.rank = path->rank;
    call.wr.lane = path->lane;
    call.wr.remote = path->address;
    return path->team->transport->call_remote(&path->team->view, &call, path->team->device.stream);
}

static penna_status kernel_put(const struct pgas_rma_path *path, const void *source, size_t bytes)
{
    return launch(path, (struct pgas_remote_call){{PGAS_WR_PUT, .bytes = bytes}, .source = source});
}

static penna_status kernel_get(const struct pgas_rma_path *path, void *target, size_t bytes)
{
    return launch(path, (struct pgas_remote_call){{PGAS_WR_GET, .bytes = bytes}, .target = target});
}

static penna_status kernel_signal(const struct pgas_rma_path *path, uint64_t value)
{
    return launch(path, (struct pgas_remote_call){.wr = {PGAS_WR_SIGNAL, .value = value}});
}

// NOLINTNEXTLINE(readability-non-const-parameter): the kernel writes there
static penna_status kernel_fetch_add(const struct pgas_rma_path *path, uint64_t value, uint64_t *old)
{
    return launch(path, (struct pgas_remote_call){{PGAS_WR_FETCH_ADD, .value = value}, .target = old});
}

/* There is nothing to wait for: the proxy keeps sending, whatever the rank does meanwhile. */
static penna_status kernel_wait_sent(const struct pgas_rma_path *path)
{
    return pgas_group_health(path->team->group);
}

static penna_status kernel_quiet(const struct pgas_rma_path *path)
{
    return launch(path, (struct pgas_remote_call){.wr.kind = PGAS_WR_QUIET});
}

const struct pgas_remote_ops pgas_remote_kernels = {kernel_put,       kernel_get,       kernel_signal,
                                                    kernel_fetch_add, kernel_wait_sent, kernel_quiet};
