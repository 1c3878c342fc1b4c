/* A rank with bad arguments refuses the call. Peers note that, or a mismatch, in a word for the host. */
#ifndef DECOMP_BACKENDS_REFUSAL_H
#define DECOMP_BACKENDS_REFUSAL_H

#include "pgas/device/view.h"

#include <penna.h>

/* In place of a peer's number of fields. */
enum {
    REFUSAL_INDIRECT = 0xffff,    /* it aborted because of a peer of its own */
    REFUSAL_OF_REDUCTION = 0xfffe /* the call was a reduction, which does not tell who differed */
};

/** @p rank passed @p theirs fields, or 0 to refuse, where this one passed @p mine, which is not 0. */
PGAS_ANYWHERE uint64_t refusal_word(int rank, unsigned theirs, int mine)
{
    return (uint64_t)rank << 32 | (uint64_t)theirs << 16 | (uint64_t)mine;
}

/** The status and message of a word. PENNA_OK for 0. */
penna_status refusal_status(uint64_t word);

#endif
