#include "decomp/compile/compiler.h"

#include <string.h>

/* A message is short, so it starts at the line of the first error. */
penna_status compiler_failure(const char *compiler, bool blames_operation, const char *log)
{
    const char *error = strstr(log, "error");
    const char *line = error ? error : log;

    while (line > log && line[-1] != '\n')
        line--;
    if (blames_operation)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "the operation does not compile. %s says: %s", compiler,
                         line);
    return PGAS_FAIL(PENNA_SYSTEM_ERROR, "%s failed: %s", compiler, line);
}
