/* The calls that need no context. */
#include "pgas/base/arithmetic.h"
#include "pgas/base/status.h"

#define SPELL(number) #number
#define VERSION(major, minor, patch) SPELL(major) "." SPELL(minor) "." SPELL(patch)

const char *penna_version(void)
{
    return VERSION(PENNA_VERSION_MAJOR, PENNA_VERSION_MINOR, PENNA_VERSION_PATCH);
}

const char *penna_error_message(void)
{
    return pgas_message();
}

const char *penna_status_name(penna_status status)
{
    static const char *const names[] = {
        [PENNA_OK] = "PENNA_OK",
        [PENNA_INVALID_ARGUMENT] = "PENNA_INVALID_ARGUMENT",
        [PENNA_MISMATCH] = "PENNA_MISMATCH",
        [PENNA_NO_MEMORY] = "PENNA_NO_MEMORY",
        [PENNA_UNSUPPORTED] = "PENNA_UNSUPPORTED",
        [PENNA_BUSY] = "PENNA_BUSY",
        [PENNA_TIMED_OUT] = "PENNA_TIMED_OUT",
        [PENNA_SYSTEM_ERROR] = "PENNA_SYSTEM_ERROR",
    };

    return (unsigned)status < (unsigned)PGAS_COUNT(names) ? names[status] : "not a penna_status";
}

size_t penna_type_size(penna_type type)
{
    switch (type) {
    case PENNA_F32:
    case PENNA_I32:
        return 4;
    case PENNA_F64:
    case PENNA_C64:
    case PENNA_I64:
        return 8;
    case PENNA_C128:
        return 16;
    default:
        return type > 0 ? (size_t)type : 0;
    }
}
