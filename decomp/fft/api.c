/* The calls that plan and run FFTs, products and convolutions. */
#include "decomp/fft/api.h"

#include <string.h>

enum { LARGE_FIELD_BYTES = 4 << 20 }; /* on a rank */

/* Unless all is direct stores, large fields are exchanged one by one, overlapping the next's transform. */
int fft_fields_at_once(const penna_plan *plan)
{
    const struct platform *platform = &plan->object.context->platform;
    const int64_t large = platform->settings.ring_size ? platform->settings.ring_size : LARGE_FIELD_BYTES;
    const bool direct = plan->backend->stores_directly && !platform->team.network.ops;

    return direct ||
                   cells_in(plan->dims) / platform->group.size < large / (int64_t)penna_type_size(plan->type)
               ? plan->fields
               : 1;
}

penna_status fft_bound(penna_plan *plan, bool sizing)
{
    struct fft_plan *fft = (struct fft_plan *)plan;
    const penna_status status = fft->method->fuse(fft, sizing);

    plan->own_bytes = plan_buffer_bytes(plan) + fft->scratch_bytes;
    return status;
}

static penna_status check_call(const penna_plan *plan, const struct arguments *arguments)
{
    const struct fft_plan *fft = (const struct fft_plan *)plan;

    return arguments->pointwise
               ? pointwise_check_call(fft_platform(fft), &fft->pointwise, arguments->pointwise)
               : PENNA_OK;
}

#define SHARED_MEMBERS \
    .size = sizeof(struct fft_plan), .first_bit = FFT_FIRST_BIT, .release = fft_plan_release, FFT_KIND_MEMBERS

static const struct plan_kind fft_kind = {
    .name = "an FFT",
    .label = "fft",
    .directions = {"forward", "backward"},
    .operation = PENNA_OPERATION_FFT,
    .has_inverse = true,
    SHARED_MEMBERS,
};

/** By the side that has the operation. */
static const struct plan_kind pointwise_kinds[] = {
    [PHYSICAL] = {.name = "a product",
                  .label = "product",
                  .directions = {"backward, and forward"},
                  .operation = PENNA_OPERATION_PRODUCT,
                  .check_call = check_call,
                  SHARED_MEMBERS},
    [SPECTRAL] = {.name = "a convolution",
                  .label = "convolution",
                  .directions = {"forward, and backward"},
                  .operation = PENNA_OPERATION_CONVOLUTION,
                  .check_call = check_call,
                  SHARED_MEMBERS},
};

static penna_status read_problem(const penna_layout *input, penna_type type, const penna_fft_options *options,
                                 struct fft_problem *problem, struct pgas_signature *signature)
{
    static const char *const kinds[] = {"kind[0]", "kind[1]", "kind[2]"};
    const penna_context *context = input->object.context;
    penna_status status = plan_take_layout(input, "input", context, signature);

    *problem = (struct fft_problem){
        .input = &input->layout,
        .output = options->output ? &options->output->layout : NULL,
        .other_order = options->recipe & RECIPE_OTHER_ORDER,
        .fields = options->fields ? options->fields : 1,
        .engine = context->platform.memory->fft,
        .runs_kernels = context->platform.memory->compiler->launch,
    };
    if (options->output)
        status = plan_take_layout(options->output, "output", context, signature);
    else
        pgas_signature_add(signature, "output", "NULL");
    pgas_signature_add(signature, "scaling", "%d", options->scaling);
    status = require_range(status, "scaling", options->scaling, PENNA_SCALE_NONE, PENNA_SCALE_UNITARY);
    pgas_signature_add(signature, "recipe", "%d", options->recipe);
    status = require_range(status, "recipe", options->recipe, 0, RECIPES - 1);
    status = require_range(status, "reserved", options->reserved, 0, 0);
    status = require_range(status, "reserved2", options->reserved2, 0, 0);
    status = require_range(status, "fields", options->fields, 0, PENNA_MAX_FIELDS);
    if (status == PENNA_OK)
        status = fft_problem_read(type, options, input->layout.tiling.dims, problem);
    signature_add_triple(signature, "modes", problem->modes);
    for (int axis = 0; axis < 3; axis++)
        pgas_signature_add(signature, kinds[axis], "%d", options->kind[axis]);
    pgas_signature_add(signature, "the halved axis", "%d", problem->real_axis);
    pgas_signature_add(signature, "open", "%d, %d, %d", problem->open[0], problem->open[1], problem->open[2]);
    pgas_signature_add(signature, "work_in_output", "%d", problem->work_in_output);
    pgas_signature_add(signature, "on_input_ranks", "%d", problem->on_input_ranks);
    return status;
}

static penna_status check_output(const struct fft_problem *problem)
{
    const int64_t *dims = problem->spectral_dims;
    const int64_t *given = problem->output->tiling.dims;

    if (memcmp(dims, given, sizeof problem->spectral_dims) != 0)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                         "output has dims %lld x %lld x %lld, and the spectrum %lld x %lld x %lld",
                         (long long)given[0], (long long)given[1], (long long)given[2], (long long)dims[0],
                         (long long)dims[1], (long long)dims[2]);
    for (int axis = 0; axis < 3; axis++)
        if (problem->kinds[axis] == PENNA_FFT_WHOLE && !tiling_is_whole(&problem->output->tiling, axis))
            return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "kind[%d] is PENNA_FFT_WHOLE, and output divides %c",
                             axis, axis_name(axis));
    return PENNA_OK;
}

/** The plan takes over the @p pointwise operation. */
static penna_status build(struct fft_plan *fft, const struct fft_call *call, struct pointwise *pointwise,
                          struct fft_problem *problem, int scaling, const struct plan_request *request)
{
    penna_context *context = fft->plan.object.context;

    fft->spectrum.object = (struct object){.context = context, .serial = ++context->serials};
    fft->middle = call->middle;
    fft->middle_steps = call->steps;
    fft->pointwise = *pointwise;
    *pointwise = (struct pointwise){0};
    fft->plan.array_counts[0] = fft->pointwise.sets * fft->pointwise.given.inputs;
    fft->plan.array_counts[1] = fft->pointwise.sets * fft->pointwise.given.outputs;
    problem->pointwise = fft_has_operation(fft) ? &fft->pointwise : NULL;
    problem->other_order &= !call->steps;
    problem->for_middle = call->given;
    return pgas_agree(&context->platform.group, fft_plan_build(fft, problem, scaling, request));
}

penna_status fft_make_plan(const struct fft_call *call, penna_status status, struct pgas_signature *signature,
                           penna_plan **plan)
{
    penna_context *context = call->input->object.context;
    const struct plan_kind *kind = call->kind;
    penna_fft_options known = {0};
    struct fft_problem problem = {0};
    struct pointwise pointwise = {0};
    penna_plan *made = NULL;

    if (status == PENNA_OK)
        status = OPTIONS_READ(penna_fft_options, call->options, &known);
    if (status == PENNA_OK)
        status = require(plan, "plan");
    if (status == PENNA_OK)
        status = read_problem(call->input, call->type, &known, &problem, signature);
    if (status == PENNA_OK && problem.output)
        status = check_output(&problem);
    if (status == PENNA_OK && call->middle != NO_MIDDLE && problem.work_in_output)
        status = PGAS_FAIL(PENNA_INVALID_ARGUMENT, "work_in_output is for an FFT, not %s", kind->name);
    if (status == PENNA_OK && call->middle != NO_MIDDLE && !call->steps) {
        status = pointwise_read(call->operation, &problem, call->middle, &pointwise, signature);
        problem.fields *=
            status == PENNA_OK ? (int)max64(pointwise.given.inputs, pointwise.given.outputs) : 1;
    }

    struct plan_request request = {call->type,  known.backend, problem.fields, known.borrow_workspace != 0,
                                   call->input, known.recipe,  known.wire};
    status = context_agree(context, plan_begin(context, kind, &request, status, signature, &made), signature);
    if (status == PENNA_OK && problem.input)
        status = build((struct fft_plan *)made, call, &pointwise, &problem, known.scaling, &request);
    pointwise_release(&context->platform, &pointwise);
    return plan_end(made, &request, status, plan);
}

static penna_status make_plan(const char *name, const struct fft_call *call, penna_plan **plan)
{
    struct pgas_signature signature;

    if (plan)
        *plan = NULL;
    if (!call->input)
        return require(call->input, call->middle == NO_MIDDLE ? "input" : "grid");
    pgas_signature_begin(&signature, name);
    return fft_make_plan(call, PENNA_OK, &signature, plan);
}

penna_status penna_plan_fft(const penna_layout *input, penna_type type, const penna_fft_options *options,
                            penna_plan **plan)
{
    return make_plan(__func__,
                     &(struct fft_call){&fft_kind, input, type, options, NO_MIDDLE, .operation = NULL}, plan);
}

penna_status penna_plan_product(const penna_layout *grid, penna_type type, const penna_pointwise *operation,
                                const penna_fft_options *options, penna_plan **plan)
{
    return make_plan(
        __func__,
        &(struct fft_call){&pointwise_kinds[PHYSICAL], grid, type, options, PHYSICAL, .operation = operation},
        plan);
}

penna_status penna_plan_convolution(const penna_layout *grid, penna_type type,
                                    const penna_pointwise *operation, const penna_fft_options *options,
                                    penna_plan **plan)
{
    return make_plan(
        __func__,
        &(struct fft_call){&pointwise_kinds[SPECTRAL], grid, type, options, SPECTRAL, .operation = operation},
        plan);
}

penna_status penna_fft_forward(penna_plan *plan, int fields, void *const in[], void *const out[],
                               penna_stream stream)
{
    return plan_execute(plan, &fft_kind,
                        (struct arguments){__func__, fields, in, out, stream, .direction = FORWARD});
}

penna_status penna_fft_backward(penna_plan *plan, int fields, void *const in[], void *const out[],
                                penna_stream stream)
{
    return plan_execute(plan, &fft_kind,
                        (struct arguments){__func__, fields, in, out, stream, .direction = BACKWARD});
}

static penna_status run_pointwise(penna_plan *plan, int middle, struct arguments arguments,
                                  const penna_pointwise_arguments *given)
{
    const struct plan_kind *kind = &pointwise_kinds[middle];
    const struct fft_plan *fft = (const struct fft_plan *)plan;
    penna_pointwise_arguments known;
    struct pgas_error unreadable = {0};
    struct pgas_error error = {0};

    if (!plan || plan->kind != kind)
        return plan_execute(plan, kind, arguments);
    pgas_error_keep(&unreadable, OPTIONS_READ(penna_pointwise_arguments, given, &known));
    arguments.fields = plan->fields;
    arguments.alignment = penna_type_size(middle == PHYSICAL ? fft->info.spectrum_type : plan->type);
    arguments.pointwise = &known;
    arguments.unreadable = unreadable.status == PENNA_OK ? NULL : &unreadable;
    pgas_error_keep(&error, plan_execute(plan, kind, arguments));
    plan_reduce_over_ranks(plan, known.maxima, fft->pointwise.given.maxima, PENNA_MAX, arguments.stream,
                           &error);
    plan_reduce_over_ranks(plan, known.sums, fft->pointwise.given.sums, PENNA_SUM, arguments.stream, &error);
    return pgas_error_take(&error);
}

penna_status penna_product(penna_plan *plan, void *const in[], void *const out[],
                           const penna_pointwise_arguments *arguments, penna_stream stream)
{
    return run_pointwise(plan, PHYSICAL, (struct arguments){__func__, .in = in, out, stream}, arguments);
}

penna_status penna_convolve(penna_plan *plan, void *const in[], void *const out[],
                            const penna_pointwise_arguments *arguments, penna_stream stream)
{
    return run_pointwise(plan, SPECTRAL, (struct arguments){__func__, .in = in, out, stream}, arguments);
}
