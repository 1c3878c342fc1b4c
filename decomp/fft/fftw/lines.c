#include "decomp/fft/fftw/lines.h"

#include "decomp/fft/fftw/calls.h"

#include <pthread.h>
#include <stdio.h>

/* FFTW's planner is not thread-safe, and contexts on different threads may plan at once. */
static pthread_mutex_t planner = PTHREAD_MUTEX_INITIALIZER;

/** A DCT or DST. The real and imaginary parts of complex numbers are one more batch dimension, of 2. */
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
    void *in = transform->buffers[0].in;
    void *out = transform->buffers[0].out;

    for (int i = 0; i < 3; i++) {
        dims[i].is *= parts;
        dims[i].os *= parts;
    }
    dims[3] = (fftw_iodim64){parts, 1, 1};
    return transform->shape.single ? (void *)fftwf_calls.fftwf_plan_guru64_r2r(1, dims, 3, dims + 1, in, out,
                                                                               &kinds[kind][backward], flags)
                                   : (void *)fftw_calls.fftw_plan_guru64_r2r(1, dims, 3, dims + 1, in, out,
                                                                             &kinds[kind][backward], flags);
}

static void *plan_pass(const struct transform *transform, const struct pass *pass, bool backward)
{
    const struct pass_side *from = &pass->sides[backward ? SPECTRAL : PHYSICAL];
    const struct pass_side *to = &pass->sides[backward ? PHYSICAL : SPECTRAL];
    /* The input may be the run's own array, which only complex-to-real may overwrite. A plan that was chosen
     * by timing would give other bits in another run. */
    const unsigned flags =
        (backward && pass->axis == transform->shape.real_axis ? FFTW_DESTROY_INPUT : FFTW_PRESERVE_INPUT) |
        FFTW_ESTIMATE;
    const int sign = backward ? FFTW_BACKWARD : FFTW_FORWARD;
    const bool single = transform->shape.single;
    void *in = transform->buffers[0].in;
    void *out = transform->buffers[0].out;
    fftw_iodim64 dims[4];

    for (int i = 0; i < 3; i++) {
        const int axis = (pass->axis + i) % 3;

        dims[i] =
            (fftw_iodim64){pass->sides[PHYSICAL].block[axis], from->view.stride[axis], to->view.stride[axis]};
    }
    if (transform->shape.kinds[pass->axis] != PENNA_FFT_FOURIER)
        return plan_cosines(transform, transform->shape.kinds[pass->axis], backward, dims, flags);
    if (pass->axis != transform->shape.real_axis)
        return single ? (void *)fftwf_calls.fftwf_plan_guru64_dft(1, dims, 2, dims + 1, in, out, sign, flags)
                      : (void *)fftw_calls.fftw_plan_guru64_dft(1, dims, 2, dims + 1, in, out, sign, flags);
    if (backward)
        return single ? (void *)fftwf_calls.fftwf_plan_guru64_dft_c2r(1, dims, 2, dims + 1, in, out, flags)
                      : (void *)fftw_calls.fftw_plan_guru64_dft_c2r(1, dims, 2, dims + 1, in, out, flags);
    return single ? (void *)fftwf_calls.fftwf_plan_guru64_dft_r2c(1, dims, 2, dims + 1, in, out, flags)
                  : (void *)fftw_calls.fftw_plan_guru64_dft_r2c(1, dims, 2, dims + 1, in, out, flags);
}

penna_status lines_plan(struct transform *transform)
{
    penna_status status = PENNA_OK;

    pthread_mutex_lock(&planner);
    for (int i = 0; i < 2 * transform->count && status == PENNA_OK; i++) {
        struct pass *pass = &transform->passes[i / 2];

        pass->plans[i % 2] = plan_pass(transform, pass, i % 2);
        if (!pass->plans[i % 2])
            status = PGAS_FAIL(PENNA_SYSTEM_ERROR, "FFTW could not plan a length of %lld",
                               (long long)transform->shape.extent[pass->axis]);
    }
    pthread_mutex_unlock(&planner);
    return status;
}

/* FFTW's new-array execution needs the alignment of the buffers that the plan was made with. */
bool lines_are_aligned(void *block)
{
    return fftw_calls.fftw_alignment_of(block) == 0 && fftwf_calls.fftwf_alignment_of(block) == 0;
}

void lines_transform(const struct transform *transform, const struct pass *pass, bool backward,
                     const struct block_buffers *buffers)
{
    const bool single = transform->shape.single;
    void *plan = pass->plans[backward];
    void *in = buffers->in;
    void *out = buffers->out;

    if (transform->shape.kinds[pass->axis] != PENNA_FFT_FOURIER)
        single ? fftwf_calls.fftwf_execute_r2r(plan, in, out) : fftw_calls.fftw_execute_r2r(plan, in, out);
    else if (pass->axis != transform->shape.real_axis)
        single ? fftwf_calls.fftwf_execute_dft(plan, in, out) : fftw_calls.fftw_execute_dft(plan, in, out);
    else if (backward)
        single ? fftwf_calls.fftwf_execute_dft_c2r(plan, in, out)
               : fftw_calls.fftw_execute_dft_c2r(plan, in, out);
    else
        single ? fftwf_calls.fftwf_execute_dft_r2c(plan, in, out)
               : fftw_calls.fftw_execute_dft_r2c(plan, in, out);
}

void lines_release(struct transform *transform)
{
    pthread_mutex_lock(&planner);
    for (int i = 0; i < 2 * transform->count; i++) {
        void *plan = transform->passes[i / 2].plans[i % 2];

        if (plan && transform->shape.single)
            fftwf_calls.fftwf_destroy_plan(plan);
        else if (plan)
            fftw_calls.fftw_destroy_plan(plan);
    }
    pthread_mutex_unlock(&planner);
}

void lines_describe(char *detail, size_t bytes)
{
    snprintf(detail, bytes, "%s", calls_load() == PENNA_OK ? fftw_calls.fftw_version : "no FFTW");
}
