/* Round trips of a put with signal between two kernels. */
#ifndef BENCHMARKS_PGAS_KERNEL_H
#define BENCHMARKS_PGAS_KERNEL_H

#include "pgas/device/view.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct pingpong {
    bool initiates; /* this rank puts first, and the other answers */
    int rank;       /* the other's */
    int local_rank; /* the other's; -1 if it is remote */
    const void *source;
    size_t bytes;
    pgas_address target;
    pgas_address flag;
    uint64_t first; /* the flag's value in the first trip, and in the last */
    uint64_t last;
};

/** NULL, or why the launch failed. */
const char *pingpong_launch(const struct pgas_view *view, const struct pingpong *pingpong, void *stream);

#ifdef __cplusplus
}
#endif

#endif
