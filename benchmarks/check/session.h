/* A context, as the rows that have the same memory space and transport share it. */
#ifndef BENCHMARKS_CHECK_SESSION_H
#define BENCHMARKS_CHECK_SESSION_H

#include "benchmarks/check/findings.h"
#include "pgas/base/agree.h"
#include "pgas/memory/space.h"

/** libpenna does not export the PGAS layer, so the group, the device and the messages are the program's own.
 */
struct session {
    struct pgas_group group; /* apart from the context's, and with the same deadline */
    const struct pgas_device *device;
    penna_context *context;
    int *nodes;     /* the lowest rank that each rank maps */
    void *plain[2]; /* arrays that a failed context may use until it is destroyed */
};

/** Collective. Close the session even after a failure. */
penna_status session_open(struct session *session, const struct row *row, const struct pgas_device *device,
                          double deadline);

/** Collective. */
penna_status session_close(struct session *session);

/** The context's feature of that @p kind and @p name, or the first of the kind if that is NULL. Its name is
 * NULL if there is none. */
penna_feature session_feature(const struct session *session, const char *kind, const char *name);

/** Makes libpenna's message the program's. */
static inline penna_status from_penna(penna_status status)
{
    return status == PENNA_OK ? status : PGAS_FAIL(status, "%s", penna_error_message());
}

#endif
