/* What the benchmarks do for themselves in a memory space, without Penna. */
#ifndef BENCHMARKS_MACHINE_H
#define BENCHMARKS_MACHINE_H

#include <penna.h>
#include <stdbool.h>

struct machine {
    const char *name;
    int memory;
    int64_t default_size;
    /** Takes a device, given this rank's place on its node, and gives a stream. False if there is none. */
    bool (*open)(int place, penna_stream *stream);
    /** NULL if there is not enough. */
    void *(*allocate)(size_t bytes);
    void (*release)(void *memory);
    /** The plain copy, within the space or to or from the host, in the order of the stream. */
    void (*copy)(void *to, const void *from, size_t bytes, penna_stream stream);
    void (*wait)(penna_stream stream);
};

extern const struct machine machine_host;
extern const struct machine machine_cuda;

#endif
