#include "decomp/solve/segments.h"

#include "decomp/kernels/lines.h"

#include <stdlib.h>
#include <string.h>

/** A rank that owns cells. */
struct member {
    int64_t key[5]; /* its lines' starts and extents, and then its first row */
    int rank;
};

static int compare_keys(const int64_t a[], const int64_t b[], int count)
{
    for (int i = 0; i < count; i++)
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    return 0;
}

static int compare_cuts(const void *a, const void *b)
{
    return compare_keys(a, b, 1);
}

static int compare_members(const void *a, const void *b)
{
    return compare_keys(((const struct member *)a)->key, ((const struct member *)b)->key, 5);
}

/** Returns how many there are. */
static int list_members(const struct tiling *tiling, const int axes[3], struct member members[])
{
    int count = 0;

    for (int rank = 0; rank < tiling_ranks(tiling); rank++) {
        const struct box box = tiling_box(tiling, rank);

        members[count] = (struct member){{box.start[axes[LINE_FAST]], box.start[axes[LINE_SLOW]],
                                          box.extent[axes[LINE_FAST]], box.extent[axes[LINE_SLOW]],
                                          box.start[axes[LINE_ROW]]},
                                         rank};
        count += !box_is_empty(&box);
    }
    qsort(members, (size_t)count, sizeof *members, compare_members);
    return count;
}

static void list_cuts(const struct member members[], int count, int64_t length, struct segments *segments)
{
    for (int i = 0; i < count; i++)
        segments->cuts[i] = members[i].key[4];
    qsort(segments->cuts, (size_t)count, sizeof *segments->cuts, compare_cuts);
    for (int i = 0; i < count; i++)
        if (i == 0 || segments->cuts[i] != segments->cuts[segments->count - 1])
            segments->cuts[segments->count++] = segments->cuts[i];
    segments->cuts[segments->count] = length;
}

static int64_t segment_at(const struct segments *segments, int64_t row)
{
    const int64_t *cut = bsearch(&row, segments->cuts, (size_t)segments->count + 1, sizeof row, compare_cuts);

    return cut - segments->cuts;
}

/** The ranks that have just the same lines divide them, if one of those has their first rows. The boxes with
 *  the first rows hold each line once. With pencils, ends so stay within a row or a column of the process
 *  grid. */
static void share_lines(const struct member group[], int count, const int axes[3], struct segments *segments)
{
    const struct box whole = segments->ends[0].tiling.bricks[group->rank];
    const int64_t slow = whole.extent[axes[LINE_SLOW]];
    const int axis = axes[slow >= count || slow >= whole.extent[axes[LINE_FAST]] ? LINE_SLOW : LINE_FAST];

    for (int i = 0; i < count && group->key[4] == 0; i++) {
        struct box *share = &segments->ends[1].tiling.bricks[group[i].rank];
        const int64_t first = divide_up(whole.extent[axis] * i, count);

        *share = whole;
        share->start[axis] += first;
        share->extent[axis] = divide_up(whole.extent[axis] * (i + 1), count) - first;
        share->extent[axes[LINE_ROW]] = 2 * segments->count;
    }
}

static void lay_out_ends(const struct tiling *tiling, const int axes[3], const struct member members[],
                         int count, struct segments *segments)
{
    const int axis = axes[LINE_ROW];

    for (struct layout *ends = segments->ends; ends < segments->ends + 2; ends++) {
        memcpy(ends->order, axes, sizeof ends->order);
        memcpy(ends->tiling.parts, tiling->parts, sizeof tiling->parts);
        memcpy(ends->tiling.dims, tiling->dims, sizeof tiling->dims);
        ends->tiling.dims[axis] = 2 * segments->count;
    }
    for (int i = 0; i < count; i++) {
        struct box *box = &segments->ends[0].tiling.bricks[members[i].rank];

        *box = tiling_box(tiling, members[i].rank);
        box->extent[axis] = 2 * segment_at(segments, box->start[axis] + box->extent[axis]);
        box->start[axis] = 2 * segment_at(segments, box->start[axis]);
        box->extent[axis] -= box->start[axis];
    }
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_keys(members[first].key, members[end].key, 4) == 0)
            end++;
        share_lines(&members[first], end - first, axes, segments);
    }
}

penna_status segments_create(const struct tiling *tiling, const int axes[3], struct segments *segments)
{
    const size_t ranks = (size_t)tiling_ranks(tiling);
    struct member *members = pgas_calloc(ranks, sizeof *members);

    segments->cuts = pgas_calloc(ranks + 1, sizeof *segments->cuts);
    for (int side = 0; side < 2; side++)
        segments->ends[side].tiling.bricks = pgas_calloc(ranks, sizeof(struct box));

    const bool has_memory =
        members && segments->cuts && segments->ends[0].tiling.bricks && segments->ends[1].tiling.bricks;
    if (has_memory) {
        const int count = list_members(tiling, axes, members);

        list_cuts(members, count, tiling->dims[axes[LINE_ROW]], segments);
        lay_out_ends(tiling, axes, members, count, segments);
    }
    free(members);
    return has_memory ? PENNA_OK : PENNA_NO_MEMORY;
}

void segments_release(struct segments *segments)
{
    free(segments->cuts);
    for (int side = 0; side < 2; side++)
        layout_release(&segments->ends[side]);
}

/** Adds the move of any extras between the rank that @p makes them and the one that @p joins them. */
static penna_status add_extras(const struct segments *segments, int makes, int joins, bool returns,
                               struct move_list *list)
{
    const int *axes = segments->ends->order;
    const struct array arrays[] = {layout_array(&segments->ends[0], makes),
                                   layout_array(&segments->ends[1], joins)};
    const int64_t cells = arrays[0].interior.extent[axes[LINE_ROW]];
    const struct view views[] = {
        {arrays[0].count, {1, cells, cells}},
        {arrays[1].count + arrays[0].interior.start[axes[LINE_ROW]], {1, cells, cells}}};

    for (const struct array *array = arrays; array < arrays + 2; array++)
        if (array->count == 0 || array->interior.start[axes[LINE_FAST]] > 0 ||
            array->interior.start[axes[LINE_SLOW]] > 0)
            return PENNA_OK;
    return move_list_append(list, (struct move){{cells, 1, 1}, views[returns], views[!returns]});
}

penna_status segments_traffic(const struct segments *segments, int rank, bool returns, bool extras,
                              struct traffic *traffic)
{
    penna_status status =
        traffic_of_transpose(&segments->ends[returns], &segments->ends[!returns], rank, traffic);

    for (int i = 0; i < traffic->count && extras && status == PENNA_OK; i++) {
        struct link *link = &traffic->links[i];

        status = add_extras(segments, rank, link->rank, returns, returns ? &link->receives : &link->sends);
        if (status == PENNA_OK)
            status =
                add_extras(segments, link->rank, rank, returns, returns ? &link->sends : &link->receives);
    }
    return status;
}
