/* The FFT engine for a GPU. A `transform` is a stage; it has a `pass` for its Fourier axes and one for each
 * DCT or DST axis; and a pass has an `fft_call`, a cuFFT plan, for each index map that it is fused with. */
#include "decomp/fft/cuda/self_test.h"

#include <stdio.h>
#include <stdlib.h>

/* With fewer cells on a rank, the second or so that callbacks take to compile and link is seldom won back. */
enum { FEWEST_FUSED = 1 << 21 };

static penna_status cufft_prepare(const struct fft_shape *shape, const struct platform *platform,
                                  void **state, int64_t *scratch_bytes)
{
    struct transform *transform = pgas_calloc(1, sizeof *transform);
    const penna_status status =
        transform ? transform_prepare(transform, shape, &platform->team.device) : PENNA_NO_MEMORY;

    *state = transform;
    *scratch_bytes = transform ? transform->scratch_bytes : 0;
    return status;
}

/** A DCT or DST always stores through an index map, so its boxes are enabled even without callbacks. */
static penna_status make_scatter_map(const struct transform *transform, struct dest_list *dests)
{
    const int count = transform->cosine_count;
    const struct cosine *last = count > 0 ? &transform->cosines[count - 1] : NULL;
    struct scatter_map *scatter = NULL;
    const penna_status status =
        last ? scatter_map_create(dests, last->pass.extent, last->axes, transform->device, &scatter)
             : fourier_scatter_map(&transform->fourier, dests, transform->device, &scatter);

    dests->scatter_map = scatter;
    dests->enabled = last && scatter;
    return status;
}

static penna_status fuse_and_verify(struct transform *transform, const struct fft_run *run)
{
    struct pass *passes[4];
    penna_status status = transform_fuse(transform, run);

    if (status == PENNA_OK)
        status = transform_self_test(transform, run);
    for (int i = transform_passes(transform, passes); i-- > 0;)
        pass_drop_unverified(passes[i]);
    return status;
}

static penna_status cufft_fuse(void *state, struct fft_run run, struct dest_list *dests, bool always)
{
    struct transform *transform = state;
    const bool has_cosines = transform->cosine_count > 0;
    const int64_t *zeros = transform->shape.zeros;
    const bool is_open = zeros[0] > 0 || zeros[1] > 0 || zeros[2] > 0;
    const bool is_worth_it = !is_open && (always || cells_in(transform->shape.extent) >= FEWEST_FUSED);
    penna_status status = dests && !dests->scatter_map && (is_worth_it || has_cosines)
                              ? make_scatter_map(transform, dests)
                              : PENNA_OK;

    if (dests)
        dests->obstacle = is_open               ? "the axis is open"
                          : !is_worth_it        ? "the array is small (see PENNA_FFT_FUSION)"
                          : !dests->scatter_map ? "no scatter map can express its destination boxes"
                                                : "cuFFT would need a larger work area";
    if (status != PENNA_OK || !is_worth_it)
        return status;
    run.dests = dests && dests->scatter_map ? dests : NULL;
    run.compact_input &= !has_cosines && fourier_can_fill(&transform->fourier);
    if (!run.compact_input && run.backward)
        run.from_view = dense_view(transform->fourier.pass.extent, transform->shape.order);
    status = fuse_and_verify(transform, &run);
    if (!has_cosines && fourier_is_fused(&transform->fourier, &run)) {
        transform->fills_gaps |= run.compact_input;
        if (run.dests)
            dests->enabled = true;
    }
    return status;
}

static bool cufft_fills_gaps(const void *state)
{
    const struct transform *transform = state;

    return transform->fills_gaps;
}

static void cufft_release_scatter_map(struct dest_list *dests)
{
    scatter_map_release(dests->scatter_map);
}

static penna_status cufft_run(void *state, const struct fft_run *run)
{
    return transform_run(state, run);
}

static void cufft_release(void *state)
{
    transform_release(state);
    free(state);
}

static void cufft_describe(char *detail, size_t bytes)
{
    int version = 0;

    cufftGetVersion(&version);
    snprintf(detail, bytes, "cuFFT %d.%d.%d", version / 1000, version / 100 % 10, version % 100);
}

const struct fft_engine fft_engine_cufft = {
    .name = "cufft",
    .describe = cufft_describe,
    .accepts = fourier_accepts,
    .prepare = cufft_prepare,
    .fuse = cufft_fuse,
    .fills_gaps = cufft_fills_gaps,
    .release_scatter_map = cufft_release_scatter_map,
    .run = cufft_run,
    .release = cufft_release,
};
