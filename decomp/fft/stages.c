#include "decomp/fft/stages.h"

#include "decomp/fft/pointwise/pointwise.h"

#include <string.h>

enum { MANY_PLANES = 8 }; /* on a rank, so that a buffer for one is small beside the array */

struct fft_shape stage_shape(const struct fft_problem *problem, const struct stage *stage,
                             const int64_t extent[3])
{
    const bool real = problem->real_axis != NO_AXIS && stage->axes[problem->real_axis];
    struct fft_shape shape = {.real_axis = real ? problem->real_axis : NO_AXIS,
                              .stays_real = stage->stays_real,
                              .single = problem->single,
                              .gaps = stage->sides[SPECTRAL].gaps};

    for (int axis = 0; axis < 3; axis++) {
        shape.zeros[axis] = stage->sides[PHYSICAL].padding[axis];
        shape.extent[axis] = extent[axis] + shape.zeros[axis];
    }
    memcpy(shape.order, stage->sides[PHYSICAL].order, sizeof shape.order);
    memcpy(shape.axes, stage->axes, sizeof shape.axes);
    memcpy(shape.kinds, problem->kinds, sizeof shape.kinds);
    return shape;
}

static bool real_is_pending(const struct fft_problem *problem, const bool pending[3])
{
    return problem->real_axis != NO_AXIS && pending[problem->real_axis];
}

/** A complex Fourier transform must wait for the real one. */
static bool must_wait(const struct fft_problem *problem, const bool pending[3], int axis)
{
    return real_is_pending(problem, pending) && axis != problem->real_axis &&
           problem->kinds[axis] == PENNA_FFT_FOURIER;
}

/** Sets @p axes to the @p pending ones that can be transformed in @p tiling, and counts them. */
static int transformable_axes(const struct fft_problem *problem, const struct tiling *tiling,
                              const bool pending[3], bool axes[3])
{
    int count = 0;

    for (int axis = 0; axis < 3; axis++) {
        axes[axis] = pending[axis] && tiling_is_whole(tiling, axis) &&
                     (!must_wait(problem, pending, axis) || tiling_is_whole(tiling, problem->real_axis));
        count += axes[axis];
    }
    return count;
}

/** Y pencils are one exchange within rows or columns away from both X and Z pencils, so y comes early. */
static int next_axis(const struct fft_problem *problem, const bool pending[3])
{
    const bool x_can_go = pending[0] && !must_wait(problem, pending, 0);

    if (x_can_go && pending[1] && pending[2])
        return 0;
    if (pending[1] && !must_wait(problem, pending, 1))
        return 1;
    return x_can_go ? 0 : 2;
}

/** Whether a pass can take the stage's axis and that @p other one together, plane by plane. The arrays on
 *  both of its sides then have their fastest axis in the plane. */
static bool can_pair(const struct fft_problem *problem, const struct stage *stage, int other)
{
    const int fastest = problem->input->order[0];
    const int last_fastest = problem->output ? problem->output->order[0] : fastest;
    const int fields = problem->pointwise ? problem->fields / problem->pointwise->sets : 1;
    const int64_t element = (problem->single ? 4 : 8) * (problem->real ? 1 : 2);
    const int64_t *lengths = problem->lengths;
    const bool fits = lengths[stage->axis] * lengths[other] <= problem->largest_plane / element / fields ||
                      lengths[3 - stage->axis - other] / tiling_ranks(&problem->input->tiling) >= MANY_PLANES;

    return problem->largest_plane > 0 && fits && (stage->axis == fastest || other == fastest) &&
           is_transform(problem->kinds[last_fastest]) && lengths[fastest] > 1 && lengths[last_fastest] > 1;
}

/** Leaves the stage one of its axes: the real one, or else the fastest that has anything to transform; and
 *  perhaps a second. Those that have nothing are no longer @p pending. */
static void keep_few_axes(const struct fft_problem *problem, bool pending[3], struct stage *stage)
{
    bool is_trivial[3];

    stage->axis = stage->second_axis = NO_AXIS;
    for (int i = 2; i >= 0; i--) {
        const int axis = problem->input->order[i];

        is_trivial[axis] = problem->lengths[axis] == 1 && problem->kinds[axis] == PENNA_FFT_FOURIER;
        if (stage->axes[axis] && (stage->axis == NO_AXIS || !is_trivial[axis]))
            stage->axis = axis;
    }
    if (real_is_pending(problem, stage->axes))
        stage->axis = problem->real_axis;
    for (const int *axis = problem->input->order + 3; axis-- > problem->input->order;)
        if (stage->axes[*axis] && *axis != stage->axis && !is_trivial[*axis] &&
            can_pair(problem, stage, *axis))
            stage->second_axis = *axis;
    for (int axis = 0; axis < 3; axis++) {
        pending[axis] &= !(stage->axes[axis] && is_trivial[axis]);
        stage->axes[axis] &= axis == stage->axis || axis == stage->second_axis;
    }
}

static penna_status make_pencils(const struct fft_problem *problem, const int64_t dims[3], int axis,
                                 struct tiling *tiling)
{
    return (problem->on_input_ranks ? tiling_pencils_of_owners
                                    : tiling_copy_as_pencils)(&problem->input->tiling, dims, axis, tiling);
}

/** Copies @p original for an array of @p dims. Axes whose lengths change must be unsplit in it. */
static penna_status copy_for_dims(const struct tiling *original, const int64_t dims[3], struct tiling *copy)
{
    penna_status status = tiling_copy_resized(original, 0, dims[0], copy);

    for (int axis = 1; axis < 3 && status == PENNA_OK; axis++) {
        struct tiling before = *copy;

        status = tiling_copy_resized(&before, axis, dims[axis], copy);
        tiling_release(&before);
    }
    return status;
}

static penna_status choose_tiling(const struct fft_problem *problem, const bool pending[3],
                                  struct stage_list *list, struct tiling *tiling)
{
    const struct tiling *input = &problem->input->tiling;
    const struct tiling *output = problem->output ? &problem->output->tiling : NULL;
    const bool first = list->count == 1;
    const struct tiling *before = first ? input : &list->stages[list->count - 2].sides[SPECTRAL].tiling;
    const int64_t *dims = before->dims;
    bool axes[3];

    if (transformable_axes(problem, before, pending, axes) > 0 || !(pending[0] || pending[1] || pending[2])) {
        list->local[PHYSICAL] |= first;
        list->stages[list->count - 1].follows_directly = !first && problem->by_passes;
        return copy_for_dims(before, dims, tiling);
    }
    if (output && transformable_axes(problem, output, pending, axes) == pending[0] + pending[1] + pending[2])
        return copy_for_dims(output, dims, tiling);
    return make_pencils(problem, dims, next_axis(problem, pending), tiling);
}

static bool same_tiling(const struct tiling *a, const struct tiling *b)
{
    for (int rank = 0; rank < tiling_ranks(a); rank++) {
        const struct box in_a = tiling_box(a, rank);
        const struct box in_b = tiling_box(b, rank);

        if (!(box_is_empty(&in_a) && box_is_empty(&in_b)) && memcmp(&in_a, &in_b, sizeof in_a) != 0)
            return false;
    }
    return true;
}

/** Sets the stage's order: a real axis, then @p base_order with the @p chosen axes fastest or slowest. */
static void reorder(const struct fft_problem *problem, struct stage *stage, const int base_order[3],
                    const bool chosen[3], bool fastest)
{
    int *order = stage->sides[PHYSICAL].order;
    const int real = real_is_pending(problem, stage->axes) ? problem->real_axis : NO_AXIS;

    if (real != NO_AXIS)
        *order++ = real;
    for (int group = 0; group < 2; group++)
        for (int i = 0; i < 3; i++)
            if (base_order[i] != real && chosen[base_order[i]] == (fastest == (group == 0)))
                *order++ = base_order[i];
}

/** If lengths have no factor but 2 and 3, cuFFT is about as fast on strided lines; otherwise far slower. */
static bool suits_strides(const struct stage *stage)
{
    for (int axis = 0; axis < 3; axis++) {
        int64_t length = stage->axes[axis] ? stage->sides[PHYSICAL].tiling.dims[axis] : 1;

        for (int factor = 2; factor <= 3; factor++)
            while (length % factor == 0)
                length /= factor;
        if (length > 1)
            return false;
    }
    return true;
}

/** A stage next to one of the caller's arrays takes its order, @p callers, if it can, and so needs no copy.
 * Other stages keep the input's fastest axis if strides suit, so that the exchanges need not permute. */
static void choose_order(const struct fft_problem *problem, struct stage *stage, const int *callers)
{
    const int *base_order = callers ? callers : problem->input->order;
    const bool strided = problem->engine->takes_any_view || suits_strides(stage);
    bool fourier[3];

    if (callers)
        memcpy(stage->sides[PHYSICAL].order, callers, 3 * sizeof *callers);
    else
        reorder(problem, stage, base_order, stage->axes,
                stage->axes[base_order[0]] || strided == problem->other_order);
    for (int axis = 0; axis < 3; axis++)
        fourier[axis] = stage->axes[axis] && problem->kinds[axis] == PENNA_FFT_FOURIER;

    const struct fft_shape shape = stage_shape(problem, stage, stage->sides[PHYSICAL].tiling.dims);
    if (problem->engine->accepts && !problem->engine->accepts(&shape))
        reorder(problem, stage, base_order, fourier, true);
    memcpy(stage->sides[SPECTRAL].order, stage->sides[PHYSICAL].order, sizeof stage->sides->order);
}

static penna_status add_stage(const struct fft_problem *problem, bool pending[3], struct stage_list *list)
{
    struct stage *stage = &list->stages[list->count++];
    struct tiling *tiling = &stage->sides[PHYSICAL].tiling;
    const penna_status status = choose_tiling(problem, pending, list, tiling);
    int64_t dims[3];

    if (status != PENNA_OK)
        return status;
    transformable_axes(problem, tiling, pending, stage->axes);
    if (problem->by_passes || fft_is_open(problem)) /* so that no line of zeros is transformed */
        keep_few_axes(problem, pending, stage);
    memcpy(dims, tiling->dims, sizeof dims);
    for (int axis = 0; axis < 3; axis++) {
        if (!stage->axes[axis])
            continue;
        pending[axis] = false;
        stage->sides[PHYSICAL].padding[axis] = problem->lengths[axis] - dims[axis];
        dims[axis] = problem->spectral_dims[axis];
        fft_drop_modes(problem, axis, &stage->sides[SPECTRAL].gaps);
    }
    stage->stays_real = problem->real && (problem->real_axis == NO_AXIS || pending[problem->real_axis]);
    return copy_for_dims(tiling, dims, &stage->sides[SPECTRAL].tiling);
}

/** Without an output layout, the spectrum stays transposed, or goes to the PENNA_FFT_WHOLE axis's pencils. */
static penna_status place_spectrum(const struct fft_problem *problem, struct stage_list *list)
{
    const struct tiling *last = &list->stages[list->count - 1].sides[SPECTRAL].tiling;

    if (problem->output)
        return layout_copy(problem->output, &list->spectrum);
    memcpy(list->spectrum.order, problem->input->order, sizeof list->spectrum.order);
    for (int axis = 0; axis < 3; axis++)
        if (problem->kinds[axis] == PENNA_FFT_WHOLE && !tiling_is_whole(last, axis))
            return make_pencils(problem, last->dims, axis, &list->spectrum.tiling);
    return copy_for_dims(last, last->dims, &list->spectrum.tiling);
}

penna_status stage_list_create(const struct fft_problem *problem, struct stage_list *list)
{
    const struct layout *output = &list->spectrum;
    penna_status status = PENNA_OK;
    bool pending[3];

    *list = (struct stage_list){0};
    for (int axis = 0; axis < 3; axis++)
        pending[axis] = is_transform(problem->kinds[axis]);
    do
        status = add_stage(problem, pending, list);
    while (status == PENNA_OK && (pending[0] || pending[1] || pending[2]));
    if (status == PENNA_OK)
        status = place_spectrum(problem, list);
    if (status != PENNA_OK)
        return status;

    list->local[SPECTRAL] =
        same_tiling(&list->stages[list->count - 1].sides[SPECTRAL].tiling, &output->tiling);
    for (int i = 0; i < list->count; i++) {
        const int *callers = NULL;

        if (i == 0 && list->local[PHYSICAL])
            callers = problem->input->order;
        else if (i == list->count - 1 && list->local[SPECTRAL])
            callers = output->order;
        choose_order(problem, &list->stages[i], callers);
    }
    return PENNA_OK;
}

void stage_list_release(struct stage_list *list)
{
    for (int i = 0; i < list->count; i++)
        for (int side = PHYSICAL; side <= SPECTRAL; side++)
            layout_release(&list->stages[i].sides[side]);
    layout_release(&list->spectrum);
    list->count = 0;
}
