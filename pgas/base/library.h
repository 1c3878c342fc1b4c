/* Libraries that are loaded only when they are wanted, so that Penna starts where they are not installed. */
#ifndef PGAS_BASE_LIBRARY_H
#define PGAS_BASE_LIBRARY_H

#include "pgas/base/status.h"

/** For a list of calls: a member of the struct that holds them, which has each one's own name and type. */
#define PGAS_CALL_MEMBER(name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses)
#define PGAS_CALL_NAME(name) #name,
/** The name of a call that only some versions have. Its pointer is NULL in the others. */
#define PGAS_OPTIONAL_CALL(name) "?" #name

struct pgas_library {
    const char *file;
    const char *const *names; /* and NULL at the end */
    void *calls;              /* a pointer for each, in that order */
    bool loaded;
};

/** PENNA_UNSUPPORTED, with the loader's reason, if it or a call that is not optional is missing.
 *  It is never unloaded. */
penna_status pgas_library_load(struct pgas_library *library);

#endif
