#include "decomp/fft/fftw/block.h"

#include "decomp/copy/host.h"
#include "decomp/fft/fftw/lines.h"

#include <string.h>

/** The part of the array that the block at @p start holds. */
static struct box block_at(const struct pass_side *side, const int64_t start[3])
{
    struct box box;

    for (int axis = 0; axis < 3; axis++) {
        box.start[axis] = start[axis];
        box.extent[axis] = min64(side->block[axis], side->extent[axis] - start[axis]);
    }
    return box;
}

/** Stores a @p piece of the @p block to the destination boxes that it intersects. */
static void scatter_piece(const struct slab_pass *work, const char *block, const struct array *piece,
                          size_t element)
{
    const struct fft_run *run = &work->run;
    const struct dest_list *dests = run->dests;

    for (const struct dest_box *dest = dests->list; dest < dests->list + dests->count; dest++) {
        const struct array target = {.interior = dest->box, .view = dest->view};
        struct box common;

        if (!box_intersect(&piece->interior, &dest->box, &common))
            continue;
        const struct move move = move_of(&common, piece, &target);
        const struct copy_box copy = copy_box_of(&move, element);
        work->transform->copy->copy(&copy, block, run->arrays ? run->arrays[dest->link] : run->array,
                                    work->streaming);
    }
}

/** Zeroes the cells of a block that @p box does not fill: gaps, and lines past the array's edge. */
static void clear_missing(const struct pass_side *side, const struct box *box, char *buffer)
{
    const int64_t cells = cells_in(side->block);
    int64_t first = cells;

    for (int axis = 0; axis < 3; axis++)
        if (box->extent[axis] < side->block[axis])
            first = min64(first, side->gaps.cells[axis] ? 0 : box->extent[axis] * side->view.stride[axis]);
    memset(buffer + (size_t)first * side->element, 0, (size_t)(cells - first) * side->element);
}

/** Copies the block at @p start from the run's input into the @p buffer, or from there to its output. */
static void copy_block(const struct slab_pass *work, char *buffer, const int64_t start[3], bool gathers)
{
    const struct fft_run *run = &work->run;
    const struct pass *pass = work->pass;
    const struct pass_side *side = &pass->sides[gathers == run->backward ? SPECTRAL : PHYSICAL];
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
        if (!gathers && run->dests) {
            scatter_piece(work, buffer, &piece, side->element);
            continue;
        }

        const struct move move =
            move_of(&piece.interior, gathers ? &array : &piece, gathers ? &piece : &array);
        const struct copy_box copy = copy_box_of(&move, side->element);
        work->transform->copy->copy(&copy, gathers ? run->from : buffer, gathers ? buffer : run->to,
                                    !gathers && work->streaming);
    }
}

static void scale_block(const struct slab_pass *work, void *buffer)
{
    const struct pass_side *side = &work->pass->sides[work->run.backward ? PHYSICAL : SPECTRAL];
    const size_t bytes = (size_t)cells_in(side->block) * side->element;
    const double scale = work->run.scale;

    if (work->transform->shape.single) {
        float *numbers = buffer;

        for (size_t i = 0; i < bytes / sizeof *numbers; i++)
            numbers[i] *= (float)scale;
    } else {
        double *numbers = buffer;

        for (size_t i = 0; i < bytes / sizeof *numbers; i++)
            numbers[i] *= scale;
    }
}

/** The address of the block at @p start within the @p array, if FFTW can use it there; or NULL. */
static void *block_in_array(const struct pass_side *side, char *array, const struct view *view,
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

void block_run(const struct slab_pass *work, const struct block_buffers *buffers, const int64_t start[3])
{
    const struct fft_run *run = &work->run;
    const struct pass_side *from = &work->pass->sides[run->backward ? SPECTRAL : PHYSICAL];
    const struct pass_side *to = &work->pass->sides[run->backward ? PHYSICAL : SPECTRAL];
    const bool must_scatter = run->dests || run->from == run->to || work->streaming;
    void *source = block_in_array(from, run->from, &run->from_view, start);
    void *target = must_scatter ? NULL : block_in_array(to, run->to, &run->to_view, start);
    const struct block_buffers ends = {.in = source ? source : buffers->in,
                                       .out = target ? target : buffers->out};

    if (!source)
        copy_block(work, ends.in, start, true);
    lines_transform(work->transform, work->pass, run->backward, &ends);
    if (run->scale != 1)
        scale_block(work, ends.out);
    if (!target)
        copy_block(work, ends.out, start, false);
}
