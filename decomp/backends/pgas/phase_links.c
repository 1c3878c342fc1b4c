#include "decomp/backends/pgas/phase_links.h"

enum { ALL_LINKS };

static int list_number(enum role role, int round)
{
    return 1 + 2 * round + (role == ROLE_UNPACK);
}

/** Counts the @p link at each of its lists' @p ends, and puts it there unless @p links is NULL. */
static void enter(int32_t links[], int32_t ends[], int link, const struct channel *channel, int rounds)
{
    const int firsts[] = {0, channel->sends.first, (int)max64(0, channel->receives.first - RING_SLOTS)};
    const int lasts[] = {1, (int)min64(rounds, channel->sends.end + RING_SLOTS), channel->receives.end};

    for (int role = ROLE_DIRECT; role <= ROLE_UNPACK; role++) {
        for (int round = firsts[role]; round < lasts[role]; round++) {
            int32_t *end = &ends[role == ROLE_DIRECT ? ALL_LINKS : list_number((enum role)role, round)];

            if (links)
                links[*end] = link;
            ++*end;
        }
    }
}

/* A counting sort. Each list's start is kept one place on, where it grows to be the next one's. */
penna_status phase_links_create(struct phase_links *lists, const struct traffic *traffic,
                                const struct channel channels[], int rounds)
{
    const int count = list_number(ROLE_PACK, rounds);

    lists->starts = pgas_calloc((size_t)count + 2, sizeof *lists->starts);
    if (!lists->starts)
        return PENNA_NO_MEMORY;
    for (int link = 0; link < traffic->count; link++)
        enter(NULL, lists->starts + 2, link, &channels[link], rounds);
    for (int i = 0; i < count; i++)
        lists->starts[i + 2] += lists->starts[i + 1];
    lists->links = pgas_calloc((size_t)lists->starts[count + 1], sizeof *lists->links);
    for (int i = 1; i <= traffic->count && lists->links; i++) {
        const int link = (traffic->self + i) % traffic->count;

        enter(lists->links, lists->starts + 1, link, &channels[link], rounds);
    }
    return lists->links ? PENNA_OK : PENNA_NO_MEMORY;
}

struct link_span phase_links_of(const struct phase_links *lists, struct phase phase)
{
    const int number = phase.role == ROLE_DIRECT || phase.signal == COUNT_ALL
                           ? ALL_LINKS
                           : list_number(phase.role, phase.round);

    return (struct link_span){lists->links + lists->starts[number], lists->links + lists->starts[number + 1]};
}
