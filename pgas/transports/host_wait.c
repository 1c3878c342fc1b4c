#include "pgas/transports/host_wait.h"

/* A transport may need several polls to send the failure word, and a rank that has failed may make no more.
 */
static const double broadcast_seconds = 0.01;

static uint64_t *word_at(const struct pgas_view *view, int local_rank, pgas_address address)
{
    return (uint64_t *)pgas_resolve(view, local_rank, address);
}

static uint64_t read_heartbeat(const struct pgas_view *view, int rank)
{
    return __atomic_load_n(word_at(view, view->local_rank, pgas_heartbeat_of(rank)), __ATOMIC_RELAXED);
}

bool pgas_wait_pause(struct pgas_group *group, const struct pgas_view *view, struct pgas_wait_state *wait,
                     int rank)
{
    pgas_pause(group, &wait->backoff);
    if (group->timeout == 0 || pgas_waited(&wait->backoff) * PGAS_BEATS < (wait->beats + 1) * group->timeout)
        return true;

    const uint64_t own = read_heartbeat(view, view->rank) + 1;
    for (int local_rank = 0; local_rank < view->local_size; local_rank++)
        __atomic_store_n(word_at(view, local_rank, pgas_heartbeat_of(view->rank)), own, __ATOMIC_RELAXED);
    if (++wait->beats == 1 || rank != wait->rank) {
        wait->rank = rank;
        wait->heartbeat = read_heartbeat(view, rank);
    }
    return wait->beats < PGAS_BEATS * (read_heartbeat(view, rank) != wait->heartbeat ? 2 : 1);
}

penna_status pgas_wait_fail(struct pgas_group *group, const struct pgas_view *view, int silent_rank)
{
    pgas_group_set_failure(group, (uint64_t)silent_rank + 1);

    const uint64_t failure = __atomic_load_n(group->failure, __ATOMIC_RELAXED);
    for (int local_rank = 0; local_rank < view->local_size && pgas_failure_names_a_rank(failure);
         local_rank++) {
        uint64_t none = 0;

        __atomic_compare_exchange_n(word_at(view, local_rank, 0), &none, failure, false, __ATOMIC_RELEASE,
                                    __ATOMIC_RELAXED);
    }
    for (struct pgas_backoff backoff = {0}; group->poll && pgas_waited(&backoff) < broadcast_seconds;)
        pgas_pause(group, &backoff);
    return pgas_group_health(group);
}
