#include "decomp/fft/host/block.h"

#include "decomp/copy/host.h"
#include "decomp/fft/host/lines.h"

#include <string.h>

/** The part of the array that the block at @p start holds. */
static struct box block_at(const struct side *side, const int64_t start[3])
{
    struct box box;

    for (int axis = 0; axis < 3; axis++) {
        box.start[axis] = start[axis];
        box.extent[axis] = min64(side->block[axis], side->extent[axis] - start[axis]);
    }
    return box;
}

/** Stores a @p piece of the @p block in the outlets that want it. */
static void send_piece(const struct sweep *sweep, const char *block, const struct array *piece,
                       size_t element)
{
    const struct fft_run *run = &sweep->run;
    const struct outlets *outlets = run->outlets;

    for (const struct outlet *outlet = outlets->list; outlet < outlets->list + outlets->count; outlet++) {
        const struct array target = {.interior = outlet->box, .view = outlet->view};
        struct box common;

        if (!box_intersect(&piece->interior, &outlet->box, &common))
            continue;
        const struct move move = move_of(&common, piece, &target);
        const struct copy_box copy = copy_box_of(&move, element);
        sweep->transform->copy->copy(&copy, block, run->arrays ? run->arrays[outlet->link] : run->array,
                                     sweep->streaming);
    }
}

/** Copies the block at @p start from the run's input into the @p buffer, or from there to its output. */
static void copy_block(const struct sweep *sweep, char *buffer, const struct view *view,
                       const int64_t start[3], bool gathers)
{
    const struct fft_run *run = &sweep->run;
    const struct pass *pass = sweep->pass;
    const struct side *side = &pass->sides[gathers == run->backward ? SPECTRAL : PHYSICAL];
    const struct array array = {.view = gathers ? run->from_view : run->to_view};
    const struct box box = block_at(side, start);
    struct box pieces[8];
    const int count = box_cut(&box, &side->gaps, pieces);

    /* Lines past the array's edge are transformed too, and must not grow into infinities. */
    if (gathers && cells_in(box.extent) < cells_in(side->block))
        memset(buffer, 0, (size_t)cells_in(side->block) * side->element);
    for (int i = 0; i < count; i++) {
        struct array piece = {.interior = pieces[i], .view = *view}; /* in the block */

        for (int axis = 0; axis < 3; axis++) {
            const int64_t gap = gap_before(&side->gaps, axis, pieces[i].start[axis]);

            piece.interior.start[axis] += gap;
            piece.view.offset +=
                (pieces[i].start[axis] + (axis == pass->axis ? gap : -start[axis])) * piece.view.stride[axis];
        }
        if (!gathers && run->outlets) {
            send_piece(sweep, buffer, &piece, side->element);
            continue;
        }

        const struct move move =
            move_of(&piece.interior, gathers ? &array : &piece, gathers ? &piece : &array);
        const struct copy_box copy = copy_box_of(&move, side->element);
        sweep->transform->copy->copy(&copy, gathers ? run->from : buffer, gathers ? buffer : run->to,
                                     !gathers && sweep->streaming);
    }
}

static void scale_block(const struct sweep *sweep, void *buffer)
{
    const struct side *side = &sweep->pass->sides[sweep->run.backward ? PHYSICAL : SPECTRAL];
    const size_t bytes = (size_t)cells_in(side->block) * side->element;
    const double scale = sweep->run.scale;

    if (sweep->transform->shape.single) {
        float *numbers = buffer;

        for (size_t i = 0; i < bytes / sizeof *numbers; i++)
            numbers[i] *= (float)scale;
    } else {
        double *numbers = buffer;

        for (size_t i = 0; i < bytes / sizeof *numbers; i++)
            numbers[i] *= scale;
    }
}

/** Whether the output's rows start on cache lines. The first outlet stands for all. */
static bool has_aligned_rows(const struct fft_run *run, const int order[3], size_t element)
{
    const struct view *view = run->outlets ? &run->outlets->list[0].view : &run->to_view;
    const uintptr_t array = run->outlets ? 0 : (uintptr_t)run->to;
    const int64_t cells = view->offset | view->stride[order[1]] | view->stride[order[2]];

    return (array | (size_t)cells * element) % CACHE_LINE == 0;
}

/** A streamed row that is not aligned shares a cache line at each end, which must be fetched. Turning the
 *  whole block first, into the buffer that is now free, makes for longer rows and so fewer ends. */
static void scatter_block(const struct sweep *sweep, const struct block_buffers *buffers,
                          const int64_t start[3])
{
    const struct side *side = &sweep->pass->sides[sweep->run.backward ? PHYSICAL : SPECTRAL];
    const int *order = sweep->transform->shape.order;

    if (!sweep->streaming || sweep->pass->axis == order[0] ||
        has_aligned_rows(&sweep->run, order, side->element)) {
        copy_block(sweep, buffers->out, &side->view, start, false);
        return;
    }

    const struct box whole = {.extent = {side->block[0], side->block[1], side->block[2]}};
    const struct array lines = {.interior = whole, .view = side->view};
    const struct array rows = {.interior = whole, .view = dense_view(side->block, order)};
    const struct move move = move_of(&whole, &lines, &rows);
    const struct copy_box turn = copy_box_of(&move, side->element);

    sweep->transform->copy->copy(&turn, buffers->out, buffers->in, false);
    copy_block(sweep, buffers->in, &rows.view, start, false);
}

void block_run(const struct sweep *sweep, const struct block_buffers *buffers, const int64_t start[3])
{
    const struct side *side = &sweep->pass->sides[sweep->run.backward ? SPECTRAL : PHYSICAL];

    copy_block(sweep, buffers->in, &side->view, start, true);
    lines_transform(sweep->transform, sweep->pass, sweep->run.backward, buffers);
    if (sweep->run.scale != 1)
        scale_block(sweep, buffers->out);
    scatter_block(sweep, buffers, start);
}
