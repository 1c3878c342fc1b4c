/* The FFT engine over FFTW. */
#include "decomp/fft/fftw/calls.h"
#include "decomp/fft/fftw/lines.h"
#include "decomp/fft/fftw/loops.h"
#include "pgas/memory/room.h"

#include <stdlib.h>

enum { SMALL_BLOCK_BYTES = 1 << 20, BLOCKS_OF_TABLES = 2 };

/** FFTW ends the process if it runs out of memory, and its tables grow with the lines. */
static penna_status check_room(const struct transform *transform, const struct platform *platform)
{
    const size_t blocks = 2 * (size_t)transform->threads + BLOCKS_OF_TABLES;

    if (transform->block_bytes <= SMALL_BLOCK_BYTES)
        return PENNA_OK;
    return pgas_host_has_room(blocks * transform->block_bytes, &platform->team.node.sharers);
}

static penna_status allocate_buffers(const struct transform *transform, struct block_buffers *buffers)
{
    penna_status status = pgas_space_host.allocate(PGAS_IN_SPACE, transform->block_bytes, &buffers->in);

    if (status == PENNA_OK)
        status = pgas_space_host.allocate(PGAS_IN_SPACE, transform->block_bytes, &buffers->out);
    if (status == PENNA_OK && transform->slab_bytes > 0)
        status = pgas_space_host.allocate(PGAS_IN_SPACE, transform->slab_bytes, &buffers->slab);
    return status;
}

static penna_status fftw_prepare(const struct fft_shape *shape, const struct platform *platform, void **state,
                                 int64_t *scratch_bytes)
{
    const int threads = platform->team.device.threads;
    struct transform *transform =
        pgas_calloc(1, sizeof *transform + (size_t)threads * sizeof *transform->buffers);

    *state = transform;
    *scratch_bytes = 0;
    if (!transform)
        return PENNA_NO_MEMORY;
    transform->shape = *shape;
    transform->copy = platform->copy;
    transform->threads = threads;
    passes_shape(transform);

    penna_status status = calls_load();
    if (status == PENNA_OK)
        status = check_room(transform, platform);
    for (int thread = 0; thread < threads && status == PENNA_OK; thread++)
        status = allocate_buffers(transform, &transform->buffers[thread]);
    return status == PENNA_OK ? lines_plan(transform) : status;
}

static bool fftw_scatters_directly(const void *state)
{
    const struct transform *transform = state;

    return transform->count == 1 || transform->slab_axis != NO_AXIS;
}

static penna_status fftw_run(void *state, const struct fft_run *run)
{
    loops_run(state, run);
    return PENNA_OK;
}

static void fftw_release(void *state)
{
    struct transform *transform = state;

    lines_release(transform);
    for (int thread = 0; thread < transform->threads; thread++) {
        free(transform->buffers[thread].in);
        free(transform->buffers[thread].out);
        free(transform->buffers[thread].slab);
    }
    free(transform);
}

const struct fft_engine fft_engine_fftw = {
    .name = "fftw",
    .describe = lines_describe,
    .probe = calls_load,
    .takes_any_view = true,
    .prepare = fftw_prepare,
    .scatters_directly = fftw_scatters_directly,
    .run = fftw_run,
    .release = fftw_release,
};
