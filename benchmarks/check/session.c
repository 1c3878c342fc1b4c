#include "benchmarks/check/session.h"

#include "benchmarks/bench.h"
#include "benchmarks/check/guard.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static penna_status learn_nodes(struct session *session)
{
    penna_context_info info = {.size = sizeof info};

    must(penna_context_query(session->context, &info));
    session->nodes = must_allocate((size_t)info.ranks, sizeof *session->nodes);
    return pgas_mpi_allgather(&session->group, session->group.comm, &info.first_mapped, session->nodes,
                              sizeof info.first_mapped);
}

penna_status session_open(struct session *session, const struct row *row, const struct pgas_device *device,
                          double deadline)
{
    const penna_context_options options = {
        .size = sizeof options, .memory = row->memory, .timeout = deadline};
    char seconds[32];

    guard_step("making a context");
    session->device = device;
    setenv("PENNA_TRANSPORT", row->transport, 1);
    snprintf(seconds, sizeof seconds, "%.0f", deadline);
    setenv("PENNA_PROBE_TIMEOUT", seconds, 1);

    penna_status status = pgas_group_open(&session->group, MPI_COMM_WORLD, PENNA_OK);
    session->group.timeout = deadline;
    if (status == PENNA_OK)
        status = from_penna(penna_context_create(session->group.comm, &options, &session->context));
    return status == PENNA_OK ? learn_nodes(session) : status;
}

penna_status session_close(struct session *session)
{
    guard_step("destroying the context");

    const penna_status status = from_penna(penna_context_destroy(session->context));
    for (int i = 0; i < 2; i++)
        session->device->space->release(PGAS_IN_SPACE, session->plain[i]);
    pgas_group_close(&session->group);
    free(session->nodes);
    *session = (struct session){0};
    return status;
}

penna_feature session_feature(const struct session *session, const char *kind, const char *name)
{
    penna_feature feature = {.size = sizeof feature};

    for (int i = 0;; i++) {
        must(penna_context_feature(session->context, i, &feature));
        if (!feature.name || (strcmp(feature.kind, kind) == 0 && (!name || strcmp(feature.name, name) == 0)))
            return feature;
    }
}
