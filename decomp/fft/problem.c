#include "decomp/fft/problem.h"

#include "decomp/context/options.h"

static penna_status check_axes(const penna_fft_options *options, const int64_t dims[3])
{
    static const char *const kinds[] = {"kind[0]", "kind[1]", "kind[2]"};
    static const char *const modes[] = {"modes[0]", "modes[1]", "modes[2]"};
    penna_status status = PENNA_OK;
    int transformed = 0;
    int whole = 0;

    for (int axis = 0; axis < 3 && status == PENNA_OK; axis++) {
        const int kind = options->kind[axis];

        status = require_range(status, kinds[axis], kind, PENNA_FFT_FOURIER, PENNA_FFT_SINE_4);
        if (options->modes[axis] != 0)
            status = require_range(status, modes[axis], options->modes[axis],
                                   is_transform(kind) ? 1 : dims[axis], dims[axis]);
        if (status == PENNA_OK && kind == PENNA_FFT_COSINE_1 && dims[axis] < 2)
            status = PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                               "%s is PENNA_FFT_COSINE_1, which needs 2 cells at least", kinds[axis]);
        transformed += is_transform(kind);
        whole += kind == PENNA_FFT_WHOLE;
    }
    if (status == PENNA_OK && transformed == 0)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "kind is PENNA_FFT_NONE on every axis, or PENNA_FFT_WHOLE");
    if (status == PENNA_OK && whole > 1)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                         "kind is PENNA_FFT_WHOLE on two axes; an output layout can give that");
    return status;
}

penna_status fft_problem_read(penna_type type, const penna_fft_options *options, const int64_t dims[3],
                              struct fft_problem *problem)
{
    const penna_status status = check_axes(options, dims);

    problem->real = type == PENNA_F32 || type == PENNA_F64;
    problem->single = type == PENNA_F32 || type == PENNA_C64;
    problem->real_axis = NO_AXIS;
    for (int axis = 0; axis < 3; axis++) {
        problem->kinds[axis] = options->kind[axis];
        problem->modes[axis] = options->modes[axis] ? options->modes[axis] : dims[axis];
        if (problem->real && problem->real_axis == NO_AXIS && options->kind[axis] == PENNA_FFT_FOURIER)
            problem->real_axis = axis;
        problem->spectral_dims[axis] =
            axis == problem->real_axis ? problem->modes[axis] / 2 + 1 : problem->modes[axis];
    }
    if (status == PENNA_OK && !problem->real && type != PENNA_C64 && type != PENNA_C128)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                         "type is %d, and an FFT needs PENNA_F32, PENNA_F64, PENNA_C64 or PENNA_C128", type);
    return status;
}

double fft_normalisation(const struct fft_problem *problem)
{
    double product = 1;

    for (int axis = 0; axis < 3; axis++) {
        const int kind = problem->kinds[axis];
        const double n = (double)problem->input->tiling.dims[axis];

        if (kind == PENNA_FFT_FOURIER)
            product *= n;
        else if (is_transform(kind))
            product *= 2 * (n - (kind == PENNA_FFT_COSINE_1) + (kind == PENNA_FFT_SINE_1));
    }
    return product;
}
