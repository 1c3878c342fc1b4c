/* Which of Penna's backends carries a call. cuDecomp's name is a hint: where every rank maps its peers,
 * "pgas" is faster than any library that the name could stand for. */
#ifndef COMPAT_ROUTES_H
#define COMPAT_ROUTES_H

#include "compat/geometry.h"
#include "compat/names.h"

#define DIRECT_BACKEND "pgas"

/** For calls among the ranks along each side of the process grid, and for those within a rank. */
struct routes {
    const char *backends[SIDES + 1];
};

/** Local, and the same on all ranks. */
struct routes compat_routes(const struct cudecompHandle *handle, const cudecompGridDescConfig_t *config,
                            const struct backend *named);

/** One backend for all calls. */
static inline struct routes compat_routes_by(const char *backend)
{
    return (struct routes){{backend, backend, backend}};
}

#endif
