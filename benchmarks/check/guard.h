/* Runs a function on a thread of its own, so that a call that never returns does not stop the program. */
#ifndef BENCHMARKS_CHECK_GUARD_H
#define BENCHMARKS_CHECK_GUARD_H

#include "benchmarks/check/warnings.h"

enum guard_result {
    GUARD_RETURNED,
    GUARD_STOPPED, /* its thread is suspended for good, outside MPI, so this one may call MPI again */
    GUARD_LOST     /* its thread is inside MPI or takes no signal, so no other may call MPI */
};

/** Waits for @p function, for so many @p seconds at each of its steps, and adds what libpenna warns of
 *  meanwhile to the @p warnings. It needs MPI_THREAD_SERIALIZED. */
enum guard_result guard_run(void (*function)(void *), void *argument, double seconds,
                            struct warnings *warnings);

/** Called by that function as it begins a step. @p name is static, and reads as "making a plan". */
void guard_step(const char *name);

/** Where a function that did not return was: its step, and the file of the library that libpenna had called,
 * or NULL. */
const char *guard_last_step(void);
const char *guard_last_library(void);

#endif
