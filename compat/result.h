/* Checks of cuDecomp's arguments, and the result that a call gives the program. */
#ifndef COMPAT_RESULT_H
#define COMPAT_RESULT_H

#include "support/layer.h"

#include <cudecomp.h>

/** The end of every public function: prints the message of a failure, and gives cuDecomp's code for it. */
cudecompResult_t compat_end_call(const char *call, penna_status status);

/** Adds a clause to what the ranks must share. */
#define COMPAT_NOTE(signature, ...) pgas_signature_add(signature, NULL, __VA_ARGS__)

static inline void note_triple(struct pgas_signature *signature, const char *name, const int32_t values[3])
{
    COMPAT_NOTE(signature, "%s is (%d, %d, %d)", name, values[0], values[1], values[2]);
}

static inline void note_call(struct pgas_signature *signature, const char *call)
{
    signature->text[0] = '\0';
    COMPAT_NOTE(signature, "the call is %s", call);
}

/* Each check passes on a failure that it is given, so that they chain. */

/** The message also reaches Fortran programs, which count from 1. */
static inline penna_status require_axis(penna_status status, const char *name, int32_t axis)
{
    if (status != PENNA_OK || (axis >= 0 && axis < 3))
        return status;
    return SUPPORT_MISUSE("%s is %d, counting from 0, and there are three axes", name, axis);
}

/** Of three widths, or NULL. */
static inline penna_status require_widths(penna_status status, const char *name, const int32_t widths[])
{
    if (status != PENNA_OK || !widths || (widths[0] >= 0 && widths[1] >= 0 && widths[2] >= 0))
        return status;
    return SUPPORT_MISUSE("%s is (%d, %d, %d), and none may be negative", name, widths[0], widths[1],
                          widths[2]);
}

static inline penna_status require_dtype(penna_status status, cudecompDataType_t dtype)
{
    return require_range(status, "dtype", dtype, CUDECOMP_DOUBLE_COMPLEX, CUDECOMP_FLOAT);
}

#endif
