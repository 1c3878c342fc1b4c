/* A failure is described once, where it is found, and printed by the call that the program made. */
#ifndef COMPAT_RESULT_H
#define COMPAT_RESULT_H

#include <cudecomp.h>
#include <penna.h>

enum { MESSAGE_BYTES = 640 };

/** Sets this thread's message. The arguments may include the message that it replaces. */
__attribute__((format(printf, 1, 2))) void compat_describe(const char *format, ...);
const char *compat_message(void);

/** A result with its message. These are macros so that the static analyser sees the value. */
#define COMPAT_FAIL(result, ...) (compat_describe(__VA_ARGS__), (cudecompResult_t)CUDECOMP_RESULT_##result)
#define COMPAT_MISUSE(...) COMPAT_FAIL(INVALID_USAGE, __VA_ARGS__)

/** The result that stands for what Penna or MPI returned, with their message. */
cudecompResult_t compat_penna(penna_status status);
cudecompResult_t compat_mpi(int error);

/** The end of every public function: prints the message if @p result is a failure, and returns it. */
cudecompResult_t compat_conclude(const char *call, cudecompResult_t result);

/* Each check passes on a failure that it is given, so that they chain. */

static inline cudecompResult_t require(cudecompResult_t result, const char *name, const void *pointer)
{
    return result != CUDECOMP_RESULT_SUCCESS || pointer ? result : COMPAT_MISUSE("%s is NULL", name);
}

static inline cudecompResult_t require_range(cudecompResult_t result, const char *name, int32_t value,
                                             int32_t least, int32_t most)
{
    if (result != CUDECOMP_RESULT_SUCCESS || (value >= least && value <= most))
        return result;
    if (most == INT32_MAX)
        return COMPAT_MISUSE("%s is %d, and must be at least %d", name, value, least);
    return COMPAT_MISUSE("%s is %d, and must be from %d to %d", name, value, least, most);
}

/** The message also reaches Fortran programs, which count from 1. */
static inline cudecompResult_t require_axis(cudecompResult_t result, const char *name, int32_t axis)
{
    if (result != CUDECOMP_RESULT_SUCCESS || (axis >= 0 && axis < 3))
        return result;
    return COMPAT_MISUSE("%s is %d, counting from 0, and there are three axes", name, axis);
}

/** Of three widths, or NULL. */
static inline cudecompResult_t require_widths(cudecompResult_t result, const char *name,
                                              const int32_t widths[])
{
    if (result != CUDECOMP_RESULT_SUCCESS || !widths || (widths[0] >= 0 && widths[1] >= 0 && widths[2] >= 0))
        return result;
    return COMPAT_MISUSE("%s is (%d, %d, %d), and none may be negative", name, widths[0], widths[1],
                         widths[2]);
}

static inline cudecompResult_t require_dtype(cudecompResult_t result, cudecompDataType_t dtype)
{
    return require_range(result, "dtype", dtype, CUDECOMP_DOUBLE_COMPLEX, CUDECOMP_FLOAT);
}

#endif
