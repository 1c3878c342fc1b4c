#include "compat/space.h"

const struct space *compat_find_gpu(void)
{
    return NULL;
}
