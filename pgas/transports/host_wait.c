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

static void send_heartbeat(const struct pgas_view *view, const struct pgas_deadline *deadline)
{
    const uint64_t own = pgas_next_heartbeat(deadline, read_heartbeat(view, view->rank));

    for (int local_rank = 0; local_rank < view->local_size; local_rank++)
        __atomic_store_n(word_at(view, local_rank, pgas_heartbeat_of(view->rank)), own, __ATOMIC_RELAXED);
}

bool pgas_wait_pause(struct pgas_group *group, const struct pgas_view *view, struct pgas_wait_state *wait,
                     int rank)
{
    struct pgas_deadline *deadline = &wait->deadline;

    pgas_pause(group, &wait->backoff);

    const double waited = pgas_waited(&wait->backoff);
    if (group->timeout == 0 || waited == 0)
        return true;
    if (rank != wait->rank)
        deadline->heard = read_heartbeat(view, rank);
    wait->rank = rank;

    const bool is_deeper = pgas_deadline_hear(deadline, read_heartbeat(view, rank), view->ranks);
    const bool is_due = waited * PGAS_BEATS >= (deadline->beats + 1) * group->timeout;
    if (is_deeper || is_due)
        send_heartbeat(view, deadline);
    return !is_due || pgas_deadline_beat(deadline);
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
