#include "decomp/context/layout.h"

#include "decomp/context/grid.h"
#include "decomp/geometry/default_grid.h"

#include <stdlib.h>
#include <string.h>

static penna_status read_order(const int32_t given[3], int order[3])
{
    const bool natural = given[0] == 0 && given[1] == 0 && given[2] == 0;
    unsigned seen = 0;

    for (int i = 0; i < 3; i++) {
        order[i] = natural ? i : given[i];
        seen |= order[i] >= 0 && order[i] < 3 ? 1U << order[i] : 0;
    }
    if (seen == 7)
        return PENNA_OK;
    return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "order is (%d, %d, %d), and must name each axis once", given[0],
                     given[1], given[2]);
}

static penna_status read_options(const penna_layout_options *given, struct layout *layout,
                                 struct pgas_signature *signature)
{
    penna_layout_options options;
    penna_status status = OPTIONS_READ(penna_layout_options, given, &options);

    status = require_range(status, "reserved", options.reserved, 0, 0);
    status = require_ranges(status, "halo_low", options.halo_low, 0, INT32_MAX);
    status = require_ranges(status, "halo_high", options.halo_high, 0, INT32_MAX);
    status = require_ranges(status, "padding", options.padding, 0, INT32_MAX);
    if (status == PENNA_OK)
        status = read_order(options.order, layout->order);
    memcpy(layout->halo_low, options.halo_low, sizeof options.halo_low);
    memcpy(layout->halo_high, options.halo_high, sizeof options.halo_high);
    memcpy(layout->padding, options.padding, sizeof options.padding);
    pgas_signature_add(signature, "order", "(%d, %d, %d)", layout->order[0], layout->order[1],
                       layout->order[2]);
    signature_add_triple(signature, "halo_low", options.halo_low);
    signature_add_triple(signature, "halo_high", options.halo_high);
    return status;
}

static penna_status check_size(const struct layout *layout, int rank)
{
    const struct box own = tiling_box(&layout->tiling, rank);
    double cells = 1;

    for (int axis = 0; axis < 3; axis++)
        cells *= (double)max64(1, layout->halo_low[axis] + own.extent[axis] + layout->halo_high[axis] +
                                      layout->padding[axis]);
    if (cells <= (double)MOST_CELLS)
        return PENNA_OK;
    return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "with halos and padding, the array would have %.3g cells",
                     cells);
}

/** Collective. Senders store into their peers' arrays, so they must know the padding where it differs. */
static penna_status share_padding(struct pgas_group *group, struct layout *layout, penna_status status)
{
    int64_t range[6];
    bool differs = false;

    for (int axis = 0; axis < 3; axis++) {
        range[axis] = layout->padding[axis];
        range[axis + 3] = -layout->padding[axis];
    }
    status = pgas_agree_on_largest(group, status, range, PGAS_COUNT(range));
    for (int axis = 0; axis < 3; axis++)
        differs |= range[axis] != -range[axis + 3];
    if (status != PENNA_OK || !differs)
        return status;
    layout->paddings = pgas_calloc((size_t)group->size, sizeof *layout->paddings);
    status = pgas_agree(group, layout->paddings ? PENNA_OK : PENNA_NO_MEMORY);
    if (status != PENNA_OK)
        return status;
    return pgas_mpi_allgather(group, group->comm, layout->padding, layout->paddings,
                              sizeof *layout->paddings);
}

static void release_layout(struct object *object)
{
    layout_release(&((penna_layout *)object)->layout);
    box_tree_release(&((penna_layout *)object)->bricks);
    free(object);
}

/** Local. The start of making either kind of layout. */
static penna_status begin_layout(penna_context *context, const penna_layout_options *options,
                                 penna_layout **result, penna_layout **made, struct pgas_signature *signature)
{
    *made = pgas_calloc(1, sizeof **made);
    if (!*made)
        return PENNA_NO_MEMORY;
    (*made)->object = (struct object){.context = context, .release = release_layout};
    return result ? read_options(options, &(*made)->layout, signature) : require(result, "layout");
}

/** Collective. Its end, given a @p status that all ranks share. */
static penna_status end_layout(penna_layout *made, penna_status status, penna_layout **result)
{
    if (status == PENNA_OK) {
        struct pgas_group *group = &made->object.context->platform.group;

        status = share_padding(group, &made->layout, check_size(&made->layout, group->rank));
    }
    if (status == PENNA_OK) {
        object_adopt(&made->object);
        *result = made;
    } else if (made) {
        release_layout(&made->object);
    }
    return status;
}

penna_status penna_layout_pencil(penna_grid *grid, int axis, const penna_layout_options *options,
                                 penna_layout **layout)
{
    penna_layout *made = NULL;
    struct pgas_signature signature;

    if (layout)
        *layout = NULL;
    if (!grid)
        return require(grid, "grid");
    pgas_signature_begin(&signature, __func__);
    pgas_signature_add(&signature, "grid", "number %lld", (long long)grid->object.serial);
    pgas_signature_add(&signature, "axis", "%d", axis);
    penna_status status = begin_layout(grid->object.context, options, layout, &made, &signature);
    status = require_range(status, "axis", axis, PENNA_X, PENNA_Z);
    if (status == PENNA_OK)
        status = tiling_copy_as_pencils(&grid->tiling, grid->tiling.dims, axis, &made->layout.tiling);
    return end_layout(made, context_agree(grid->object.context, status, &signature), layout);
}

static penna_status check_brick(const int64_t dims[3], const int64_t start[3], const int64_t extent[3])
{
    penna_status status = require_dims(PENNA_OK, dims);

    status = require_ranges(status, "start", start, 0, MOST_CELLS_ALONG_AXIS);
    status = require_ranges(status, "extent", extent, 0, MOST_CELLS_ALONG_AXIS);
    for (int axis = 0; axis < 3 && status == PENNA_OK; axis++)
        if (start[axis] + extent[axis] > dims[axis])
            status = PGAS_FAIL(
                PENNA_INVALID_ARGUMENT, "start[%d] is %lld and extent[%d] %lld, but dims[%d] only %lld", axis,
                (long long)start[axis], axis, (long long)extent[axis], axis, (long long)dims[axis]);
    return status;
}

static penna_status check_overlaps(const struct tiling *tiling, int rank)
{
    struct box common;

    for (int other = 0; other < tiling_ranks(tiling); other++)
        if (other != rank && box_intersect(&tiling->bricks[rank], &tiling->bricks[other], &common))
            return PGAS_FAIL(
                PENNA_INVALID_ARGUMENT, "the brick overlaps rank %d's, from cell (%lld, %lld, %lld)", other,
                (long long)common.start[0], (long long)common.start[1], (long long)common.start[2]);
    return PENNA_OK;
}

/** Collective. Bricks that do not overlap, and have all the cells between them, tile the array. */
static penna_status gather_bricks(struct pgas_group *group, struct tiling *tiling)
{
    int64_t cells = 0;
    penna_status status = pgas_mpi_allgather(group, group->comm, &tiling->bricks[group->rank], tiling->bricks,
                                             sizeof *tiling->bricks);

    status = pgas_agree(group, status == PENNA_OK ? check_overlaps(tiling, group->rank) : status);
    for (int rank = 0; rank < group->size && status == PENNA_OK; rank++)
        cells += cells_in(tiling->bricks[rank].extent);
    if (status == PENNA_OK && cells != cells_in(tiling->dims))
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "the bricks hold %lld cells, and dims has %lld",
                         (long long)cells, (long long)cells_in(tiling->dims));
    return status;
}

penna_status penna_layout_brick(penna_context *context, const int64_t dims[3], const int64_t start[3],
                                const int64_t extent[3], const penna_layout_options *options,
                                penna_layout **layout)
{
    penna_layout *made = NULL;
    struct pgas_signature signature;

    if (layout)
        *layout = NULL;
    if (!context)
        return require(context, "context");

    struct pgas_group *group = &context->platform.group;
    pgas_signature_begin(&signature, __func__);
    penna_status status = begin_layout(context, options, layout, &made, &signature);
    if (status == PENNA_OK)
        status = check_brick(dims, start, extent);
    if (status == PENNA_OK) {
        struct tiling *tiling = &made->layout.tiling;

        signature_add_triple(&signature, "dims", dims);
        memcpy(tiling->dims, dims, sizeof tiling->dims);
        tiling->nodes = context->nodes;
        default_grid_choose(dims, group->size, tiling->nodes, tiling->column_major, tiling->parts);
        tiling->bricks = pgas_calloc((size_t)group->size, sizeof *tiling->bricks);
        if (tiling->bricks)
            tiling->bricks[group->rank] =
                (struct box){{start[0], start[1], start[2]}, {extent[0], extent[1], extent[2]}};
        status = tiling->bricks ? PENNA_OK : PENNA_NO_MEMORY;
    }
    status = context_agree(context, status, &signature);
    if (status == PENNA_OK)
        status = gather_bricks(group, &made->layout.tiling);
    if (status == PENNA_OK)
        status = pgas_agree(group, box_tree_create(&made->layout.tiling, &made->bricks));
    return end_layout(made, status, layout);
}

penna_status penna_layout_destroy(penna_layout *layout)
{
    return object_destroy((struct object *)layout, __func__);
}

penna_status penna_layout_query(const penna_layout *layout, int rank, penna_layout_info *info)
{
    if (!layout)
        return require(layout, "layout");

    const struct pgas_group *group = &layout->object.context->platform.group;
    const penna_status status = require_range(PENNA_OK, "rank", rank, PENNA_THIS_RANK, group->size - 1);
    if (status != PENNA_OK)
        return status;

    const struct array array = layout_array(&layout->layout, rank == PENNA_THIS_RANK ? group->rank : rank);
    penna_layout_info known = {.first = array.view.offset, .count = array.count};
    for (int axis = 0; axis < 3; axis++) {
        known.dims[axis] = layout->layout.tiling.dims[axis];
        known.start[axis] = array.interior.start[axis];
        known.extent[axis] = array.interior.extent[axis];
        known.shape[axis] = array.shape[axis];
        known.stride[axis] = array.view.stride[axis];
        known.halo_low[axis] = layout->layout.halo_low[axis];
        known.halo_high[axis] = layout->layout.halo_high[axis];
        known.order[axis] = layout->layout.order[axis];
    }
    return INFO_WRITE(penna_layout_info, info, &known);
}

penna_status penna_layout_owner(const penna_layout *layout, const int64_t cell[3], int *rank)
{
    static const char *const names[] = {"cell[0]", "cell[1]", "cell[2]"};
    penna_status status = layout ? require(cell, "cell") : require(layout, "layout");

    if (status == PENNA_OK)
        status = require(rank, "rank");
    for (int axis = 0; axis < 3 && status == PENNA_OK; axis++)
        status = require_range(status, names[axis], cell[axis], 0, layout->layout.tiling.dims[axis] - 1);
    if (status == PENNA_OK)
        *rank = layout->bricks.nodes ? box_nodes_owner(layout->bricks.nodes, cell)
                                     : tiling_owner(&layout->layout.tiling, cell);
    return status;
}
