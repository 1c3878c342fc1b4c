#include "decomp/backends/refusal.h"

#include "pgas/base/status.h"

penna_status refusal_status(uint64_t word)
{
    const int rank = (int)(word >> 32);
    const unsigned theirs = word >> 16 & 0xffff;
    const unsigned mine = word & 0xffff;

    if (word == 0)
        return PENNA_OK;
    if (theirs == 0)
        return PGAS_FAIL(
            PENNA_INVALID_ARGUMENT,
            "rank %d refused the call (penna_context_synchronize() says why), or passed fewer fields", rank);
    if (theirs == REFUSAL_OF_REDUCTION)
        return PGAS_FAIL(PENNA_MISMATCH,
                         "penna_allreduce: the ranks disagree on count, type or op, or one refused the call");
    if (theirs == REFUSAL_INDIRECT)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                         "a peer of rank %d refused the call; penna_context_synchronize() says why", rank);
    return PGAS_FAIL(PENNA_MISMATCH, "the ranks disagree: fields is %u here, and %u on rank %d", mine, theirs,
                     rank);
}
