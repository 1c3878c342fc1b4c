#include "compat/bench/machine.h"

const struct machine *machine_open_gpu(int place)
{
    (void)place;
    return NULL;
}
