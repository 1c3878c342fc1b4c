#include "decomp/fft/pointwise/pointwise.h"

#include "decomp/context/options.h"
#include "decomp/fft/pointwise/ready_made.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static penna_type type_on(const struct fft_problem *problem, int side)
{
    if (problem->real && (side == PHYSICAL || problem->real_axis == NO_AXIS))
        return problem->single ? PENNA_F32 : PENNA_F64;
    return problem->single ? PENNA_C64 : PENNA_C128;
}

static penna_status check_members(const penna_pointwise *given, int sets)
{
    penna_status status = require_range(PENNA_OK, "inputs", given->inputs, 0, PENNA_MAX_FIELDS);

    status = require_range(status, "outputs", given->outputs, 0, PENNA_MAX_FIELDS);
    status = require_range(status, "fields times inputs", (int64_t)sets * given->inputs, 0, PENNA_MAX_FIELDS);
    status =
        require_range(status, "fields times outputs", (int64_t)sets * given->outputs, 0, PENNA_MAX_FIELDS);
    status = require_range(status, "maxima", given->maxima, 0, PENNA_MAX_REDUCTIONS);
    status = require_range(status, "sums", given->sums, 0, PENNA_MAX_REDUCTIONS);
    status = require_range(status, "ready_made", given->ready_made, 0, PENNA_INVERSE_LAPLACIAN);
    status = require_range(status, "reserved", given->reserved, 0, 0);
    for (int axis = 0; axis < 3 && status == PENNA_OK; axis++)
        if (!(given->lengths[axis] >= 0 && isfinite(given->lengths[axis])))
            status = PGAS_FAIL(PENNA_INVALID_ARGUMENT, "lengths[%d] is %g, and must be positive, or 0", axis,
                               given->lengths[axis]);
    return status;
}

static penna_status check_code(const penna_pointwise *given, penna_type type, bool runs_kernels)
{
    char names[2][TYPE_NAME_BYTES];

    if (given->type != 0 && given->type != type)
        return require_type(PENNA_OK, given->type) != PENNA_OK
                   ? PENNA_INVALID_ARGUMENT
                   : PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                               "the operation is written for %s, and its values are %s",
                               type_name(given->type, names[0]), type_name(type, names[1]));
    if (!given->source && !given->function)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "the operation has no source, function or ready_made");
    if (!given->source && runs_kernels)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "the operation has no source, which a GPU needs");
    return PENNA_OK;
}

static void sign(const penna_pointwise *given, struct pgas_signature *signature)
{
    const char *source = given->source ? given->source : "";

    pgas_signature_add(signature, "the digest of the operation's source", "%016llx",
                       (unsigned long long)pgas_digest(source, strlen(source)));
    pgas_signature_add(signature, "inputs", "%d", given->inputs);
    pgas_signature_add(signature, "outputs", "%d", given->outputs);
    pgas_signature_add(signature, "maxima", "%d", given->maxima);
    pgas_signature_add(signature, "sums", "%d", given->sums);
    pgas_signature_add(signature, "orders", "%d, %d, %d", given->orders[0], given->orders[1],
                       given->orders[2]);
    pgas_signature_add(signature, "lengths", "%.17g, %.17g, %.17g", given->lengths[0], given->lengths[1],
                       given->lengths[2]);
}

penna_status pointwise_read(const penna_pointwise *operation, const struct fft_problem *problem, int side,
                            struct pointwise *pointwise, struct pgas_signature *signature)
{
    penna_pointwise *given = &pointwise->given;
    penna_status status =
        operation ? OPTIONS_READ(penna_pointwise, operation, given) : require(operation, "operation");

    pointwise->sets = problem->fields;
    if (status == PENNA_OK)
        status = check_members(given, pointwise->sets);
    given->inputs = given->inputs ? given->inputs : 1;
    given->outputs = given->outputs ? given->outputs : 1;
    if (status == PENNA_OK && given->ready_made)
        status = ready_made_fill(problem, side, type_on(problem, side), pointwise);
    if (status == PENNA_OK)
        status = check_code(given, type_on(problem, side), problem->runs_kernels);
    if (status != PENNA_OK)
        return status;
    given->type = type_on(problem, side);
    sign(given, signature);
    if (!given->source)
        return PENNA_OK;

    const size_t bytes = strlen(given->source) + 2; /* a last line with no end would swallow the next */
    pointwise->source = pgas_calloc(1, bytes);
    if (pointwise->source)
        snprintf(pointwise->source, bytes, "%s\n", given->source);
    given->source = pointwise->source;
    return pointwise->source ? PENNA_OK : PENNA_NO_MEMORY;
}

/** The wavenumber of a cosine or sine transform's first mode. */
static double first_wavenumber(int kind)
{
    if (kind == PENNA_FFT_SINE_1 || kind == PENNA_FFT_SINE_2)
        return 1;
    return kind <= PENNA_FFT_COSINE_2 ? 0 : 0.5;
}

struct point_map point_map_of(const struct fft_problem *problem, int side, const struct array *array,
                              const double lengths[3])
{
    struct point_map map = {.first = array->view.offset};

    for (int i = 0; i < 3; i++) {
        struct point_axis *axis = &map.axes[i];
        const bool is_fourier = problem->kinds[i] == PENNA_FFT_FOURIER;
        const double period = is_fourier ? 2 * M_PI : M_PI;

        *axis = (struct point_axis){
            .start = array->interior.start[i], .stride = array->view.stride[i], .last_positive = INT64_MAX};
        if (side == PHYSICAL || !is_transform(problem->kinds[i]))
            continue;
        axis->modes = problem->modes[i];
        axis->last_positive = is_fourier ? axis->modes / 2 : INT64_MAX;
        axis->halved_length = i == problem->real_axis ? problem->lengths[i] : 0;
        axis->shift = first_wavenumber(problem->kinds[i]);
        axis->unit = (lengths[i] > 0 ? period / lengths[i] : 1) / (problem->open[i] ? 2 : 1);
    }
    return map;
}

void pointwise_describe(const struct pointwise *pointwise, const int axes[3], struct program *program,
                        penna_status *status)
{
    const penna_type type = pointwise->given.type;
    const char *real = type == PENNA_F32 || type == PENNA_C64 ? "float" : "double";

    program->operation = pointwise->source;
    program_define(program, status, "REAL %s", real);
    program_define(program, status, "VALUE %s",
                   type == PENNA_C64    ? "penna_complex_float"
                   : type == PENNA_C128 ? "penna_complex"
                                        : real);
    if (program->threads == 0) /* a function for the host */
        return;
    program_define(program, status, "INPUTS %d", pointwise->given.inputs);
    program_define(program, status, "OUTPUTS %d", pointwise->given.outputs);
    program_define(program, status, "MAXIMA %d", pointwise->given.maxima);
    program_define(program, status, "SUMS %d", pointwise->given.sums);
    program_define(program, status, "AXES %d, %d, %d", axes[0], axes[1], axes[2]);
    program_define(program, status, "BLOCK_THREADS %d", program->threads);
}

void pointwise_arguments(const struct pointwise *pointwise, const penna_pointwise_arguments *given,
                         struct point_arguments *arguments)
{
    *arguments =
        (struct point_arguments){.map = pointwise->map, .partials = pointwise->partials, .skips = !given};
    if (!given)
        return;
    memcpy(arguments->parameters, pointwise->given.ready_made ? pointwise->constants : given->parameters,
           sizeof arguments->parameters);
    memcpy(arguments->arrays, given->arrays, sizeof arguments->arrays);
}

/* Only a ready-made operation tells how large an array must be. */
penna_status pointwise_check_call(const struct platform *platform, const struct pointwise *pointwise,
                                  const penna_pointwise_arguments *given)
{
    const int64_t cells = pointwise->array_cells;
    const size_t known_bytes = (size_t)cells * ready_made_array_element(&pointwise->given);
    pgas_address address = 0;

    for (int i = 0; i < PENNA_MAX_PARAMETERS && cells > 0; i++) {
        const size_t bytes = i == 0 && known_bytes > 0 ? known_bytes : given->arrays[i] != NULL;

        if (bytes > 0 && pgas_team_locate(&platform->team, given->arrays[i], bytes, &address) != PENNA_OK)
            return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "arrays[%d] %s", i, pgas_message());
    }

    const penna_status status =
        require_doubles(&platform->team, "maxima", given->maxima, pointwise->given.maxima);
    return status == PENNA_OK ? require_doubles(&platform->team, "sums", given->sums, pointwise->given.sums)
                              : status;
}

void pointwise_release(const struct platform *platform, struct pointwise *pointwise)
{
    platform->team.space->release(PGAS_IN_SPACE, pointwise->partials);
    free(pointwise->source);
    *pointwise = (struct pointwise){0};
}
