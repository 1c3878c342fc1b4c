/* A block of the heap, as kernels reach it on every rank. */
#ifndef PGAS_DEVICE_SHARED_BLOCK_H
#define PGAS_DEVICE_SHARED_BLOCK_H

#include "pgas/device/view.h"

struct pgas_shared_block {
    struct pgas_view view;
    char *memory;
    pgas_address address;
    char *const *parts; /* by rank: where its part is mapped, or NULL if the network reaches it */
};

#endif
