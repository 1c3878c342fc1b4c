/* FFTs on a GPU, over cuFFT. */
#include "decomp/fft/cuda/proof.h"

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

/** Outlets that a cosine stores to are open at once, since it takes no more kernels to reach them. */
static penna_status find_course(const struct transform *transform, struct outlets *outlets)
{
    const int count = transform->cosine_count;
    const struct cosine *last = count > 0 ? &transform->cosines[count - 1] : NULL;
    struct course *course = NULL;
    const penna_status status =
        last ? course_create(outlets, last->pass.extent, last->axes, transform->device, &course)
             : fourier_course(&transform->fourier, outlets, transform->device, &course);

    outlets->course = course;
    outlets->open = last && course;
    return status;
}

static penna_status fuse_and_prove(struct transform *transform, const struct fft_run *run)
{
    struct pass *passes[4];
    penna_status status = transform_fuse(transform, run);

    if (status == PENNA_OK)
        status = transform_prove(transform, run);
    for (int i = transform_passes(transform, passes); i-- > 0;)
        pass_drop_untrusted(passes[i]);
    return status;
}

static penna_status cufft_fuse(void *state, struct fft_run run, struct outlets *outlets, bool always)
{
    struct transform *transform = state;
    const bool has_cosines = transform->cosine_count > 0;
    const bool is_worth_it = always || cells_in(transform->shape.extent) >= FEWEST_FUSED;
    penna_status status = outlets && !outlets->course && (is_worth_it || has_cosines)
                              ? find_course(transform, outlets)
                              : PENNA_OK;

    if (status != PENNA_OK || !is_worth_it)
        return status;
    run.outlets = outlets && outlets->course ? outlets : NULL;
    run.lacks_gaps &= !has_cosines && fourier_can_fill(&transform->fourier);
    if (!run.lacks_gaps && run.backward)
        run.from_view = dense_view(transform->fourier.pass.extent, transform->shape.order);
    status = fuse_and_prove(transform, &run);
    if (!has_cosines && fourier_is_fused(&transform->fourier, &run)) {
        transform->fills_gaps |= run.lacks_gaps;
        if (run.outlets)
            outlets->open = true;
    }
    return status;
}

static bool cufft_fills_gaps(const void *state)
{
    const struct transform *transform = state;

    return transform->fills_gaps;
}

static void cufft_close_outlets(struct outlets *outlets)
{
    course_release(outlets->course);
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
    .space = &pgas_space_cuda,
    .describe = cufft_describe,
    .accepts = fourier_accepts,
    .prepare = cufft_prepare,
    .fuse = cufft_fuse,
    .fills_gaps = cufft_fills_gaps,
    .close_outlets = cufft_close_outlets,
    .run = cufft_run,
    .release = cufft_release,
};
