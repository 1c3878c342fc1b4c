/* What the layers for other libraries' interfaces share. A layer calls Penna through penna.h, as any program
 * does. It has a copy of its own of Penna's messages, agreement and memory spaces: see CMakeLists.txt.
 *
 * Every collective call opens with one support_vote(), whatever the call, so that ranks which are in
 * different calls still match in MPI, and get an error. */
#ifndef SUPPORT_LAYER_H
#define SUPPORT_LAYER_H

#include "pgas/base/agree.h"
#include "pgas/base/require.h"
#include "pgas/memory/space.h"

/** A failure within Penna or the layer. PENNA_SYSTEM_ERROR is left for the layer's own calls of MPI. */
#define SUPPORT_INTERNAL_ERROR ((penna_status)-1)

#define SUPPORT_MISUSE(...) PGAS_FAIL(PENNA_INVALID_ARGUMENT, __VA_ARGS__)
#define SUPPORT_NO_HOST_MEMORY PGAS_FAIL(SUPPORT_INTERNAL_ERROR, "out of host memory")

/** What a call of Penna returned. Its message becomes the layer's. */
static inline penna_status from_penna(penna_status status)
{
    if (status == PENNA_OK)
        return PENNA_OK;
    return PGAS_FAIL(status == PENNA_SYSTEM_ERROR ? SUPPORT_INTERNAL_ERROR : status, "%s",
                     penna_error_message());
}

/** Passes a failed @p status on, or else fails if @p pointer is NULL. */
static inline penna_status require_given(penna_status status, const char *name, const void *pointer)
{
    return status == PENNA_OK ? require(pointer, name) : status;
}

/** A vote has a bit for each entry of a table, and then a word of flags. */
enum { VOTE_BITS = 256, VOTE_FLAGS = VOTE_BITS / 64, VOTE_WORDS };

static inline void vote_set(uint64_t votes[VOTE_WORDS], int entry)
{
    votes[entry / 64] |= UINT64_C(1) << entry % 64;
}

static inline bool vote_has(const uint64_t votes[VOTE_WORDS], int entry)
{
    return votes[entry / 64] >> entry % 64 & 1;
}

/** Collective. An MPI_Allreduce that leaves the bits that all ranks set. */
penna_status support_vote(const struct pgas_group *group, uint64_t votes[VOTE_WORDS]);

/** Collective, after the vote. Sets @p flag if any rank has set it. */
penna_status support_any(const struct pgas_group *group, bool *flag);

/** Collective. The opening of a call that looks for no plan: a vote for nothing, and then pgas_agree_on(). */
static inline penna_status support_enter(struct pgas_group *group, penna_status status,
                                         const struct pgas_signature *signature)
{
    uint64_t votes[VOTE_WORDS] = {0};
    const penna_status voted = support_vote(group, votes);

    return voted == PENNA_OK ? pgas_agree_on(group, status, signature) : voted;
}

/** NULL if this build, or this rank, has no GPU. */
const struct pgas_space *support_find_gpu(void);

#endif
