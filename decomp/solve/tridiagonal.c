/* The calls of a tridiagonal plan. */
#include "decomp/solve/factors.h"

#include <stdlib.h>

struct tridiagonal_plan {
    penna_plan plan;
    struct line_solver solver;
};

static void release_tridiagonal(penna_plan *plan)
{
    line_solver_release(&((struct tridiagonal_plan *)plan)->solver,
                        plan->object.context->platform.team.space);
}

static penna_status check_call(const penna_plan *plan, const struct arguments *arguments)
{
    (void)arguments;
    if (((const struct tridiagonal_plan *)plan)->solver.factors || plan->binding.trial)
        return PENNA_OK;
    return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                     "the plan has no coefficients: call penna_tridiagonal_factorise()");
}

static const struct plan_kind tridiagonal_kind = {
    .name = "tridiagonal systems",
    .label = "tridiagonal",
    .directions = {"solve"},
    .operation = OPERATION_TRIDIAGONAL,
    .size = sizeof(struct tridiagonal_plan),
    .has_one_array = true,
    .check_call = check_call,
    .release = release_tridiagonal,
};

/** Local. */
static penna_status list_steps(struct tridiagonal_plan *made, const struct line_problem *problem)
{
    penna_plan *plan = &made->plan;
    penna_status status = plan_array_bytes(problem->layout, plan->object.context->platform.group.rank,
                                           penna_type_size(plan->type), &plan->array_bytes[0]);

    if (status == PENNA_OK)
        status = line_solver_connect(&made->solver, plan, problem);
    if (status != PENNA_OK)
        return status;
    line_solver_add_steps(&made->solver, BUFFER_OUT, plan->lists[FORWARD]);
    plan->own_bytes = plan_buffer_bytes(plan);
    return PENNA_OK;
}

penna_status penna_plan_tridiagonal(const penna_layout *layout, penna_type type, int axis,
                                    const penna_tridiagonal_options *options, penna_plan **plan)
{
    penna_tridiagonal_options known;
    struct pgas_signature signature;
    penna_plan *made = NULL;

    if (plan)
        *plan = NULL;
    if (!layout)
        return require(layout, "layout");

    penna_context *context = layout->object.context;
    penna_status status = OPTIONS_READ(penna_tridiagonal_options, options, &known);
    struct plan_request request = {
        .type = type, .backend = known.backend, .fields = known.fields, .input = layout};

    pgas_signature_begin(&signature, __func__);
    pgas_signature_add(&signature, "axis", "%d", axis);
    pgas_signature_add(&signature, "cyclic", "%d", known.cyclic != 0);
    status = require_range(status, "axis", axis, PENNA_X, PENNA_Z);
    if (status == PENNA_OK && (type > PENNA_F32 || type < PENNA_C128))
        status = PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                           "type is %d, and must be PENNA_F32, PENNA_F64, PENNA_C64 or PENNA_C128", type);
    if (status == PENNA_OK)
        status = require(plan, "plan");
    if (status == PENNA_OK)
        status = plan_take_layout(layout, "layout", context, &signature);
    status = plan_begin(context, &tridiagonal_kind, &request, status, &signature, &made);
    if (status == PENNA_OK)
        status = list_steps((struct tridiagonal_plan *)made,
                            &(struct line_problem){&layout->layout, type, axis, known.cyclic != 0, false});
    return plan_end(made, &request, context_agree(context, status, &signature), plan);
}

/** Of an array of coefficients. */
static size_t real_bytes(const struct tridiagonal_plan *tridiagonal)
{
    return (size_t)(tridiagonal->plan.array_bytes[0] / tridiagonal->solver.table.parts);
}

/** Local. */
static penna_status read_coefficients(const struct tridiagonal_plan *tridiagonal,
                                      const penna_coefficients *given, struct line_systems *systems)
{
    static const char *const names[] = {"lower", "diagonal", "upper"};
    const struct pgas_team *team = &tridiagonal->plan.object.context->platform.team;
    const size_t number = tridiagonal->solver.table.is_float ? sizeof(float) : sizeof(double);
    penna_coefficients known;
    penna_status status =
        given ? OPTIONS_READ(penna_coefficients, given, &known) : require(given, "coefficients");
    pgas_address address = 0;

    if (status != PENNA_OK || real_bytes(tridiagonal) == 0)
        return status;
    *systems = (struct line_systems){{known.lower, known.diagonal, known.upper},
                                     {known.lower_array, known.diagonal_array, known.upper_array},
                                     .shifts = known.shifts};
    for (int i = LOWER; i < COEFFICIENTS; i++) {
        if (!systems->shared[i] == !systems->arrays[i])
            return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "just one of %s and %s_array must be set", names[i],
                             names[i]);
        if (systems->arrays[i] &&
            pgas_team_locate(team, systems->arrays[i], real_bytes(tridiagonal), &address) != PENNA_OK)
            return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%s_array %s", names[i], pgas_message());
        if ((uintptr_t)systems->arrays[i] % number != 0)
            return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%s_array is not aligned to %zu bytes", names[i],
                             number);
    }
    return PENNA_OK;
}

/** Local. Replaces a GPU's arrays with @p copies on the host. */
static penna_status fetch_arrays(const struct tridiagonal_plan *tridiagonal, struct line_systems *systems,
                                 void *copies[COEFFICIENTS])
{
    const struct pgas_device *device = &tridiagonal->plan.object.context->platform.team.device;
    penna_status status = PENNA_OK;

    for (int i = LOWER; i < COEFFICIENTS && device->space->asynchronous && status == PENNA_OK; i++) {
        if (!systems->arrays[i])
            continue;
        copies[i] = pgas_calloc(1, real_bytes(tridiagonal));
        status = copies[i] ? pgas_transfer(device, copies[i], systems->arrays[i], real_bytes(tridiagonal))
                           : PENNA_NO_MEMORY;
        systems->arrays[i] = copies[i];
    }
    return status;
}

penna_status penna_tridiagonal_factorise(penna_plan *plan, const penna_coefficients *coefficients)
{
    struct tridiagonal_plan *tridiagonal = (struct tridiagonal_plan *)plan;
    struct line_systems systems = {0};
    void *copies[COEFFICIENTS] = {NULL};

    if (!plan)
        return require(plan, "plan");

    struct platform *platform = &plan->object.context->platform;
    penna_status status = plan_check_kind(plan, &tridiagonal_kind);

    platform->team.space->activate(&platform->team.device);
    if (status == PENNA_OK)
        status = read_coefficients(tridiagonal, coefficients, &systems);
    status = plan_begin_change(plan, __func__, status, NULL);
    if (status == PENNA_OK)
        status = line_solver_factorise(&tridiagonal->solver, platform, &systems,
                                       fetch_arrays(tridiagonal, &systems, copies));
    for (int i = LOWER; i < COEFFICIENTS; i++)
        free(copies[i]);
    return status;
}

penna_status penna_tridiagonal(penna_plan *plan, int fields, void *const arrays[], penna_stream stream)
{
    struct arguments arguments = {__func__, fields, NULL, arrays, stream, .starts = false};

    if (plan && plan->kind == &tridiagonal_kind)
        arguments.alignment =
            ((const struct tridiagonal_plan *)plan)->solver.table.is_float ? sizeof(float) : sizeof(double);
    return plan_execute(plan, &tridiagonal_kind, arguments);
}
