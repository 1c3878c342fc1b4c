#include "decomp/fft/pointwise/ready_made.h"

#include "pgas/base/require.h"

enum { HIGHEST_ORDER = 64 };

/* Each multiplies by a factor, re + i im. A real value is taken as its own imaginary part, and has a real
 * one. */
#define LAST_PART ((int)(sizeof *in > sizeof(penna_real)))
#define MULTIPLY_BY(re, im)                                                   \
    const penna_real *x = (const penna_real *)in;                             \
    penna_real *y = (penna_real *)out;                                        \
    y[LAST_PART] = x[LAST_PART] * (penna_real)(re) + x[0] * (penna_real)(im); \
    y[0] = x[0] * (penna_real)(re)-x[LAST_PART] * (penna_real)(im);

#define MULTIPLY                                                                                     \
    const penna_real *factor = (const penna_real *)point->arrays[0] + point->cell * (1 + LAST_PART); \
    MULTIPLY_BY(factor[0], LAST_PART ? factor[LAST_PART] : 0)

#define MULTIPLY_REAL                                                              \
    const penna_real factor = ((const penna_real *)point->arrays[0])[point->cell]; \
    MULTIPLY_BY(factor, 0)

/* The parameters are each axis's order, then the index at which it gives 0, and then i to the sum of the
 * orders. */
#define DERIVATIVE                                                         \
    double factor = 1;                                                     \
    for (int axis = 0; axis < 3; axis++) {                                 \
        for (int order = (int)point->parameters[axis]; order > 0; order--) \
            factor *= point->k[axis];                                      \
        if ((double)point->index[axis] == point->parameters[3 + axis])     \
            factor = 0;                                                    \
    }                                                                      \
    MULTIPLY_BY(factor * point->parameters[6], factor * point->parameters[7])

#define INVERSE_LAPLACIAN                                               \
    const double *k = point->k;                                         \
    const double square = k[0] * k[0] + k[1] * k[1] + k[2] * k[2];      \
    const penna_real factor = square > 0 ? -1 / (penna_real)square : 0; \
    MULTIPLY_BY(factor, 0)

#define FOR_EACH_TYPE(name, body)                        \
    PENNA_POINTWISE(name##_f32, PENNA_F32, 1, 1, body)   \
    PENNA_POINTWISE(name##_f64, PENNA_F64, 1, 1, body)   \
    PENNA_POINTWISE(name##_c64, PENNA_C64, 1, 1, body)   \
    PENNA_POINTWISE(name##_c128, PENNA_C128, 1, 1, body) \
    static penna_pointwise (*const name[])(void) = {name##_f32, name##_f64, name##_c64, name##_c128};

FOR_EACH_TYPE(multiply, MULTIPLY)
FOR_EACH_TYPE(multiply_real, MULTIPLY_REAL)
FOR_EACH_TYPE(derivative, DERIVATIVE)
FOR_EACH_TYPE(inverse_laplacian, INVERSE_LAPLACIAN)

static penna_status set_orders(const struct fft_problem *problem, struct pointwise *pointwise)
{
    static const char *const names[] = {"orders[0]", "orders[1]", "orders[2]"};
    static const double powers_of_i[4][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    const int32_t *orders = pointwise->given.orders;

    for (int axis = 0; axis < 3; axis++) {
        const int kind = problem->kinds[axis];
        const int64_t length = problem->lengths[axis];
        const bool has_nyquist = length % 2 == 0 && problem->modes[axis] == length;
        const penna_status status =
            require_range(PENNA_OK, names[axis], orders[axis], 0, is_transform(kind) ? HIGHEST_ORDER : 0);

        if (status != PENNA_OK)
            return status;
        if (kind != PENNA_FFT_FOURIER && orders[axis] % 2 != 0)
            return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                             "%s is odd, which would turn cosines into sines, or back", names[axis]);
        pointwise->constants[axis] = orders[axis];
        pointwise->constants[3 + axis] = orders[axis] % 2 != 0 && has_nyquist ? (double)length / 2 : -1;
    }
    for (int part = 0; part < 2; part++)
        pointwise->constants[6 + part] = powers_of_i[(orders[0] + orders[1] + orders[2]) % 4][part];
    return PENNA_OK;
}

penna_status ready_made_fill(const struct fft_problem *problem, int side, penna_type type,
                             struct pointwise *pointwise)
{
    static penna_pointwise (*const *const makers[])(void) = {
        [PENNA_MULTIPLY] = multiply,
        [PENNA_MULTIPLY_REAL] = multiply_real,
        [PENNA_DERIVATIVE] = derivative,
        [PENNA_INVERSE_LAPLACIAN] = inverse_laplacian,
    };
    penna_pointwise *given = &pointwise->given;
    const penna_pointwise made = makers[given->ready_made][PENNA_F32 - type]();

    if (side != SPECTRAL)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "ready_made is for a convolution");
    if (given->source || given->function || given->inputs > 1 || given->outputs > 1 ||
        pointwise_reductions(pointwise) > 0)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                         "a ready-made operation has one input and output, and no code, maxima or sums; the "
                         "options' `fields` applies it to several");
    if (given->ready_made == PENNA_INVERSE_LAPLACIAN && fft_is_open(problem))
        return PGAS_FAIL(
            PENNA_INVALID_ARGUMENT,
            "PENNA_INVERSE_LAPLACIAN is periodic: with an open axis, multiply by the spectrum of a "
            "Green's function");
    given->source = made.source;
    given->function = made.function;
    return given->ready_made == PENNA_DERIVATIVE ? set_orders(problem, pointwise) : PENNA_OK;
}

size_t ready_made_array_element(const penna_pointwise *given)
{
    if (given->ready_made == PENNA_MULTIPLY_REAL)
        return given->type == PENNA_F32 || given->type == PENNA_C64 ? sizeof(float) : sizeof(double);
    return given->ready_made == PENNA_MULTIPLY ? penna_type_size(given->type) : 0;
}
