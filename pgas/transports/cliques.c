#include "pgas/transports/cliques.h"

#include <stddef.h>

enum { UNPLACED = -1 };

struct search {
    size_t count;
    const bool *reached;
    const int *units;
    const int *first;
};

/** Whether the ranks of a @p unit and those of the set that @p leader is first in all reach each other. */
static bool can_join(const struct search *search, int leader, int unit)
{
    for (size_t i = 0; i < search->count; i++) {
        if (search->first[i] != leader && search->units[i] != unit)
            continue;
        for (size_t j = 0; j < search->count; j++)
            if (j != i && (search->first[j] == leader || search->units[j] == unit) &&
                !search->reached[i * search->count + j])
                return false;
    }
    return true;
}

void pgas_find_cliques(int count, const bool reached[], const int units[], int first[])
{
    const struct search search = {(size_t)count, reached, units, first};

    for (int i = 0; i < count; i++)
        first[i] = UNPLACED;
    for (int leader = 0; leader < count; leader++) {
        if (first[leader] != UNPLACED)
            continue;
        for (int i = leader; i < count; i++) {
            if (first[i] != UNPLACED || (i != leader && !can_join(&search, leader, units[i])))
                continue;
            for (int j = i; j < count; j++)
                first[j] = units[j] == units[i] ? leader : first[j];
        }
    }
}
