/* Agreement between ranks, so that one rank's failure never becomes another's hang. */
#ifndef PGAS_BASE_AGREE_H
#define PGAS_BASE_AGREE_H

#include "pgas/base/collectives.h"

/** The arguments of a collective call that must be the same on all ranks, as lines of "name<tab>value". */
struct pgas_signature {
    char text[PGAS_SCRATCH_BYTES];
};

/** Starts the signature of the collective @p call, so that ranks in different calls notice. */
void pgas_signature_begin(struct pgas_signature *signature, const char *call);

/** With no @p name, the line is a whole clause: "dim is periodic". */
__attribute__((format(printf, 3, 4))) void pgas_signature_add(struct pgas_signature *signature,
                                                              const char *name, const char *format, ...);

/** A digest, for a value that is too long to spell out. */
uint64_t pgas_digest(const void *data, size_t bytes);

penna_status pgas_agreed_status(struct pgas_group *group, penna_status status,
                                const struct pgas_signature *signature);

/** Collective. Gives every rank the status and message of the lowest rank that has failed, or else
 *  PENNA_MISMATCH if their signatures differ. After PENNA_OK, all ranks are known to be in the same call. */
static inline penna_status pgas_agree_on(struct pgas_group *group, penna_status status,
                                         const struct pgas_signature *signature)
{
    const penna_status settled = pgas_agreed_status(group, status, signature);

    return settled != PENNA_OK ? settled : status; /* the same, but in a way that analysers can follow */
}

static inline penna_status pgas_agree(struct pgas_group *group, penna_status status)
{
    return pgas_agree_on(group, status, NULL);
}

/** Collective. Agrees on @p status, then replaces each of the @p values with the largest on any rank. */
static inline penna_status pgas_agree_on_largest(struct pgas_group *group, penna_status status,
                                                 int64_t values[], int count)
{
    status = pgas_agree(group, status);
    if (status != PENNA_OK)
        return status;
    return pgas_mpi_allreduce(group, group->comm, values, count, MPI_INT64_T, MPI_MAX);
}

penna_status pgas_sendrecv_parts(struct pgas_group *group, penna_status status, const int ranks[],
                                 size_t count, void *parts, size_t bytes);

/** Collective. Agrees on @p status, then sends each of @p count @p ranks its @p bytes of the first half of
 *  @p parts, and receives theirs in the second. If the group is then `abandoned`, never free the parts. */
static inline penna_status pgas_sendrecv(struct pgas_group *group, penna_status status, const int ranks[],
                                         size_t count, void *parts, size_t bytes)
{
    const penna_status swapped = pgas_sendrecv_parts(group, status, ranks, count, parts, bytes);

    return swapped != PENNA_OK ? swapped : status;
}

#endif
