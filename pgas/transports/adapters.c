#include "pgas/transports/adapters.h"

#include "pgas/base/arithmetic.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool pgas_adapter_is_allowed(const char *list, const char *name)
{
    const bool excludes = *list == '^';

    if (strcmp(list, "auto") == 0)
        return true;
    for (list += excludes; *list; list += strspn(list, ", ")) {
        const size_t length = strcspn(list, ", ");

        if (length == strlen(name) && strncasecmp(list, name, length) == 0)
            return !excludes;
        list += length;
    }
    return excludes;
}

/* Each code is one bit. The rates are SDR, DDR, QDR, FDR10, FDR, EDR, HDR, NDR and XDR. */
int32_t pgas_link_megabits(unsigned rate, unsigned width)
{
    static const int32_t megabits[] = {2500, 5000, 10000, 10000, 14000, 25000, 50000, 100000, 200000};
    static const int32_t lanes[] = {1, 4, 8, 12, 2};
    const int rate_bit = ffs((int)rate) - 1;
    const int width_bit = ffs((int)width) - 1;

    if (rate_bit < 0 || rate_bit >= PGAS_COUNT(megabits) || width_bit < 0 || width_bit >= PGAS_COUNT(lanes))
        return 0;
    return megabits[rate_bit] * lanes[width_bit];
}

/** So that ranks share one fabric, and avoid a network for storage. */
static int64_t score_of(const struct pgas_port *port)
{
    return (int64_t)port->is_infiniband << 32 | port->megabits;
}

/** What a rank asks of a port, and the number of ranks that have taken each of its ports. */
struct demand {
    int64_t score;
    int locality;
    int users[PGAS_MOST_PORTS];
};

static struct demand demand_of(const struct pgas_ports *ports)
{
    struct demand demand = {0};

    for (int i = 0; i < ports->count; i++)
        demand.score = max64(demand.score, score_of(&ports->list[i]));
    for (int i = 0; i < ports->count; i++)
        if (score_of(&ports->list[i]) == demand.score)
            demand.locality = (int)max64(demand.locality, ports->list[i].locality);
    if (ports->near_gpu && demand.locality >= PGAS_SAME_SWITCH)
        demand.locality = PGAS_SAME_SWITCH;
    else
        demand.locality =
            (int)min64(demand.locality, ports->near_gpu ? PGAS_SAME_NUMA_NODE : PGAS_SAME_PACKAGE);
    return demand;
}

/** The first port with that @p locality that meets the demand and has under @p most_users, or -1. */
static int find_port(const struct pgas_ports *ports, const struct demand *demand, int locality,
                     int most_users)
{
    for (int i = 0; i < ports->count && locality >= demand->locality; i++)
        if (ports->list[i].locality == locality && score_of(&ports->list[i]) == demand->score &&
            demand->users[i] < most_users)
            return i;
    return -1;
}

static void add_user(const struct pgas_port *taken, const struct pgas_ports ranks[], int count,
                     struct demand demands[])
{
    for (int rank = 0; rank < count; rank++)
        for (int i = 0; i < ranks[rank].count; i++)
            demands[rank].users[i] += ranks[rank].list[i].number == taken->number &&
                                      strcmp(ranks[rank].list[i].adapter, taken->adapter) == 0;
}

/** Gives each port at most one more rank. Returns the number of ranks that have got one. */
static int assign_round(const struct pgas_ports ranks[], int count, struct demand demands[], int most_users,
                        int chosen[])
{
    int served = 0;

    for (int locality = PGAS_MOST_LOCALITY; locality >= 0; locality--) {
        for (int rank = 0; rank < count; rank++) {
            if (chosen[rank] >= 0)
                continue;
            chosen[rank] = find_port(&ranks[rank], &demands[rank], locality, most_users);
            if (chosen[rank] >= 0)
                add_user(&ranks[rank].list[chosen[rank]], ranks, count, demands);
            served += chosen[rank] >= 0;
        }
    }
    return served;
}

penna_status pgas_ports_assign(const struct pgas_ports ranks[], int count, int chosen[])
{
    struct demand *demands = pgas_calloc((size_t)count, sizeof *demands);

    if (!demands)
        return PENNA_NO_MEMORY;
    for (int rank = 0; rank < count; rank++) {
        demands[rank] = demand_of(&ranks[rank]);
        chosen[rank] = -1;
    }
    for (int served = 0, most_users = 1; served < count && most_users <= count; most_users++)
        served += assign_round(ranks, count, demands, most_users, chosen);
    free(demands);
    return PENNA_OK;
}

bool pgas_port_suits_gpudirect(const struct pgas_port *port, bool coherent)
{
    return port->locality >=
           (coherent || port->gpudirect_through_cpu ? PGAS_SAME_NUMA_NODE : PGAS_SAME_SWITCH);
}
