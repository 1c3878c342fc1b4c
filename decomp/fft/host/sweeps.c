#include "decomp/fft/host/sweeps.h"

#include "decomp/copy/host.h"
#include "decomp/fft/host/block.h"
#include "decomp/fft/host/threads.h"

struct errand {
    const struct transform *transform;
    const struct fft_run *run;
};

static int64_t blocks_along(const struct sweep *sweep, int axis)
{
    const struct side *side = &sweep->pass->sides[PHYSICAL];

    return axis == sweep->transform->slab_axis ? 1 : divide_up(side->extent[axis], side->block[axis]);
}

static int64_t blocks_in(const struct sweep *sweep)
{
    return blocks_along(sweep, 0) * blocks_along(sweep, 1) * blocks_along(sweep, 2);
}

/** Blocks are numbered in the order of memory. */
static void take_block(const void *data, int thread, int64_t index)
{
    const struct sweep *sweep = data;
    const struct transform *transform = sweep->transform;
    int64_t start[3];

    for (int i = 0; i < 3; i++) {
        const int axis = transform->shape.order[i];
        const int64_t blocks = blocks_along(sweep, axis);

        start[axis] = axis == transform->slab_axis
                          ? sweep->slab
                          : index % blocks * sweep->pass->sides[PHYSICAL].block[axis];
        index /= blocks;
    }
    block_run(sweep, &transform->buffers[thread], start);
}

/** The pass at that @p place. One moves the array to `to`, and the others work in place. It is the real
 *  one, if there is one. */
static struct sweep sweep_at(const struct transform *transform, const struct fft_run *run, int place,
                             int64_t slab)
{
    const int last = transform->count - 1;
    const int moving = run->backward && transform->shape.real_axis != NO_AXIS ? last : 0;
    const bool reversed = moving > 0 || (run->backward && has_gaps(&transform->shape.gaps));
    const struct pass *pass = &transform->passes[reversed ? last - place : place];
    const struct side *side = &pass->sides[PHYSICAL];
    struct fft_run step = *run;

    if (place < last)
        step.outlets = NULL;
    if (place < moving) {
        step.to = run->from;
        step.to_view = run->from_view;
    } else if (place > moving) {
        step.from = run->to;
        step.from_view = run->to_view;
    }
    step.scale = place == moving ? run->scale : 1;

    const bool leaves =
        step.outlets || (step.from != step.to && (place == last || transform->slab_axis == NO_AXIS));
    return (struct sweep){transform, pass, step, slab,
                          leaves && host_should_stream(cells_in(side->extent) * (int64_t)side->element)};
}

/** If `to` is only for the passes before the last, one slab of it serves a thread for all, and stays in
 * cache. */
static struct fft_run run_for(const struct errand *errand, int thread)
{
    const int axis = errand->transform->slab_axis;
    struct fft_run run = *errand->run;

    if (axis != NO_AXIS && run.outlets && run.from != run.to) {
        run.to_view.offset += thread * run.to_view.stride[axis];
        run.to_view.stride[axis] = 0;
    }
    return run;
}

static void take_slab(const void *data, int thread, int64_t slab)
{
    const struct errand *errand = data;
    const struct fft_run run = run_for(errand, thread);

    for (int place = 0; place < errand->transform->count; place++) {
        const struct sweep sweep = sweep_at(errand->transform, &run, place, slab);

        for (int64_t block = 0; block < blocks_in(&sweep); block++)
            take_block(&sweep, thread, block);
    }
}

static void share_slab(const struct errand *errand, int64_t slab)
{
    const struct fft_run run = run_for(errand, 0);

    for (int place = 0; place < errand->transform->count; place++) {
        const struct sweep sweep = sweep_at(errand->transform, &run, place, slab);

        threads_spread(errand->transform->threads, blocks_in(&sweep), take_block, &sweep);
    }
}

/* Threads take whole slabs if there are enough, since they then meet only once. */
void sweeps_run(const struct transform *transform, const struct fft_run *run)
{
    const struct errand errand = {transform, run};
    const int64_t slabs = transform->slab_axis == NO_AXIS ? 1 : transform->shape.extent[transform->slab_axis];

    if (slabs >= transform->threads)
        threads_spread(transform->threads, slabs, take_slab, &errand);
    else
        for (int64_t slab = 0; slab < slabs; slab++)
            share_slab(&errand, slab);
}
