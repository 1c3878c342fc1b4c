#include "decomp/backends/backend.h"

#include <stdio.h>
#include <string.h>

extern const struct backend backend_pgas_host;
extern const struct backend backend_pgas_cuda;
extern const struct backend backend_mpi_alltoall;

const struct backend *const backends[] = {
    &backend_pgas_host,
#if PENNA_HAVE_CUDA
    &backend_pgas_cuda,
#endif
    &backend_mpi_alltoall,
    NULL,
};

bool backend_answers_to(const struct backend *backend, const struct platform *platform, const char *name)
{
    return backend_serves(backend, platform) &&
           (strcmp(name, "auto") == 0 || strcmp(name, backend->name) == 0);
}

penna_status backend_check_name(const struct platform *platform, const char *name)
{
    char names[256] = "auto";

    for (const struct backend *const *row = backends; *row; row++) {
        if (backend_answers_to(*row, platform, name))
            return PENNA_OK;
        if (backend_serves(*row, platform))
            snprintf(names + strlen(names), sizeof names - strlen(names), ", %s", (*row)->name);
    }
    return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "the backend is \"%.64s\", and must be one of %s", name, names);
}

penna_status backend_choose(struct platform *platform, const char *name, struct exchange *const exchanges[],
                            int count, const struct backend **backend)
{
    penna_status status = PENNA_UNSUPPORTED;

    for (const struct backend *const *row = backends; *row && status == PENNA_UNSUPPORTED; row++) {
        if (!backend_answers_to(*row, platform, name))
            continue;
        *backend = *row;
        status = PENNA_OK;
        for (int i = 0; i < count && status == PENNA_OK && (*row)->accepts; i++)
            status = (*row)->accepts(platform, &exchanges[i]->traffic);
        status = pgas_agree(&platform->group, status);
    }
    return status;
}
