#include "decomp/fft/stages.h"

#include <string.h>

struct fft_shape stage_shape(const struct fft_problem *problem, const struct stage *stage,
                             const int64_t extent[3])
{
    const bool real = problem->real_axis != NO_AXIS && stage->axes[problem->real_axis];
    struct fft_shape shape = {.real_axis = real ? problem->real_axis : NO_AXIS,
                              .stays_real = stage->stays_real,
                              .single = problem->single,
                              .gaps = stage->sides[SPECTRAL].gaps};

    memcpy(shape.extent, extent, sizeof shape.extent);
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
static int axes_at_hand(const struct fft_problem *problem, const struct tiling *tiling, const bool pending[3],
                        bool axes[3])
{
    int count = 0;

    for (int axis = 0; axis < 3; axis++) {
        axes[axis] = pending[axis] && tiling_is_whole(tiling, axis) &&
                     (!must_wait(problem, pending, axis) || tiling_is_whole(tiling, problem->real_axis));
        count += axes[axis];
    }
    return count;
}

/** Y pencils are one exchange within rows or columns from either of the others, so y comes early. */
static int next_axis(const struct fft_problem *problem, const bool pending[3])
{
    if (pending[0] && pending[1] && pending[2])
        return 0;
    if (pending[1] && !must_wait(problem, pending, 1))
        return 1;
    return pending[0] ? 0 : 2;
}

/** Copies @p model for an array of @p dims. It holds whole the axes whose lengths change. */
static penna_status copy_for_dims(const struct tiling *model, const int64_t dims[3], struct tiling *copy)
{
    penna_status status = tiling_copy_resized(model, 0, dims[0], copy);

    for (int axis = 1; axis < 3 && status == PENNA_OK; axis++) {
        struct tiling before = *copy;

        status = tiling_copy_resized(&before, axis, dims[axis], copy);
        tiling_release(&before);
    }
    return status;
}

static penna_status choose_tiling(const struct fft_problem *problem, const bool pending[3],
                                  struct route *route, struct tiling *tiling)
{
    const struct tiling *input = &problem->input->tiling;
    const struct tiling *output = problem->output ? &problem->output->tiling : NULL;
    const bool first = route->count == 1;
    const int64_t *dims = first ? input->dims : route->stages[route->count - 2].sides[SPECTRAL].tiling.dims;
    bool axes[3];

    if (first && axes_at_hand(problem, input, pending, axes) > 0) {
        route->local[PHYSICAL] = true;
        return copy_for_dims(input, dims, tiling);
    }
    if (output && axes_at_hand(problem, output, pending, axes) == pending[0] + pending[1] + pending[2])
        return copy_for_dims(output, dims, tiling);
    return tiling_copy_as_pencils(input, dims, next_axis(problem, pending), tiling);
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

/** @p model's axes, with the @p chosen ones fastest or slowest, and a real one fastest of all. */
static void reorder(const struct fft_problem *problem, struct stage *stage, const int model[3],
                    const bool chosen[3], bool fastest)
{
    int *order = stage->sides[PHYSICAL].order;
    const int real = real_is_pending(problem, stage->axes) ? problem->real_axis : NO_AXIS;

    if (real != NO_AXIS)
        *order++ = real;
    for (int turn = 0; turn < 2; turn++)
        for (int i = 0; i < 3; i++)
            if (model[i] != real && chosen[model[i]] == (fastest == (turn == 0)))
                *order++ = model[i];
}

/** cuFFT is about as fast on strided lines as on contiguous ones at such lengths,
 *  and far slower at others. */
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

/** A stage beside one of the caller's arrays takes its order if it can, and so needs no copy. Others keep
 *  the fastest axis, which spares the exchanges a permutation. */
static void choose_order(const struct fft_problem *problem, struct stage *stage, const int *callers)
{
    const int *model = callers ? callers : problem->input->order;
    const bool strided = problem->engine->takes_any_view || suits_strides(stage);
    bool fourier[3];

    if (callers)
        memcpy(stage->sides[PHYSICAL].order, callers, 3 * sizeof *callers);
    else
        reorder(problem, stage, model, stage->axes, stage->axes[model[0]] || strided == problem->turns_lines);
    for (int axis = 0; axis < 3; axis++)
        fourier[axis] = stage->axes[axis] && problem->kinds[axis] == PENNA_FFT_FOURIER;

    const struct fft_shape shape = stage_shape(problem, stage, stage->sides[PHYSICAL].tiling.dims);
    if (problem->engine->accepts && !problem->engine->accepts(&shape))
        reorder(problem, stage, model, fourier, true);
    memcpy(stage->sides[SPECTRAL].order, stage->sides[PHYSICAL].order, sizeof stage->sides->order);
}

/** The modes that are dropped leave a gap: between the positive and negative wavenumbers, or at the end. */
static void drop_modes(const struct fft_problem *problem, int axis, int64_t *length, struct gaps *gaps)
{
    const int64_t kept = problem->spectral_dims[axis];
    const bool signs = problem->kinds[axis] == PENNA_FFT_FOURIER && axis != problem->real_axis;

    gaps->index[axis] = signs ? kept / 2 + 1 : kept;
    gaps->cells[axis] = (axis == problem->real_axis ? *length / 2 + 1 : *length) - kept;
    *length = kept;
}

static penna_status add_stage(const struct fft_problem *problem, bool pending[3], struct route *route)
{
    struct stage *stage = &route->stages[route->count++];
    struct tiling *tiling = &stage->sides[PHYSICAL].tiling;
    const penna_status status = choose_tiling(problem, pending, route, tiling);
    int64_t dims[3];

    if (status != PENNA_OK)
        return status;
    axes_at_hand(problem, tiling, pending, stage->axes);
    memcpy(dims, tiling->dims, sizeof dims);
    for (int axis = 0; axis < 3; axis++) {
        pending[axis] &= !stage->axes[axis];
        if (stage->axes[axis])
            drop_modes(problem, axis, &dims[axis], &stage->sides[SPECTRAL].gaps);
    }
    stage->stays_real = problem->real && (problem->real_axis == NO_AXIS || pending[problem->real_axis]);
    return copy_for_dims(tiling, dims, &stage->sides[SPECTRAL].tiling);
}

/** Unless it is dictated, it lies where the last stage leaves it,
 *  or in the pencils of the axis to be whole. */
static penna_status place_spectrum(const struct fft_problem *problem, struct route *route)
{
    const struct tiling *last = &route->stages[route->count - 1].sides[SPECTRAL].tiling;

    if (problem->output)
        return layout_copy(problem->output, &route->spectrum);
    memcpy(route->spectrum.order, problem->input->order, sizeof route->spectrum.order);
    for (int axis = 0; axis < 3; axis++)
        if (problem->kinds[axis] == PENNA_FFT_WHOLE && !tiling_is_whole(last, axis))
            return tiling_copy_as_pencils(&problem->input->tiling, last->dims, axis, &route->spectrum.tiling);
    return copy_for_dims(last, last->dims, &route->spectrum.tiling);
}

penna_status route_create(const struct fft_problem *problem, struct route *route)
{
    const struct layout *output = &route->spectrum;
    penna_status status = PENNA_OK;
    bool pending[3];

    *route = (struct route){0};
    for (int axis = 0; axis < 3; axis++)
        pending[axis] = is_transform(problem->kinds[axis]);
    do
        status = add_stage(problem, pending, route);
    while (status == PENNA_OK && (pending[0] || pending[1] || pending[2]));
    if (status == PENNA_OK)
        status = place_spectrum(problem, route);
    if (status != PENNA_OK)
        return status;

    route->local[SPECTRAL] =
        same_tiling(&route->stages[route->count - 1].sides[SPECTRAL].tiling, &output->tiling);
    for (int i = 0; i < route->count; i++) {
        const int *callers = NULL;

        if (i == 0 && route->local[PHYSICAL])
            callers = problem->input->order;
        else if (i == route->count - 1 && route->local[SPECTRAL])
            callers = output->order;
        choose_order(problem, &route->stages[i], callers);
    }
    return PENNA_OK;
}

void route_release(struct route *route)
{
    for (int i = 0; i < route->count; i++)
        for (int side = PHYSICAL; side <= SPECTRAL; side++)
            layout_release(&route->stages[i].sides[side]);
    layout_release(&route->spectrum);
    route->count = 0;
}
