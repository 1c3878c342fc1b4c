#include "decomp/io/selection.h"

#include <string.h>

penna_status part_choose(const penna_dataset_options *options, const int64_t dims[3], struct part *part)
{
    for (int axis = 0; axis < 3; axis++) {
        const int64_t start = options->start[axis];
        const int64_t step = max64(1, options->step[axis]);
        const int64_t most = start < dims[axis] ? (dims[axis] - start - 1) / step + 1 : 0;

        if ((start > 0 && most == 0) || options->count[axis] > most)
            return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "the part reaches cell %.0f of the %lld along %c",
                             (double)start + (double)step * (double)max64(0, options->count[axis] - 1) + 1,
                             (long long)dims[axis], axis_name(axis));
        part->start[axis] = start;
        part->count[axis] = options->count[axis] ? options->count[axis] : most;
        part->step[axis] = part->count[axis] > 1 ? step : 1;
    }
    return PENNA_OK;
}

/** The part's cells along an @p axis that come before the array's @p index. */
static int64_t cells_before(const struct part *part, int axis, int64_t index)
{
    return min64(part->count[axis], divide_up(max64(0, index - part->start[axis]), part->step[axis]));
}

struct box part_within(const struct part *part, const struct box *box)
{
    struct box within;

    for (int axis = 0; axis < 3; axis++) {
        within.start[axis] = cells_before(part, axis, box->start[axis]);
        within.extent[axis] =
            cells_before(part, axis, box->start[axis] + box->extent[axis]) - within.start[axis];
    }
    return within;
}

struct box part_bounds(const struct part *part, const struct box *box)
{
    struct box bounds;

    for (int axis = 0; axis < 3; axis++) {
        bounds.start[axis] = part->start[axis] + box->start[axis] * part->step[axis];
        bounds.extent[axis] = (box->extent[axis] - 1) * part->step[axis] + 1;
    }
    return bounds;
}

struct array part_array(const struct part *part, const struct array *array)
{
    struct array taken = {.interior = part_within(part, &array->interior)};

    if (box_is_empty(&taken.interior))
        return taken;
    taken.view = array_view(array, part_bounds(part, &taken.interior).start);
    for (int axis = 0; axis < 3; axis++)
        taken.view.stride[axis] *= taken.interior.extent[axis] > 1 ? part->step[axis] : 1;
    return taken;
}

/** Takes the dataset's axes from @p first to @p end as z, y and x. */
static void take_axes(const struct dataset *dataset, int first, int end, struct selection *selection)
{
    int64_t dims[3];

    for (int axis = 0; axis < 3; axis++) {
        selection->axes[axis] = end - 1 - axis >= first ? end - 1 - axis : -1;
        dims[axis] = selection->axes[axis] < 0 ? 1 : dataset->shape[selection->axes[axis]];
    }
    selection->part = whole_part(dims);
}

struct selection selection_of_all(const struct dataset *dataset)
{
    struct selection selection = {.pair_axis = -1};

    take_axes(dataset, 0, dataset->axes, &selection);
    return selection;
}

static penna_status take_indices(const struct dataset *dataset, const penna_dataset_options *options,
                                 int first_inner, struct selection *selection)
{
    for (int i = 0; i < options->outer_axes + options->inner_axes; i++) {
        const int axis = i < options->outer_axes ? i : first_inner + i - options->outer_axes;

        if (options->index[i] >= dataset->shape[axis])
            return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                             "it is %s, and an index names entry %llu of an axis of %lld", dataset->described,
                             (unsigned long long)options->index[i] + 1, (long long)dataset->shape[axis]);
        selection->index[axis] = options->index[i];
    }
    return PENNA_OK;
}

penna_status selection_find(const struct dataset *dataset, const penna_dataset_options *options,
                            penna_type type, struct selection *selection)
{
    const bool has_pairs = cell_kind_of(type) == CELL_COMPLEX && dataset->kind == CELL_REAL &&
                           dataset->axes > 0 && dataset->shape[dataset->axes - 1] == 2;
    int first = options->outer_axes;
    int end = dataset->axes - has_pairs - options->inner_axes;

    *selection = (struct selection){.pair_axis = has_pairs ? dataset->axes - 1 : -1};
    if (end < first)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                         "it is %s, which has too few axes for outer_axes and inner_axes",
                         dataset->described);

    const penna_status status = take_indices(dataset, options, end, selection);
    if (status != PENNA_OK)
        return status;
    while (end - first > 3 && dataset->shape[first] == 1)
        first++;
    while (end - first > 3 && dataset->shape[end - 1] == 1)
        end--;
    if (end - first > 3)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                         "it is %s: choose a time by penna_file_read_part()'s outer_axes and index, or a "
                         "component by inner_axes",
                         dataset->described);
    take_axes(dataset, first, end, selection);
    return PENNA_OK;
}

struct hyperslab selection_hyperslab(const struct selection *selection, const struct box *box)
{
    const struct box bounds = part_bounds(&selection->part, box);
    struct hyperslab slab;

    memcpy(slab.start, selection->index, sizeof slab.start);
    for (int axis = 0; axis < MOST_AXES; axis++) {
        slab.step[axis] = 1;
        slab.count[axis] = axis == selection->pair_axis ? 2 : 1;
    }
    for (int axis = 0; axis < 3; axis++) {
        const int stored = selection->axes[axis];

        if (stored < 0)
            continue;
        slab.start[stored] = bounds.start[axis];
        slab.step[stored] = selection->part.step[axis];
        slab.count[stored] = box->extent[axis];
    }
    return slab;
}
