/* UCX, as faults.c gives it to one rank. dlsym() finds these functions first, and the rest in the real
 * library.
 *
 *   ucx-silent    the worker makes no progress, as over an adapter that never answers
 *   ucx-blocked   making a worker never returns, as a call into a driver may not */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <ucp/api/ucp.h>
#include <unistd.h>

unsigned ucp_worker_progress(ucp_worker_h worker)
{
    (void)worker;
    return 0;
}

ucs_status_t ucp_worker_create(ucp_context_h context, const ucp_worker_params_t *params,
                               ucp_worker_h *worker_p)
{
    const char *fault = getenv("TEST_FAULT");
    ucs_status_t (*next)(ucp_context_h, const ucp_worker_params_t *, ucp_worker_h *) = NULL;

    while (fault && strcmp(fault, "ucx-blocked") == 0)
        pause();
    *(void **)&next = dlsym(RTLD_NEXT, "ucp_worker_create");
    return next(context, params, worker_p);
}
