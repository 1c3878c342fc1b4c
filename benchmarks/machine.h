/* What a program does for itself: it takes a GPU, allocates arrays, and copies them. Both benchmarks use
 * this, and so do the tests of cuDecomp's interface. A failure ends the job. */
#ifndef BENCHMARKS_MACHINE_H
#define BENCHMARKS_MACHINE_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct machine {
    const char *name; /* of the memory space */
    bool is_gpu;
    void *stream;
};

/** Collective over all ranks, once. Gives each rank of a node a GPU in turn, if that is allowed and all have
 * one. */
const struct machine *machine_open(bool allows_gpu);

/** NULL if there is not enough. */
void *machine_try_allocate(size_t bytes);

/** NULL for 0 bytes, as from cudaMalloc(). */
void *machine_allocate(size_t bytes);
void machine_release(void *memory);

/** The plain copy, within the space or to or from the host, in the order of the stream. */
void machine_copy(void *to, const void *from, size_t bytes);

/** For the stream, or for all streams. */
void machine_wait(void);
void machine_wait_for_all(void);

__attribute__((noreturn)) void machine_abort(const char *why);

#ifdef __cplusplus
}
#endif

#endif
