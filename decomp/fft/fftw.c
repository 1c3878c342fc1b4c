/* FFTs on the host. Each axis is one pass: a block of lines is gathered into cache, transformed there by
 * FFTW, and scattered. So any strides cost about the same, and planning measures only a small block. */
#include "decomp/copy/host.h"
#include "decomp/fft/engine.h"

#include <fftw3.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    CONTIGUOUS_BLOCK_BYTES = 32 << 10, /* lines that are adjacent in memory: the first-level cache */
    STRIDED_BLOCK_BYTES = 256 << 10,   /* others: the second, for runs that are long enough to fetch ahead */
    SMALLEST_MEASURED = 1 << 18        /* cells; for fewer, measuring takes longer than it could ever save */
};

/* FFTW's planner is not thread-safe, and contexts on different threads may plan at once. */
static pthread_mutex_t planner = PTHREAD_MUTEX_INITIALIZER;

/** One side of a pass. */
struct side {
    size_t element;
    int64_t extent[3]; /* of the array, less its gaps */
    struct gaps gaps;  /* along the axes that have been transformed, so that no line in one is */
    int64_t block[3];
    struct view view; /* of the block, which has the gap along the pass's own axis */
};

struct pass {
    int axis;
    struct side sides[2];
    void *plans[2]; /* forward and backward, from the first block to the second */
};

struct transform {
    struct fft_shape shape;
    const struct copy_engine *copy;
    struct pass passes[3]; /* in forward order */
    int count;
    int slab_axis; /* all passes take one slab of it before the next, while that is in cache; or NO_AXIS */
    size_t block_bytes;
    void *blocks[2];
};

static void leave_out_gap(struct side *side, const struct gaps *gaps, int axis)
{
    side->gaps.index[axis] = gaps->index[axis];
    side->gaps.cells[axis] = gaps->cells[axis];
    side->extent[axis] -= gaps->cells[axis];
}

static void shape_pass(struct transform *transform, int axis)
{
    const struct fft_shape *shape = &transform->shape;
    struct pass *pass = &transform->passes[transform->count++];
    struct side *spectral = &pass->sides[SPECTRAL];
    int order[3] = {axis};
    int placed = 1;

    pass->axis = axis;
    spectral->element = fft_element(shape, SPECTRAL);
    fft_spectral_extent(shape, spectral->extent);
    for (const struct pass *earlier = transform->passes; earlier < pass; earlier++)
        leave_out_gap(spectral, &shape->gaps, earlier->axis);

    const bool contiguous = axis == shape->order[0];
    const int64_t in_cache_line = CACHE_LINE / (int64_t)spectral->element;
    const int64_t line_bytes = spectral->extent[axis] * (int64_t)spectral->element;
    int64_t lines = contiguous ? max64(1, CONTIGUOUS_BLOCK_BYTES / line_bytes)
                               : max64(in_cache_line, STRIDED_BLOCK_BYTES / line_bytes);
    spectral->block[axis] = spectral->extent[axis];
    for (int i = 0; i < 3; i++) {
        const int other = shape->order[i];

        if (other == axis)
            continue;
        order[placed++] = other;
        /* Blocks of nearly equal size, in whole cache lines, since the last costs as much as any. */
        const int64_t extent = other == transform->slab_axis ? 1 : spectral->extent[other];
        const int64_t even = divide_up(extent, divide_up(extent, lines));
        spectral->block[other] = min64(extent, i == 0 ? round_up(even, in_cache_line) : even);
        lines = max64(1, lines / extent);
    }

    struct side *physical = &pass->sides[PHYSICAL];
    *physical = *spectral;
    if (axis == shape->real_axis) {
        physical->element /= 2;
        physical->extent[axis] = physical->block[axis] = shape->extent[axis];
    }
    for (int side = PHYSICAL; side <= SPECTRAL; side++)
        pass->sides[side].view = dense_view(pass->sides[side].block, order);
    const size_t bytes = (size_t)cells_in(spectral->block) * spectral->element;
    transform->block_bytes = bytes > transform->block_bytes ? bytes : transform->block_bytes;
    leave_out_gap(spectral, &shape->gaps, axis);
}

/** The parts of complex numbers are one more loop, of two. */
static void *plan_cosines(const struct transform *transform, int kind, bool backward, fftw_iodim64 dims[4],
                          unsigned flags)
{
    static const fftw_r2r_kind kinds[][2] = {
        [PENNA_FFT_COSINE_1] = {FFTW_REDFT00, FFTW_REDFT00},
        [PENNA_FFT_COSINE_2] = {FFTW_REDFT10, FFTW_REDFT01},
        [PENNA_FFT_COSINE_3] = {FFTW_REDFT01, FFTW_REDFT10},
        [PENNA_FFT_COSINE_4] = {FFTW_REDFT11, FFTW_REDFT11},
        [PENNA_FFT_SINE_1] = {FFTW_RODFT00, FFTW_RODFT00},
        [PENNA_FFT_SINE_2] = {FFTW_RODFT10, FFTW_RODFT01},
        [PENNA_FFT_SINE_3] = {FFTW_RODFT01, FFTW_RODFT10},
        [PENNA_FFT_SINE_4] = {FFTW_RODFT11, FFTW_RODFT11},
    };
    const ptrdiff_t parts = transform->shape.stays_real ? 1 : 2;
    void *in = transform->blocks[0];
    void *out = transform->blocks[1];

    for (int i = 0; i < 3; i++) {
        dims[i].is *= parts;
        dims[i].os *= parts;
    }
    dims[3] = (fftw_iodim64){parts, 1, 1};
    return transform->shape.single
               ? (void *)fftwf_plan_guru64_r2r(1, dims, 3, dims + 1, in, out, &kinds[kind][backward], flags)
               : (void *)fftw_plan_guru64_r2r(1, dims, 3, dims + 1, in, out, &kinds[kind][backward], flags);
}

static void *plan_pass(const struct transform *transform, const struct pass *pass, bool backward)
{
    const struct side *from = &pass->sides[backward ? SPECTRAL : PHYSICAL];
    const struct side *to = &pass->sides[backward ? PHYSICAL : SPECTRAL];
    const unsigned flags =
        FFTW_DESTROY_INPUT |
        (cells_in(transform->shape.extent) < SMALLEST_MEASURED ? FFTW_ESTIMATE : FFTW_MEASURE);
    const int sign = backward ? FFTW_BACKWARD : FFTW_FORWARD;
    const bool single = transform->shape.single;
    void *in = transform->blocks[0];
    void *out = transform->blocks[1];
    fftw_iodim64 dims[4];

    for (int i = 0; i < 3; i++) {
        const int axis = (pass->axis + i) % 3;

        dims[i] =
            (fftw_iodim64){pass->sides[PHYSICAL].block[axis], from->view.stride[axis], to->view.stride[axis]};
    }
    if (transform->shape.kinds[pass->axis] != PENNA_FFT_FOURIER)
        return plan_cosines(transform, transform->shape.kinds[pass->axis], backward, dims, flags);
    if (pass->axis != transform->shape.real_axis)
        return single ? (void *)fftwf_plan_guru64_dft(1, dims, 2, dims + 1, in, out, sign, flags)
                      : (void *)fftw_plan_guru64_dft(1, dims, 2, dims + 1, in, out, sign, flags);
    if (backward)
        return single ? (void *)fftwf_plan_guru64_dft_c2r(1, dims, 2, dims + 1, in, out, flags)
                      : (void *)fftw_plan_guru64_dft_c2r(1, dims, 2, dims + 1, in, out, flags);
    return single ? (void *)fftwf_plan_guru64_dft_r2c(1, dims, 2, dims + 1, in, out, flags)
                  : (void *)fftw_plan_guru64_dft_r2c(1, dims, 2, dims + 1, in, out, flags);
}

static void shape_passes(struct transform *transform)
{
    const struct fft_shape *shape = &transform->shape;
    const int slowest = shape->order[2];
    const int64_t slab_bytes =
        cells_in(shape->extent) / shape->extent[slowest] * (int64_t)fft_element(shape, SPECTRAL);
    const bool by_slab = !shape->axes[slowest] && shape->axes[shape->order[0]] &&
                         shape->axes[shape->order[1]] && slab_bytes >= CONTIGUOUS_BLOCK_BYTES;

    transform->slab_axis = by_slab ? slowest : NO_AXIS;
    if (shape->real_axis != NO_AXIS)
        shape_pass(transform, shape->real_axis);
    for (int i = 0; i < 3; i++)
        if (shape->axes[shape->order[i]] && shape->order[i] != shape->real_axis)
            shape_pass(transform, shape->order[i]);
}

static penna_status fftw_prepare(const struct fft_shape *shape, const struct platform *platform, void **state,
                                 int64_t *scratch_bytes)
{
    struct transform *transform = pgas_calloc(1, sizeof *transform);
    penna_status status = PENNA_OK;

    *state = transform;
    *scratch_bytes = 0;
    if (!transform)
        return PENNA_NO_MEMORY;
    transform->shape = *shape;
    transform->copy = platform->copy;
    shape_passes(transform);
    for (int i = 0; i < 2 && status == PENNA_OK; i++)
        status = pgas_space_host.allocate(PGAS_IN_SPACE, transform->block_bytes, &transform->blocks[i]);

    pthread_mutex_lock(&planner);
    for (int i = 0; i < 2 * transform->count && status == PENNA_OK; i++) {
        struct pass *pass = &transform->passes[i / 2];

        pass->plans[i % 2] = plan_pass(transform, pass, i % 2);
        if (!pass->plans[i % 2])
            status = PGAS_FAIL(PENNA_SYSTEM_ERROR, "FFTW could not plan a length of %lld",
                               (long long)shape->extent[pass->axis]);
    }
    pthread_mutex_unlock(&planner);
    return status;
}

static void transform_block(const struct transform *transform, void *plan, const struct side *to,
                            double scale)
{
    const size_t bytes = scale == 1 ? 0 : (size_t)cells_in(to->block) * to->element;

    if (transform->shape.single) {
        float *numbers = transform->blocks[1];

        fftwf_execute(plan);
        for (size_t i = 0; i < bytes / sizeof *numbers; i++)
            numbers[i] *= (float)scale;
    } else {
        double *numbers = transform->blocks[1];

        fftw_execute(plan);
        for (size_t i = 0; i < bytes / sizeof *numbers; i++)
            numbers[i] *= scale;
    }
}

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

/** Stores a @p piece of the second buffer in the outlets that want it. */
static void send_piece(const struct transform *transform, const struct fft_run *run,
                       const struct array *piece, size_t element, bool streaming)
{
    const struct outlets *outlets = run->outlets;

    for (const struct outlet *outlet = outlets->list; outlet < outlets->list + outlets->count; outlet++) {
        const struct array target = {.interior = outlet->box, .view = outlet->view};
        struct box common;

        if (!box_intersect(&piece->interior, &outlet->box, &common))
            continue;
        const struct move move = move_of(&common, piece, &target);
        const struct copy_box copy = copy_box_of(&move, element);
        transform->copy->copy(&copy, transform->blocks[1],
                              run->arrays ? run->arrays[outlet->link] : run->array, streaming);
    }
}

/** Copies the block at @p start from the run's input into the first buffer,
 *  or from the second to its output. */
static void copy_block(const struct transform *transform, const struct pass *pass, const struct fft_run *run,
                       const int64_t start[3], bool gathers, bool streaming)
{
    const struct side *side = &pass->sides[gathers == run->backward ? SPECTRAL : PHYSICAL];
    const struct array array = {.view = gathers ? run->from_view : run->to_view};
    const struct box box = block_at(side, start);
    struct box pieces[8];
    const int count = box_cut(&box, &side->gaps, pieces);

    /* Lines past the array's edge are transformed too, and must not grow into infinities. */
    if (gathers && cells_in(box.extent) < cells_in(side->block))
        memset(transform->blocks[0], 0, (size_t)cells_in(side->block) * side->element);
    for (int i = 0; i < count; i++) {
        struct array piece = {.interior = pieces[i], .view = side->view}; /* in the block */

        for (int axis = 0; axis < 3; axis++) {
            const int64_t gap = gap_before(&side->gaps, axis, pieces[i].start[axis]);

            piece.interior.start[axis] += gap;
            piece.view.offset +=
                (pieces[i].start[axis] + (axis == pass->axis ? gap : -start[axis])) * piece.view.stride[axis];
        }
        if (!gathers && run->outlets) {
            send_piece(transform, run, &piece, side->element, streaming);
            continue;
        }

        const struct move move =
            move_of(&piece.interior, gathers ? &array : &piece, gathers ? &piece : &array);
        const struct copy_box copy = copy_box_of(&move, side->element);
        transform->copy->copy(&copy, gathers ? run->from : transform->blocks[1],
                              gathers ? transform->blocks[0] : run->to, streaming);
    }
}

static void run_block(const struct transform *transform, const struct pass *pass, const struct fft_run *run,
                      const int64_t start[3], bool streaming)
{
    copy_block(transform, pass, run, start, true, false);
    transform_block(transform, pass->plans[run->backward], &pass->sides[run->backward ? PHYSICAL : SPECTRAL],
                    run->scale);
    copy_block(transform, pass, run, start, false, streaming);
}

static void run_pass(const struct transform *transform, const struct pass *pass, const struct fft_run *run,
                     int64_t slab, bool last)
{
    const int *order = transform->shape.order;
    const struct side *side = &pass->sides[PHYSICAL];
    const bool by_slab = transform->slab_axis != NO_AXIS;
    const bool streaming = (run->outlets || (run->from != run->to && (last || !by_slab))) &&
                           host_should_stream(cells_in(side->extent) * (int64_t)side->element);
    int64_t at[3];

    for (at[order[2]] = slab; at[order[2]] < (by_slab ? slab + 1 : side->extent[order[2]]);
         at[order[2]] += side->block[order[2]])
        for (at[order[1]] = 0; at[order[1]] < side->extent[order[1]]; at[order[1]] += side->block[order[1]])
            for (at[order[0]] = 0; at[order[0]] < side->extent[order[0]];
                 at[order[0]] += side->block[order[0]])
                run_block(transform, pass, run, at, streaming);
}

/** One pass moves the array to `to`, and the others work in place. It is the real one, if there is one. */
static penna_status fftw_run(void *state, const struct fft_run *run)
{
    const struct transform *transform = state;
    const int count = transform->count;
    const int moving = run->backward && transform->shape.real_axis != NO_AXIS ? count - 1 : 0;
    const bool reversed = moving > 0 || (run->backward && has_gaps(&transform->shape.gaps));
    const int64_t slabs = transform->slab_axis == NO_AXIS ? 1 : transform->shape.extent[transform->slab_axis];

    for (int64_t slab = 0; slab < slabs; slab++) {
        for (int i = 0; i < count; i++) {
            struct fft_run step = *run;

            if (run->outlets && slabs > 1 && run->from != run->to)
                step.to_view.stride[transform->slab_axis] =
                    0; /* one slab serves for all, and stays in cache */
            if (i < count - 1)
                step.outlets = NULL;
            if (i < moving) {
                step.to = run->from;
                step.to_view = run->from_view;
            } else if (i > moving) {
                step.from = run->to;
                step.from_view = step.to_view;
            }
            step.scale = i == moving ? run->scale : 1;
            run_pass(transform, &transform->passes[reversed ? count - 1 - i : i], &step, slab,
                     i == count - 1);
        }
    }
    return PENNA_OK;
}

static void fftw_release(void *state)
{
    struct transform *transform = state;

    pthread_mutex_lock(&planner);
    for (int i = 0; i < 2 * transform->count; i++) {
        void *plan = transform->passes[i / 2].plans[i % 2];

        if (plan && transform->shape.single)
            fftwf_destroy_plan(plan);
        else if (plan)
            fftw_destroy_plan(plan);
    }
    pthread_mutex_unlock(&planner);
    free(transform->blocks[0]);
    free(transform->blocks[1]);
    free(transform);
}

static void fftw_describe(char *detail, size_t bytes)
{
    snprintf(detail, bytes, "%s", fftw_version);
}

const struct fft_engine fft_engine_fftw = {
    .name = "fftw",
    .space = &pgas_space_host,
    .describe = fftw_describe,
    .takes_any_view = true,
    .prepare = fftw_prepare,
    .run = fftw_run,
    .release = fftw_release,
};
