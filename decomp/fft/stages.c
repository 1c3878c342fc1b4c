#include "decomp/fft/stages.h"

#include <string.h>

void fft_spectral_dims(const struct fft_problem *problem, int64_t dims[3])
{
    memcpy(dims, problem->input->tiling.dims, 3 * sizeof *dims);
    if (problem->real_axis != NO_AXIS)
        dims[problem->real_axis] = dims[problem->real_axis] / 2 + 1;
}

struct fft_shape stage_shape(const struct fft_problem *problem, const struct stage *stage,
                             const int64_t extent[3])
{
    const bool real = problem->real_axis != NO_AXIS && stage->axes[problem->real_axis];
    struct fft_shape shape = {.real_axis = real ? problem->real_axis : NO_AXIS, .single = problem->single};

    memcpy(shape.extent, extent, sizeof shape.extent);
    memcpy(shape.order, stage->sides[PHYSICAL].order, sizeof shape.order);
    memcpy(shape.axes, stage->axes, sizeof shape.axes);
    return shape;
}

static bool real_is_pending(const struct fft_problem *problem, const bool pending[3])
{
    return problem->real_axis != NO_AXIS && pending[problem->real_axis];
}

/** Sets @p axes to the @p pending ones that @p tiling holds whole, and counts them. The real one is first. */
static int axes_at_hand(const struct fft_problem *problem, const struct tiling *tiling, const bool pending[3],
                        bool axes[3])
{
    const bool blocked = real_is_pending(problem, pending) && !tiling_is_whole(tiling, problem->real_axis);
    int count = 0;

    for (int axis = 0; axis < 3; axis++) {
        axes[axis] = pending[axis] && !blocked && tiling_is_whole(tiling, axis);
        count += axes[axis];
    }
    return count;
}

/** Y pencils are one exchange within rows or columns from either of the others, so y comes early. */
static int next_axis(const struct fft_problem *problem, const bool pending[3])
{
    if (real_is_pending(problem, pending))
        return problem->real_axis;
    if (pending[0] && pending[1] && pending[2])
        return 0;
    if (pending[1])
        return 1;
    return pending[0] ? 0 : 2;
}

static penna_status choose_tiling(const struct fft_problem *problem, const bool pending[3],
                                  struct route *route, struct tiling *tiling)
{
    const struct tiling *input = &problem->input->tiling;
    const struct tiling *output = problem->output ? &problem->output->tiling : NULL;
    const bool first = route->count == 1;
    bool axes[3];
    int64_t dims[3];

    if (first && axes_at_hand(problem, input, pending, axes) > 0) {
        route->local[PHYSICAL] = true;
        return tiling_copy_resized(input, 0, input->dims[0], tiling);
    }
    if (output && !real_is_pending(problem, pending) &&
        axes_at_hand(problem, output, pending, axes) == pending[0] + pending[1] + pending[2])
        return tiling_copy_resized(output, 0, output->dims[0], tiling);
    fft_spectral_dims(problem, dims);
    return tiling_copy_as_pencils(input, first ? input->dims : dims, next_axis(problem, pending), tiling);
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

/** @p model's axes, with the stage's own ones fastest or slowest, and a real one fastest of all. */
static void reorder(const struct fft_problem *problem, struct stage *stage, const int model[3], bool fastest)
{
    int *order = stage->sides[PHYSICAL].order;
    const int real = real_is_pending(problem, stage->axes) ? problem->real_axis : NO_AXIS;

    if (real != NO_AXIS)
        *order++ = real;
    for (int turn = 0; turn < 2; turn++)
        for (int i = 0; i < 3; i++)
            if (model[i] != real && stage->axes[model[i]] == (fastest == (turn == 0)))
                *order++ = model[i];
}

/** cuFFT is about as fast on strided lines as on contiguous ones at such lengths, and far slower at others.
 */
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

    if (callers)
        memcpy(stage->sides[PHYSICAL].order, callers, 3 * sizeof *callers);
    else
        reorder(problem, stage, model, stage->axes[model[0]] || !suits_strides(stage));

    const struct fft_shape shape = stage_shape(problem, stage, stage->sides[PHYSICAL].tiling.dims);
    if (problem->engine->accepts && !problem->engine->accepts(&shape))
        reorder(problem, stage, model, true);
    memcpy(stage->sides[SPECTRAL].order, stage->sides[PHYSICAL].order, sizeof stage->sides->order);
}

static penna_status add_stage(const struct fft_problem *problem, bool pending[3], struct route *route)
{
    struct stage *stage = &route->stages[route->count++];
    struct tiling *tiling = &stage->sides[PHYSICAL].tiling;
    const int resized = problem->real_axis == NO_AXIS ? 0 : problem->real_axis;
    const penna_status status = choose_tiling(problem, pending, route, tiling);
    int64_t dims[3];

    if (status != PENNA_OK)
        return status;
    axes_at_hand(problem, tiling, pending, stage->axes);
    for (int axis = 0; axis < 3; axis++)
        pending[axis] &= !stage->axes[axis];
    fft_spectral_dims(problem, dims);
    return tiling_copy_resized(tiling, resized, dims[resized], &stage->sides[SPECTRAL].tiling);
}

penna_status route_create(const struct fft_problem *problem, struct route *route)
{
    bool pending[3] = {problem->axes[0], problem->axes[1], problem->axes[2]};

    *route = (struct route){0};
    do {
        const penna_status status = add_stage(problem, pending, route);

        if (status != PENNA_OK)
            return status;
    } while (pending[0] || pending[1] || pending[2]);

    const struct layout *output = problem->output ? problem->output : problem->input;
    route->local[SPECTRAL] =
        !problem->output ||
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
    route->count = 0;
}
