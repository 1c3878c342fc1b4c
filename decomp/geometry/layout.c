#include "decomp/geometry/layout.h"

#include <stdlib.h>
#include <string.h>

struct view dense_view(const int64_t extent[3], const int order[3])
{
    struct view view = {0};

    view.stride[order[0]] = 1;
    view.stride[order[1]] = extent[order[0]];
    view.stride[order[2]] = extent[order[0]] * extent[order[1]];
    return view;
}

struct array layout_array(const struct layout *layout, int rank)
{
    const int64_t *padding = layout->paddings ? layout->paddings[rank] : layout->padding;
    struct array array = {.interior = tiling_box(&layout->tiling, rank), .gaps = layout->gaps};

    for (int axis = 0; axis < 3; axis++)
        array.shape[axis] = layout->halo_low[axis] + array.interior.extent[axis] + layout->halo_high[axis] +
                            padding[axis] + layout->gaps.cells[axis];
    array.view = dense_view(array.shape, layout->order);
    if (box_is_empty(&array.interior))
        return array;
    for (int axis = 0; axis < 3; axis++)
        array.view.offset += layout->halo_low[axis] * array.view.stride[axis];
    array.count = cells_in(array.shape);
    return array;
}

struct view array_view(const struct array *array, const int64_t start[3])
{
    struct view view = array->view;

    for (int axis = 0; axis < 3; axis++)
        view.offset +=
            (start[axis] - array->interior.start[axis] + gap_before(&array->gaps, axis, start[axis])) *
            view.stride[axis];
    return view;
}

static bool arrays_coincide(const struct array *a, const struct array *b)
{
    if (a->count == 0 || b->count == 0)
        return a->count == b->count;
    for (int axis = 0; axis < 3; axis++)
        if (a->interior.extent[axis] > 1 && a->view.stride[axis] != b->view.stride[axis])
            return false;
    return a->view.offset == b->view.offset && memcmp(&a->interior, &b->interior, sizeof a->interior) == 0 &&
           memcmp(&a->gaps, &b->gaps, sizeof a->gaps) == 0;
}

bool layouts_coincide(const struct layout *a, const struct layout *b)
{
    for (int rank = 0; rank < tiling_ranks(&a->tiling); rank++) {
        const struct array in_a = layout_array(a, rank);
        const struct array in_b = layout_array(b, rank);

        if (!arrays_coincide(&in_a, &in_b))
            return false;
    }
    return true;
}

penna_status layout_copy(const struct layout *original, struct layout *copy)
{
    const size_t ranks = (size_t)tiling_ranks(&original->tiling);

    *copy = *original;
    copy->paddings = NULL;
    const penna_status status =
        tiling_copy_resized(&original->tiling, 0, original->tiling.dims[0], &copy->tiling);
    if (status != PENNA_OK || !original->paddings)
        return status;
    copy->paddings = pgas_calloc(ranks, sizeof *copy->paddings);
    if (!copy->paddings)
        return PENNA_NO_MEMORY;
    memcpy(copy->paddings, original->paddings, ranks * sizeof *copy->paddings);
    return PENNA_OK;
}

void layout_release(struct layout *layout)
{
    tiling_release(&layout->tiling);
    free(layout->paddings);
    layout->paddings = NULL;
}
