/* What a cuDecomp program does for itself, on the GPU if there is one. A failure ends the job. */
#ifndef COMPAT_BENCH_MACHINE_H
#define COMPAT_BENCH_MACHINE_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct machine {
    bool is_gpu;
    void *stream;
    void *(*allocate)(size_t bytes);
    void (*release)(void *memory);
    /** The plain copy, within the space or to or from the host, in the order of the stream. */
    void (*copy)(void *to, const void *from, size_t bytes);
    void (*wait)(void);
};

/** Collective over all ranks, before cudecompInit(). Gives each rank of a node a device, in turn. */
const struct machine *machine_open(void);

/** NULL if this build, or this rank, has no GPU. */
const struct machine *machine_open_gpu(int place);

__attribute__((noreturn)) void machine_abort(const char *why);

#ifdef __cplusplus
}
#endif

#endif
