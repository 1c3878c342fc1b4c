/* Round trips of a put with signal between two kernels. */
#ifndef BENCHMARKS_PGAS_KERNEL_H
#define BENCHMARKS_PGAS_KERNEL_H

#include "pgas/device/view.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct rally {
    bool serves; /* this rank puts first, and the other answers */
    int rank;    /* the other's */
    int slot;    /* -1 if the network lies between them */
    const void *source;
    size_t bytes;
    pgas_address target;
    pgas_address flag;
    uint64_t first; /* the flag's value in the first trip, and in the last */
    uint64_t last;
};

/** NULL, or why the launch failed. */
const char *rally_launch(const struct pgas_view *view, const struct rally *rally, void *stream);

#ifdef __cplusplus
}
#endif

#endif
