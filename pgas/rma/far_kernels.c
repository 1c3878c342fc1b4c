#include "pgas/rma/far.h"

static penna_status launch(const struct pgas_route *route, struct pgas_far_call call)
{
    call.errand.rank = route->rank;
    call.errand.lane = route->lane;
    call.errand.remote = route->address;
    return route->team->transport->call_far(&route->team->view, &call, route->stream);
}

static penna_status kernel_put(const struct pgas_route *route, const void *source, const struct pgas_box *box)
{
    return launch(route, (struct pgas_far_call){{.kind = PGAS_ERRAND_PUT}, .source = source, .box = *box});
}

static penna_status kernel_get(const struct pgas_route *route, void *target, const struct pgas_box *box)
{
    return launch(route, (struct pgas_far_call){{.kind = PGAS_ERRAND_GET}, .target = target, .box = *box});
}

static penna_status kernel_signal(const struct pgas_route *route, uint64_t value)
{
    return launch(route, (struct pgas_far_call){.errand = {PGAS_ERRAND_SIGNAL, .atomic.value = value}});
}

// NOLINTNEXTLINE(readability-non-const-parameter): the kernel writes there
static penna_status kernel_atomic(const struct pgas_route *route, struct pgas_atomic atomic, uint64_t *old)
{
    return launch(route, (struct pgas_far_call){{PGAS_ERRAND_ATOMIC, .atomic = atomic}, .target = old});
}

/* The proxy sends whatever the rank does meanwhile. */
static penna_status kernel_send(const struct pgas_route *route)
{
    return pgas_group_health(route->team->group);
}

static penna_status kernel_quiet(const struct pgas_route *route)
{
    return launch(route, (struct pgas_far_call){.errand.kind = PGAS_ERRAND_QUIET});
}

const struct pgas_far pgas_far_by_kernels = {kernel_put,    kernel_get,  kernel_signal,
                                             kernel_atomic, kernel_send, kernel_quiet};
