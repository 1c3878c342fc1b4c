#include "decomp/lists/origins.h"

#include "decomp/geometry/sort.h"
#include "pgas/base/require.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static penna_status check_entry(const penna_list *list, int64_t i, int ranks)
{
    if (list->ranks[i] < 0 || list->ranks[i] >= ranks)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "ranks[%lld] is %d, and must be from 0 to %d", (long long)i,
                         list->ranks[i], ranks - 1);
    if (list->indices[i] < 0 || list->indices[i] >= MOST_LISTED_CELLS)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "indices[%lld] is outside any array", (long long)i);
    for (int64_t at = 3 * i; at < 3 * i + 3 && list->shifts; at++)
        if (!isfinite(list->shifts[at]))
            return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "the shift of indices[%lld] is not finite",
                             (long long)i);
    return PENNA_OK;
}

penna_status list_check(const penna_list *list, int ranks, bool can_shift)
{
    penna_status status = require_range(PENNA_OK, "count", list->count, 0, MOST_LISTED_CELLS);

    status = require_range(status, "reserved", list->reserved, 0, 0);
    if (status != PENNA_OK || list->count == 0)
        return status;
    if (!list->ranks || !list->indices)
        return require(NULL, list->ranks ? "indices" : "ranks");
    if (list->shifts && !can_shift)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                         "shifts is set, and the plan's type is neither PENNA_F32 nor PENNA_F64");
    for (int64_t i = 0; i < list->count && status == PENNA_OK; i++)
        status = check_entry(list, i, ranks);
    return status;
}

struct pulse {
    struct pgas_group *group;
    const penna_list *list;
    struct ghosts *ghosts;
    uint32_t *order;           /* of the list's entries, by rank */
    struct pgas_pieces listed; /* those entries */
    struct pgas_pieces named;  /* the entries of any rank's list that name this one */
};

/* In place of an origin's rank, for an index beyond the array. The origin's index is then the array's length.
 */
static const uint32_t no_such_cell = UINT32_MAX;

/** Of a cell of this rank's array, as the earlier pulses have left it. */
static struct origin origin_of(const struct pulse *pulse, uint32_t index)
{
    const struct ghosts *ghosts = pulse->ghosts;

    if (index >= ghosts->owned + ghosts->count)
        return (struct origin){no_such_cell, (uint32_t)(ghosts->owned + ghosts->count), {0}};
    return index < ghosts->owned ? (struct origin){(uint32_t)pulse->group->rank, index, {0}}
                                 : ghosts->origins[index - ghosts->owned];
}

/** Sets the origin of the ghost that an @p entry makes, given that of the cell that it names. */
static penna_status follow(const struct pulse *pulse, int64_t entry, struct origin named,
                           struct origin *ghost)
{
    const penna_list *list = pulse->list;

    if (named.rank == no_such_cell)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                         "indices[%lld] is outside rank %d's array, which has %u cells before this pulse",
                         (long long)entry, list->needs ? list->ranks[entry] : pulse->group->rank,
                         named.index);
    *ghost = named;
    for (int axis = 0; axis < 3 && list->shifts; axis++)
        ghost->shift[axis] += list->shifts[3 * entry + axis];
    return PENNA_OK;
}

static penna_status make_room_for(struct pulse *pulse, int64_t count)
{
    struct ghosts *ghosts = pulse->ghosts;
    const int64_t cells = ghosts->owned + ghosts->count + count;

    if (cells > MOST_LISTED_CELLS)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "an array would have %lld cells, and must have fewer than 2^31",
                         (long long)cells);

    struct origin *origins = pgas_calloc((size_t)(ghosts->count + count), sizeof *origins);
    if (!origins)
        return PENNA_NO_MEMORY;
    if (ghosts->origins)
        memcpy(origins, ghosts->origins, (size_t)ghosts->count * sizeof *origins);
    free(ghosts->origins);
    ghosts->origins = origins;
    return PENNA_OK;
}

static penna_status send_origins(struct pulse *pulse, penna_status status)
{
    const penna_list *list = pulse->list;
    struct ghosts *ghosts = pulse->ghosts;
    struct origin *sent = status == PENNA_OK ? pgas_calloc((size_t)list->count, sizeof *sent) : NULL;

    if (status == PENNA_OK)
        status = sent ? make_room_for(pulse, pulse->named.items) : PENNA_NO_MEMORY;
    for (int64_t i = 0; i < list->count && status == PENNA_OK; i++)
        status = follow(pulse, pulse->order[i], origin_of(pulse, (uint32_t)list->indices[pulse->order[i]]),
                        &sent[i]);

    const struct pgas_items items = {sent, status == PENNA_OK ? ghosts->origins + ghosts->count : NULL,
                                     sizeof *sent};
    status = pgas_trade(pulse->group, status, &pulse->listed, &pulse->named, &items, 1);
    ghosts->count += pulse->named.items;
    pgas_free_traded(pulse->group, sent);
    return status;
}

static penna_status ask_for_origins(struct pulse *pulse, penna_status status)
{
    const penna_list *list = pulse->list;
    struct ghosts *ghosts = pulse->ghosts;
    struct origin *ours =
        status == PENNA_OK ? pgas_calloc((size_t)(list->count + pulse->named.items), sizeof *ours) : NULL;
    struct origin *theirs = ours ? ours + list->count : NULL;

    if (status == PENNA_OK)
        status = ours ? make_room_for(pulse, list->count) : PENNA_NO_MEMORY;
    for (int64_t i = 0; i < list->count && status == PENNA_OK; i++)
        ours[i].index = (uint32_t)list->indices[pulse->order[i]];
    status = pgas_trade(pulse->group, status, &pulse->listed, &pulse->named,
                        &(struct pgas_items){ours, theirs, sizeof *ours}, 1);
    for (int64_t i = 0; i < pulse->named.items && status == PENNA_OK; i++)
        theirs[i] = origin_of(pulse, theirs[i].index);
    if (status == PENNA_OK)
        status = pgas_trade(pulse->group, status, &pulse->named, &pulse->listed,
                            &(struct pgas_items){theirs, ours, sizeof *ours}, 1);
    if (status == PENNA_OK) {
        for (int64_t i = 0; i < list->count && status == PENNA_OK; i++)
            status =
                follow(pulse, pulse->order[i], ours[i], &ghosts->origins[ghosts->count + pulse->order[i]]);
        status = pgas_agree(pulse->group, status);
    }
    ghosts->count += list->count;
    pgas_free_traded(pulse->group, ours);
    return status;
}

penna_status ghosts_add_pulse(struct pgas_group *group, const penna_list *list, struct ghosts *ghosts)
{
    struct pulse pulse = {group, list, ghosts,
                          .order = sorted_order((const uint32_t *)list->ranks, list->count)};
    penna_status status = pulse.order ? PENNA_OK : PENNA_NO_MEMORY;

    for (int64_t i = 0; i < list->count && status == PENNA_OK; i++)
        status = pgas_pieces_add(&pulse.listed, list->ranks[pulse.order[i]], 1);
    status = pgas_find_senders(group, status, &pulse.listed, &pulse.named);
    status = list->needs ? ask_for_origins(&pulse, status) : send_origins(&pulse, status);
    free(pulse.order);
    free(pulse.named.pieces);
    pgas_free_traded(group, pulse.listed.pieces);
    return status;
}
