/* Agreement among a handle's ranks. Every collective call opens with one vote, whatever the call, so that
 * ranks which are in different calls still meet, and hear of it. */
#ifndef COMPAT_TEAM_H
#define COMPAT_TEAM_H

#include "compat/result.h"

struct team {
    MPI_Comm comm;
    int rank;
    int ranks;
};

/** A ballot has a bit for each entry of a table, and then a word of flags. */
enum { BALLOT_BITS = 256, BALLOT_FLAGS = BALLOT_BITS / 64, BALLOT_WORDS, FACTS_BYTES = 2048 };

static inline void ballot_set(uint64_t ballot[BALLOT_WORDS], int entry)
{
    ballot[entry / 64] |= UINT64_C(1) << entry % 64;
}

static inline bool ballot_has(const uint64_t ballot[BALLOT_WORDS], int entry)
{
    return ballot[entry / 64] >> entry % 64 & 1;
}

/** What the ranks must share, as lines of "name is value". */
struct facts {
    char text[FACTS_BYTES];
};

void compat_facts_begin(struct facts *facts, const char *call);
__attribute__((format(printf, 2, 3))) void compat_facts_add(struct facts *facts, const char *format, ...);
void compat_facts_add_triple(struct facts *facts, const char *name, const int32_t values[3]);

/** Whether MPI has been started, and not yet ended. */
cudecompResult_t compat_check_mpi(void);

/** Collective over @p comm, unless that is no communicator. */
cudecompResult_t compat_team_open(struct team *team, MPI_Comm comm);
void compat_team_close(struct team *team);

/** Collective. Leaves the bits that all ranks set. */
cudecompResult_t compat_vote(const struct team *team, uint64_t ballot[BALLOT_WORDS]);

/** Collective, after the vote. Sets @p flag if any rank has set it. */
cudecompResult_t compat_any(const struct team *team, bool *flag);

/** Collective, after the vote. Gives all ranks the result and message of the first that failed, or else
 *  fails if their @p facts differ. Those may be NULL. */
cudecompResult_t compat_settle(const struct team *team, cudecompResult_t result, const struct facts *facts);

/** Likewise, in a form that shows the static analyser that a rank's own failure is never lost. */
static inline cudecompResult_t agree(const struct team *team, cudecompResult_t result,
                                     const struct facts *facts)
{
    const cudecompResult_t agreed = compat_settle(team, result, facts);

    return agreed == CUDECOMP_RESULT_SUCCESS ? result : agreed;
}

/** Collective. The opening of a call that looks for no plan: an empty ballot, and then agree(). */
static inline cudecompResult_t meet(const struct team *team, cudecompResult_t result,
                                    const struct facts *facts)
{
    uint64_t ballot[BALLOT_WORDS] = {0};
    const cudecompResult_t voted = compat_vote(team, ballot);

    return voted == CUDECOMP_RESULT_SUCCESS ? agree(team, result, facts) : voted;
}

#endif
