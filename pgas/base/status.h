/* Failures: a status for the program, and a message for the person. */
#ifndef PGAS_BASE_STATUS_H
#define PGAS_BASE_STATUS_H

#include <penna.h> /* for penna_status alone */
#include <stdbool.h>

enum { PGAS_MESSAGE_BYTES = 512 };

/** A failure set aside, to be reported later. */
struct pgas_error {
    penna_status status;
    char message[PGAS_MESSAGE_BYTES];
};

/** Sets this thread's message. The arguments may include pgas_message(). */
__attribute__((format(printf, 1, 2))) void pgas_describe(const char *format, ...);
const char *pgas_message(void);

/** Describes a failure and yields @p status. A macro, so that analysers see which status that is. */
#define PGAS_FAIL(status, ...) (pgas_describe(__VA_ARGS__), (penna_status)(status))

/** Writes a line to standard error, of something that Penna can do without. */
__attribute__((format(printf, 1, 2))) void pgas_warn(const char *format, ...);

/** Keeps @p status with this thread's message, unless @p error already holds a failure. */
void pgas_error_keep(struct pgas_error *error, penna_status status);

/** Makes a kept failure this thread's, forgets it, and returns its status. */
penna_status pgas_error_take(struct pgas_error *error);

/** The failure of the system call @p what, from errno. */
penna_status pgas_errno(const char *what);

/** The outcome of the MPI call @p what. */
penna_status pgas_mpi(int result, const char *what);

/** Zeroed memory, even for 0 items, or NULL with a message. */
void *pgas_calloc(size_t count, size_t size);

/** @p items, moved if need be so that one more than @p count fits; or NULL, and they stay as they were. */
void *pgas_make_room(void *items, size_t count, size_t *capacity, size_t size);

#endif
