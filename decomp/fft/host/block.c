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

/** Clears at least what the @p box leaves of a block. Gaps hold zeros, and lines past the array's edge are
 *  transformed too. */
static void clear_missing(const struct side *side, const struct box *box, char *buffer)
{
    const int64_t cells = cells_in(side->block);
    int64_t first = cells;

    for (int axis = 0; axis < 3; axis++)
        if (box->extent[axis] < side->block[axis])
            first = min64(first, side->gaps.cells[axis] ? 0 : box->extent[axis] * side->view.stride[axis]);
    memset(buffer + (size_t)first * side->element, 0, (size_t)(cells - first) * side->element);
}

/** Copies the block at @p start from the run's input into the @p buffer, or from there to its output. */
static void copy_block(const struct sweep *sweep, char *buffer, const int64_t start[3], bool gathers)
{
    const struct fft_run *run = &sweep->run;
    const struct pass *pass = sweep->pass;
    const struct side *side = &pass->sides[gathers == run->backward ? SPECTRAL : PHYSICAL];
    const struct array array = {.view = gathers ? run->from_view : run->to_view};
    const struct box box = block_at(side, start);
    struct box pieces[8];
    const int count = box_cut(&box, &side->gaps, pieces);

    if (gathers)
        clear_missing(side, &box, buffer);
    for (int i = 0; i < count; i++) {
        struct array piece = {.interior = pieces[i], .view = side->view}; /* in the block */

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

/** The block at @p start in the @p array itself, if it lies there as it would in a buffer; or NULL. */
static void *block_in_array(const struct side *side, char *array, const struct view *view,
                            const int64_t start[3])
{
    int64_t cell = view->offset;

    if (has_gaps(&side->gaps))
        return NULL;
    for (int axis = 0; axis < 3; axis++) {
        if (start[axis] + side->block[axis] > side->extent[axis] ||
            (side->block[axis] > 1 && view->stride[axis] != side->view.stride[axis]))
            return NULL;
        cell += start[axis] * view->stride[axis];
    }

    char *block = array + cell * (int64_t)side->element;
    return lines_are_aligned(block) ? block : NULL;
}

void block_run(const struct sweep *sweep, const struct block_buffers *buffers, const int64_t start[3])
{
    const struct fft_run *run = &sweep->run;
    const struct side *from = &sweep->pass->sides[run->backward ? SPECTRAL : PHYSICAL];
    const struct side *to = &sweep->pass->sides[run->backward ? PHYSICAL : SPECTRAL];
    const bool must_scatter = run->outlets || run->from == run->to || sweep->streaming;
    void *source = block_in_array(from, run->from, &run->from_view, start);
    void *target = must_scatter ? NULL : block_in_array(to, run->to, &run->to_view, start);
    const struct block_buffers ends = {source ? source : buffers->in, target ? target : buffers->out};

    if (!source)
        copy_block(sweep, ends.in, start, true);
    lines_transform(sweep->transform, sweep->pass, run->backward, &ends);
    if (run->scale != 1)
        scale_block(sweep, ends.out);
    if (!target)
        copy_block(sweep, ends.out, start, false);
}
