#include "pgas/rma/collectives.h"

#include "pgas/rma/path.h"
#include "pgas/rma/rma.h"

enum { MOST_LEVELS = 31 };

/** At each level, one flag is written by the rank 2^level below, and one by the rank as far above. */
struct flags {
    uint64_t from_below[MOST_LEVELS];
    uint64_t from_above[MOST_LEVELS];
};

static struct flags *flags_of(const struct pgas_collectives *collectives)
{
    return (struct flags *)collectives->flags->memory;
}

/** The rank @p distance above this one, around the ring. */
static int neighbour(const struct pgas_group *group, int64_t distance)
{
    return (int)((group->rank + distance + group->size) % group->size);
}

static int64_t reach(int level)
{
    return INT64_C(1) << level;
}

penna_status pgas_collectives_open(struct pgas_collectives *collectives, struct pgas_team *team)
{
    int ranks[2 * MOST_LEVELS];
    size_t count = 0;

    *collectives = (struct pgas_collectives){.team = team};
    for (int level = 0; reach(level) < team->group->size; level++)
        for (int sign = -1; sign <= 1; sign += 2) {
            ranks[count] = neighbour(team->group, sign * reach(level));
            count += team->windows.must_pin || pgas_local_rank(&team->node, ranks[count]) < 0;
        }

    const penna_status status = pgas_connect(team, ranks, count);
    return status == PENNA_OK ? pgas_heap_allocate_for_network(&team->heap, status, sizeof(struct flags),
                                                               &collectives->flags)
                              : status;
}

void pgas_collectives_close(struct pgas_collectives *collectives)
{
    if (collectives->flags)
        pgas_heap_free(&collectives->team->heap, collectives->flags);
    collectives->flags = NULL;
}

static penna_status signal_flag(const struct pgas_collectives *collectives, int rank, uint64_t *flag)
{
    return pgas_put_signal(collectives->team, rank, flag, NULL, 0, flag, collectives->epoch);
}

/* By dissemination: after each level, a rank has heard from twice as many below it. */
penna_status pgas_barrier(struct pgas_collectives *collectives)
{
    struct pgas_team *team = collectives->team;
    penna_status status = pgas_quiet(team, team->group->rank, 0);

    collectives->epoch++;
    if (status == PENNA_OK)
        status = pgas_network_quiet(&team->network);
    for (int level = 0; reach(level) < team->group->size && status == PENNA_OK; level++) {
        uint64_t *flag = &flags_of(collectives)->from_below[level];

        status = signal_flag(collectives, neighbour(team->group, reach(level)), flag);
        if (status == PENNA_OK)
            status = pgas_wait(team, neighbour(team->group, -reach(level)), flag, collectives->epoch);
    }
    return status;
}

static penna_status receive(const struct pgas_collectives *collectives, int level)
{
    struct flags *flags = flags_of(collectives);
    const int parent = neighbour(collectives->team->group, -reach(level));
    const penna_status status = signal_flag(collectives, parent, &flags->from_above[level]);

    return status == PENNA_OK
               ? pgas_wait(collectives->team, parent, &flags->from_below[level], collectives->epoch)
               : status;
}

static penna_status pass_on(const struct pgas_collectives *collectives, int level, void *memory, size_t bytes)
{
    struct flags *flags = flags_of(collectives);
    const int child = neighbour(collectives->team->group, reach(level));
    const penna_status status =
        pgas_wait(collectives->team, child, &flags->from_above[level], collectives->epoch);

    if (status != PENNA_OK)
        return status;
    return pgas_put_signal(collectives->team, child, memory, memory, bytes, &flags->from_below[level],
                           collectives->epoch);
}

/* Down a binomial tree: after each level, twice as many ranks from the root on have the bytes. */
penna_status pgas_broadcast(struct pgas_collectives *collectives, int root, void *memory, size_t bytes)
{
    const struct pgas_group *group = collectives->team->group;
    const struct pgas_network *network = &collectives->team->network;
    struct pgas_path path;

    if (root < 0 || root >= group->size)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "root is %d, and must be from 0 to %d", root,
                         group->size - 1);

    const int64_t place = neighbour(group, -root);
    penna_status status = pgas_path_to_bytes(collectives->team, neighbour(group, 1), 0, memory, bytes, &path);
    if (status == PENNA_OK && network->ops && !pgas_network_reaches(network, path.address))
        status = PGAS_FAIL(PENNA_UNSUPPORTED, "a broadcast between nodes needs a block for the network");
    collectives->epoch += status == PENNA_OK;
    for (int level = 0; reach(level) < group->size && status == PENNA_OK; level++)
        if (place >> level == 1)
            status = receive(collectives, level);
        else if (place >> level == 0 && place + reach(level) < group->size)
            status = pass_on(collectives, level, memory, bytes);
    return status;
}
