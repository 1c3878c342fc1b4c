/* Agreement between ranks, so that one rank's failure never becomes another's hang. */
#ifndef PGAS_BASE_AGREE_H
#define PGAS_BASE_AGREE_H

#include "pgas/base/share.h"

/** What must be the same on all ranks, as lines of "name<tab>value". */
struct pgas_facts {
    char text[PGAS_SCRATCH_BYTES];
};

/** Starts the facts of the collective @p call, so that ranks in different calls notice. */
void pgas_facts_begin(struct pgas_facts *facts, const char *call);

/** With no @p name, the line is a whole clause: "dim is periodic". */
__attribute__((format(printf, 3, 4))) void pgas_facts_add(struct pgas_facts *facts, const char *name,
                                                          const char *format, ...);

/** A digest, for a fact that is too long to spell out. */
uint64_t pgas_digest(const void *data, size_t bytes);

penna_status pgas_settle(struct pgas_group *group, penna_status status, const struct pgas_facts *facts);

/** Collective. Gives every rank the status and message of the lowest rank that has failed, or else
 *  PENNA_MISMATCH if their @p facts differ. After PENNA_OK, all ranks are known to be in the same call. */
static inline penna_status pgas_agree_on(struct pgas_group *group, penna_status status,
                                         const struct pgas_facts *facts)
{
    const penna_status settled = pgas_settle(group, status, facts);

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
    return pgas_share_combined(group, group->comm, values, count, MPI_INT64_T, MPI_MAX);
}

penna_status pgas_swap_parts(struct pgas_group *group, penna_status status, const int ranks[], size_t count,
                             void *parts, size_t bytes);

/** Collective. Agrees on @p status, then sends each of @p count @p ranks its @p bytes of the first half of
 *  @p parts, and receives theirs in the second. If the group is then `abandoned`, never free the parts. */
static inline penna_status pgas_swap(struct pgas_group *group, penna_status status, const int ranks[],
                                     size_t count, void *parts, size_t bytes)
{
    const penna_status swapped = pgas_swap_parts(group, status, ranks, count, parts, bytes);

    return swapped != PENNA_OK ? swapped : status;
}

#endif
