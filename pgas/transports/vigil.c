#include "pgas/transports/vigil.h"

static uint64_t *word_at(const struct pgas_view *view, int slot, pgas_address address)
{
    return (uint64_t *)pgas_resolve(view, slot, address);
}

static uint64_t feel_pulse(const struct pgas_view *view, int rank)
{
    return __atomic_load_n(word_at(view, view->slot, pgas_pulse_of(rank)), __ATOMIC_RELAXED);
}

bool pgas_vigil_pause(struct pgas_group *group, const struct pgas_view *view, struct pgas_vigil *vigil,
                      int rank)
{
    pgas_pause(group, &vigil->patience);
    if (group->timeout == 0 ||
        pgas_waited(&vigil->patience) * PGAS_BEATS < (vigil->beats + 1) * group->timeout)
        return true;

    const uint64_t own = feel_pulse(view, view->rank) + 1;
    for (int slot = 0; slot < view->slots; slot++)
        __atomic_store_n(word_at(view, slot, pgas_pulse_of(view->rank)), own, __ATOMIC_RELAXED);
    if (++vigil->beats == 1 || rank != vigil->rank) {
        vigil->rank = rank;
        vigil->pulse = feel_pulse(view, rank);
    }
    return vigil->beats < PGAS_BEATS * (feel_pulse(view, rank) != vigil->pulse ? 2 : 1);
}

penna_status pgas_vigil_give_up(struct pgas_group *group, const struct pgas_view *view, int silent_rank)
{
    pgas_group_hear(group, (uint64_t)silent_rank + 1);

    const uint64_t alarm = __atomic_load_n(group->alarm, __ATOMIC_RELAXED);
    for (int slot = 0; slot < view->slots && pgas_alarm_names_a_rank(alarm); slot++) {
        uint64_t quiet = 0;

        __atomic_compare_exchange_n(word_at(view, slot, 0), &quiet, alarm, false, __ATOMIC_RELEASE,
                                    __ATOMIC_RELAXED);
    }
    if (group->poll)
        group->poll(group->network);
    return pgas_group_health(group);
}
