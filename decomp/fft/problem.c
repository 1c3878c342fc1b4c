#include "decomp/fft/problem.h"

#include "decomp/context/options.h"

static penna_status check_axes(const penna_fft_options *options, const struct fft_problem *problem)
{
    static const char *const kinds[] = {"kind[0]", "kind[1]", "kind[2]"};
    static const char *const modes[] = {"modes[0]", "modes[1]", "modes[2]"};
    penna_status status = PENNA_OK;
    int whole = 0;

    for (int axis = 0; axis < 3 && status == PENNA_OK; axis++) {
        const int kind = options->kind[axis];
        const int64_t length = problem->lengths[axis];

        status = require_range(status, kinds[axis], kind, PENNA_FFT_FOURIER, PENNA_FFT_SINE_4);
        if (status == PENNA_OK && problem->open[axis] && kind != PENNA_FFT_FOURIER)
            status = PGAS_FAIL(PENNA_INVALID_ARGUMENT, "open[%d] is set, and %s is not PENNA_FFT_FOURIER",
                               axis, kinds[axis]);
        if (options->modes[axis] != 0)
            status = require_range(status, modes[axis], options->modes[axis], is_transform(kind) ? 1 : length,
                                   length);
        if (status == PENNA_OK && kind == PENNA_FFT_COSINE_1 && length < 2)
            status = PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                               "%s is PENNA_FFT_COSINE_1, which needs 2 cells at least", kinds[axis]);
        whole += kind == PENNA_FFT_WHOLE;
    }
    if (status == PENNA_OK && whole > 1)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                         "kind is PENNA_FFT_WHOLE on two axes; an output layout can give that");
    return status;
}

static penna_status choose_real_axis(const penna_fft_options *options, struct fft_problem *problem)
{
    const penna_status status =
        require_range(PENNA_OK, "halve", options->halve, PENNA_HALVE_FIRST, PENNA_HALVE_Z);
    const int named = options->halve - PENNA_HALVE_X;

    if (status != PENNA_OK)
        return status;
    if (named >= 0 && options->kind[named] != PENNA_FFT_FOURIER)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "halve names %c, and kind[%d] is not PENNA_FFT_FOURIER",
                         axis_name(named), named);
    if (named >= 0 && !problem->real)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "halve names %c, and the type is not real",
                         axis_name(named));
    for (int axis = 2; axis >= 0 && problem->real; axis--)
        if (options->kind[axis] == PENNA_FFT_FOURIER && (named < 0 || axis == named))
            problem->real_axis = axis;
    return PENNA_OK;
}

penna_status fft_problem_read(penna_type type, const penna_fft_options *options, const int64_t dims[3],
                              struct fft_problem *problem)
{
    problem->real = type == PENNA_F32 || type == PENNA_F64;
    problem->single = type == PENNA_F32 || type == PENNA_C64;
    problem->real_axis = NO_AXIS;
    problem->work_in_output = options->work_in_output;
    problem->on_input_ranks = options->on_input_ranks;
    for (int axis = 0; axis < 3; axis++) {
        problem->kinds[axis] = options->kind[axis];
        problem->open[axis] = options->open[axis];
        problem->lengths[axis] = problem->open[axis] ? 2 * dims[axis] : dims[axis];
        problem->modes[axis] = options->modes[axis] ? options->modes[axis] : problem->lengths[axis];
    }

    penna_status status = check_axes(options, problem);
    if (status == PENNA_OK && !problem->real && type != PENNA_C64 && type != PENNA_C128)
        status =
            PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                      "type is %d, and an FFT needs PENNA_F32, PENNA_F64, PENNA_C64 or PENNA_C128", type);
    if (status == PENNA_OK &&
        cells_in(dims) > MOST_CELLS >> (problem->open[0] + problem->open[1] + problem->open[2]))
        status =
            PGAS_FAIL(PENNA_INVALID_ARGUMENT, "with its open axes doubled, the array has too many cells");
    if (status == PENNA_OK)
        status = choose_real_axis(options, problem);
    for (int axis = 0; axis < 3; axis++)
        problem->spectral_dims[axis] =
            axis == problem->real_axis ? problem->modes[axis] / 2 + 1 : problem->modes[axis];
    return status;
}

/* It lies between the positive and negative wavenumbers, or at the end. */
void fft_drop_modes(const struct fft_problem *problem, int axis, struct gaps *gaps)
{
    const int64_t length = problem->lengths[axis];
    const int64_t kept = problem->spectral_dims[axis];
    const bool signs = problem->kinds[axis] == PENNA_FFT_FOURIER && axis != problem->real_axis;

    gaps->index[axis] = signs ? kept / 2 + 1 : kept;
    gaps->cells[axis] = (axis == problem->real_axis ? length / 2 + 1 : length) - kept;
}

double fft_normalisation(const struct fft_problem *problem)
{
    double product = 1;

    for (int axis = 0; axis < 3; axis++) {
        const int kind = problem->kinds[axis];
        const double n = (double)problem->lengths[axis];

        if (kind == PENNA_FFT_FOURIER)
            product *= n;
        else if (is_transform(kind))
            product *= 2 * (n - (kind == PENNA_FFT_COSINE_1) + (kind == PENNA_FFT_SINE_1));
    }
    return product;
}
