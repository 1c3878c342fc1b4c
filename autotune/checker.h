/* Checkers: each fills arrays with a pattern and looks for it again, in one memory space. */
#ifndef AUTOTUNE_CHECKER_H
#define AUTOTUNE_CHECKER_H

#include "autotune/pattern.h"
#include "pgas/memory/space.h"

/** On a GPU these only enqueue, on the legacy default stream. */
struct checker {
    /** Loads the kernels, which cannot be done while another waits for a peer. May be NULL. */
    penna_status (*load)(void);
    /** Checks a box, and sets @p wrong, which is placed PGAS_ON_HOST, if a word is. With NULL,
     *  fills the box. */
    penna_status (*fill_or_check)(const struct probe *probe, void *array, uint64_t *wrong);
    /** Of the software that runs the space's processor. May be NULL. */
    int (*driver_version)(void);
};

#endif
