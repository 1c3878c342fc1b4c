#include "autotune/kinds.h"

#include "decomp/context/grid.h"
#include "decomp/fft/problem.h"

#include <string.h>

static penna_status read_transpose(const penna_operation *given, struct operation *operation,
                                   struct usage *usage, const char **backend)
{
    operation->has_output = true;
    operation->fields = operation->transpose.fields;
    operation->wire = operation->transpose.wire;
    operation->transpose.in_place |= given->in_place != 0;
    usage->in_place = operation->transpose.in_place;
    *backend = operation->transpose.backend;
    operation->transpose.backend = NULL;
    return PENNA_OK;
}

static penna_status plan_transpose(const struct unbound_plan *unbound, int recipe, penna_plan **plan)
{
    penna_plan_options options = unbound->operation->transpose;

    (void)recipe;
    options.backend = plan_unbound;
    return penna_plan_transpose(unbound->from, unbound->to, unbound->operation->type, &options, plan);
}

static penna_status read_halo(const penna_operation *given, struct operation *operation, struct usage *usage,
                              const char **backend)
{
    operation->fields = operation->halo.fields;
    operation->wire = operation->halo.wire;
    usage->in_place = given->in_place;
    *backend = operation->halo.backend;
    operation->halo.backend = NULL;
    return PENNA_OK;
}

static penna_status plan_halo(const struct unbound_plan *unbound, int recipe, penna_plan **plan)
{
    penna_halo_options options = unbound->operation->halo;

    (void)recipe;
    options.backend = plan_unbound;
    return penna_plan_halo(unbound->from, unbound->operation->type, &options, plan);
}

static penna_status read_fft(const penna_operation *given, struct operation *operation, struct usage *usage,
                             const char **backend)
{
    operation->has_output = given->to_layout;
    operation->fields = operation->fft.fields;
    operation->wire = operation->fft.wire;
    usage->in_place = given->in_place;
    usage->recipe = operation->fft.recipe;
    usage->tunable_bits = usage->recipe == 0 ? RECIPES - 1 : 0;
    *backend = operation->fft.backend;
    operation->fft.backend = NULL;
    if (operation->fft.output)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                         "fft has an output layout, where `to` and `to_layout` are needed");
    return PENNA_OK;
}

/** An axis whose length changes is split evenly. */
static penna_status make_spectral_grid(const struct operation *operation, penna_grid_options options,
                                       penna_grid **grid)
{
    struct fft_problem problem;
    const penna_status status = fft_problem_read(operation->type, &operation->fft, options.dims, &problem);

    if (problem.spectral_dims[0] != options.dims[0])
        options.x_over_rows = NULL;
    if (problem.spectral_dims[1] != options.dims[1])
        options.y_over_rows = options.y_over_columns = NULL;
    if (problem.spectral_dims[2] != options.dims[2])
        options.z_over_columns = NULL;
    memcpy(options.dims, problem.spectral_dims, sizeof options.dims);
    /* The ranks have the same options, and so fail alike. */
    return status == PENNA_OK ? penna_grid_create((*grid)->object.context, &options, grid) : status;
}

static penna_fft_options fft_options_of(const struct unbound_plan *unbound, int recipe)
{
    penna_fft_options options = unbound->operation->fft;

    options.backend = plan_unbound;
    options.output = unbound->to;
    options.recipe = recipe;
    return options;
}

static penna_status plan_fft(const struct unbound_plan *unbound, int recipe, penna_plan **plan)
{
    const penna_fft_options options = fft_options_of(unbound, recipe);

    return penna_plan_fft(unbound->from, unbound->operation->type, &options, plan);
}

static penna_status read_pointwise(const penna_operation *given, struct operation *operation,
                                   struct usage *usage, const char **backend)
{
    penna_pointwise *pointwise = &operation->pointwise;
    const penna_status status = given->pointwise ? OPTIONS_READ(penna_pointwise, given->pointwise, pointwise)
                                                 : require(given->pointwise, "pointwise");

    pointwise->size = sizeof *pointwise;
    pointwise->inputs = pointwise->inputs ? pointwise->inputs : 1;
    pointwise->outputs = pointwise->outputs ? pointwise->outputs : 1;
    return status == PENNA_OK ? read_fft(given, operation, usage, backend) : status;
}

static penna_status plan_pointwise(const struct unbound_plan *unbound, int recipe, penna_plan **plan)
{
    const struct operation *operation = unbound->operation;
    const penna_fft_options options = fft_options_of(unbound, recipe);

    return (operation->kind == PENNA_OPERATION_PRODUCT ? penna_plan_product : penna_plan_convolution)(
        unbound->from, operation->type, &operation->pointwise, &options, plan);
}

static penna_status read_poisson(const penna_operation *given, struct operation *operation,
                                 struct usage *usage, const char **backend)
{
    usage->in_place = given->in_place;
    usage->recipe = operation->poisson.recipe;
    usage->tunable_bits = usage->recipe == 0 ? RECIPES - 1 : 0;
    *backend = operation->poisson.backend;
    operation->poisson.backend = NULL;
    return PENNA_OK;
}

static penna_status plan_poisson(const struct unbound_plan *unbound, int recipe, penna_plan **plan)
{
    penna_poisson_options options = unbound->operation->poisson;

    options.backend = plan_unbound;
    options.recipe = recipe;
    return penna_plan_poisson(unbound->from, unbound->operation->type, &options, plan);
}

#define OPTIONS(member, type) \
#member, #type, sizeof(type), offsetof(penna_operation, member), offsetof(struct operation, member)

const struct operation_kind operation_kinds[OPERATION_KINDS] = {
    [PENNA_OPERATION_TRANSPOSE] = {"transpose", OPTIONS(transpose, penna_plan_options), read_transpose,
                                   model_transpose_cost, .plan = plan_transpose},
    [PENNA_OPERATION_HALO] = {"halo", OPTIONS(halo, penna_halo_options), read_halo, model_halo_cost,
                              .plan = plan_halo},
    [PENNA_OPERATION_FFT] = {"fft", OPTIONS(fft, penna_fft_options), read_fft, model_fft_cost,
                             make_spectral_grid, plan_fft, .has_transforms = true},
    [PENNA_OPERATION_PRODUCT] = {"product", OPTIONS(fft, penna_fft_options), read_pointwise,
                                 model_pointwise_cost, make_spectral_grid, plan_pointwise,
                                 .has_transforms = true, .has_pointwise = true},
    [PENNA_OPERATION_CONVOLUTION] = {"convolution", OPTIONS(fft, penna_fft_options), read_pointwise,
                                     model_pointwise_cost, make_spectral_grid, plan_pointwise,
                                     .has_transforms = true, .has_pointwise = true},
    [PENNA_OPERATION_POISSON] = {"poisson", OPTIONS(poisson, penna_poisson_options), read_poisson,
                                 model_poisson_cost, .plan = plan_poisson, .has_transforms = true},
};
