#include "decomp/fft/fftw/loops.h"

#include "decomp/copy/host.h"
#include "decomp/fft/fftw/block.h"
#include "decomp/platform/threads.h"

struct slab_loop {
    const struct transform *transform;
    const struct fft_run *run;
};

static int64_t blocks_along(const struct slab_pass *work, int axis)
{
    const struct pass_side *side = &work->pass->sides[PHYSICAL];

    return axis == work->transform->slab_axis ? 1 : divide_up(side->extent[axis], side->block[axis]);
}

static int64_t blocks_in(const struct slab_pass *work)
{
    return blocks_along(work, 0) * blocks_along(work, 1) * blocks_along(work, 2);
}

/** Blocks are numbered in the order of memory. */
static void block_task(const void *data, int thread, int64_t index)
{
    const struct slab_pass *work = data;
    const struct transform *transform = work->transform;
    int64_t start[3];

    for (int i = 0; i < 3; i++) {
        const int axis = transform->shape.order[i];
        const int64_t blocks = blocks_along(work, axis);

        start[axis] = axis == transform->slab_axis ? work->slab
                                                   : index % blocks * work->pass->sides[PHYSICAL].block[axis];
        index /= blocks;
    }
    block_run(work, &transform->buffers[thread], start);
}

/** The pass that runs at that @p position. One pass, the real one if there is one, goes from `from` to `to`,
 * and the others work in place. */
static struct slab_pass pass_at(const struct transform *transform, const struct fft_run *run, int position,
                                int64_t slab)
{
    const int last = transform->count - 1;
    const int moving = run->backward && transform->shape.real_axis != NO_AXIS ? last : 0;
    const bool reversed = moving > 0 || (run->backward && has_gaps(&transform->shape.gaps));
    const struct pass *pass = &transform->passes[reversed ? last - position : position];
    const struct pass_side *side = &pass->sides[PHYSICAL];
    struct fft_run step = *run;

    if (position < last)
        step.dests = NULL;
    if (position < moving) {
        step.to = run->from;
        step.to_view = run->from_view;
    } else if (position > moving) {
        step.from = run->to;
        step.from_view = run->to_view;
    }
    step.scale = position == moving ? run->scale : 1;

    const bool is_not_reread =
        step.dests || (step.from != step.to && (position == last || transform->slab_axis == NO_AXIS));
    return (struct slab_pass){transform, pass, step, slab,
                              is_not_reread &&
                                  host_should_stream(cells_in(side->extent) * (int64_t)side->element)};
}

/** With no `to`, each thread reuses its own slab, which stays in cache. */
static struct fft_run run_for(const struct slab_loop *loop, int thread)
{
    struct fft_run run = *loop->run;

    if (!run.to) {
        run.to = loop->transform->buffers[thread].slab;
        run.to_view = loop->transform->slab_view;
    }
    return run;
}

static void slab_task(const void *data, int thread, int64_t slab)
{
    const struct slab_loop *loop = data;
    const struct fft_run run = run_for(loop, thread);

    for (int position = 0; position < loop->transform->count; position++) {
        const struct slab_pass work = pass_at(loop->transform, &run, position, slab);

        for (int64_t block = 0; block < blocks_in(&work); block++)
            block_task(&work, thread, block);
    }
}

static void run_slab_in_parallel(const struct slab_loop *loop, int64_t slab)
{
    const struct fft_run run = run_for(loop, 0);

    for (int position = 0; position < loop->transform->count; position++) {
        const struct slab_pass work = pass_at(loop->transform, &run, position, slab);

        threads_parallel_for(loop->transform->threads, blocks_in(&work), block_task, &work);
    }
}

/* Threads take whole slabs if there are enough, since they then synchronise only once. */
void loops_run(const struct transform *transform, const struct fft_run *run)
{
    const struct slab_loop loop = {transform, run};
    const int64_t slabs = transform->slab_axis == NO_AXIS ? 1 : transform->shape.extent[transform->slab_axis];

    if (slabs >= transform->threads)
        threads_parallel_for(transform->threads, slabs, slab_task, &loop);
    else
        for (int64_t slab = 0; slab < slabs; slab++)
            run_slab_in_parallel(&loop, slab);
}
