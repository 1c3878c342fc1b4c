#include "autotune/kinds.h"
#include "decomp/context/grid.h"

#include <math.h>
#include <string.h>

/** Copies a struct of options, and gives it this release's size. */
static penna_status copy_options(const void *given, void *copy, size_t size, const char *type)
{
    const penna_status status = options_read(given, copy, size, type);

    memcpy(copy, &size, sizeof size);
    return status;
}

static penna_status refuse_member(const penna_operation *given, const char *member)
{
    return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%s is set, and the kind is %s", member,
                     operation_kinds[given->kind].name);
}

static penna_status check_operation(const penna_operation *given, struct operation *operation)
{
    penna_status status = require_range(PENNA_OK, "kind", given->kind, 0, OPERATION_KINDS - 1);

    status = require_range(status, "from", given->from, PENNA_X, PENNA_Z);
    status = require_range(status, "to", given->to, PENNA_X, PENNA_Z);
    status = require_range(status, "arrays", given->arrays, 0, PENNA_ARRAYS_PLAIN);
    for (int i = 0; i < OPERATION_KINDS && status == PENNA_OK; i++) {
        const struct operation_kind *kind = &operation_kinds[i];
        const void *options = NULL;

        memcpy(&options, (const char *)given + kind->given_at, sizeof options);
        if (options && kind->given_at != operation_kinds[given->kind].given_at)
            return refuse_member(given, kind->member);
        status = copy_options(options, (char *)operation + kind->copy_at, kind->size, kind->type);
    }
    if (status == PENNA_OK && given->pointwise && !operation_kinds[given->kind].has_pointwise)
        return refuse_member(given, "pointwise");
    for (int end = 0; end < 2 && status == PENNA_OK; end++)
        status = copy_options(end ? given->to_layout : given->from_layout, &operation->layouts[end],
                              sizeof(penna_layout_options), "penna_layout_options");
    if (status == PENNA_OK && (!isfinite(given->weight) || given->weight < 0))
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "weight is %g, and must be 0 or more", given->weight);
    return status;
}

/** A backend's @p name in the options goes before the operation's @p list. */
static penna_status read_backends(const struct platform *platform, const char *name, const char *list,
                                  backend_set *set)
{
    if (name && *name && strcmp(name, "auto") != 0) {
        const penna_status status = backend_check_name(platform, name);

        return status == PENNA_OK ? backends_listed(platform, "backend", name, set) : status;
    }
    return list && *list ? backends_listed(platform, "backends", list, set) : PENNA_OK;
}

static penna_status read_operation(const struct platform *platform, const void *sized,
                                   struct operation *operation, struct usage *usage)
{
    penna_operation given;
    const char *backend = NULL;
    penna_status status = OPTIONS_READ(penna_operation, sized, &given);

    if (status == PENNA_OK)
        status = check_operation(&given, operation);
    if (status == PENNA_OK)
        status = operation_kinds[given.kind].read(&given, operation, usage, &backend);
    if (status != PENNA_OK)
        return status;
    operation->kind = given.kind;
    operation->type = given.type;
    operation->pencils[0] = given.from;
    operation->pencils[1] = given.to;
    operation->fields = (int)max64(1, operation->fields);
    usage->weight = given.weight > 0 ? given.weight : 1;
    usage->arrays = given.arrays;
    return read_backends(platform, backend, given.backends, &usage->backends);
}

/** Keys of the tuning cache are digests of these bytes, which therefore stay as they are. An option that is
 *  newer and bears on speed is to be digested apart, if it is set. */
struct operation_key {
    int32_t kind_type_and_pencils[4];
    uint64_t layouts[2][12];
    uint64_t has_output;
    uint64_t transpose[4];
    uint64_t halo[12];
    uint64_t fft[10];
    uint64_t fields;
};

/** Copies the start of some @p options, as if they had no more than those @p bytes. */
static void key_options(uint64_t key[], size_t bytes, const void *options)
{
    memcpy(key, options, bytes);
    key[0] = bytes;
}

/** Of an FFT's options from `halve` to `work_in_output`, and its operation. 0 if none is set. */
static uint64_t digest_newer_options(const struct operation *operation)
{
    static const penna_fft_options unset;
    const size_t keyed = offsetof(penna_fft_options, halve);
    const size_t bytes = offsetof(penna_fft_options, wire) - keyed;
    const char *source = operation->pointwise.source;
    penna_pointwise by_value = operation->pointwise;

    if (!operation_kinds[operation->kind].has_pointwise &&
        memcmp((const char *)&operation->fft + keyed, (const char *)&unset + keyed, bytes) == 0)
        return 0;
    by_value.source = NULL;
    by_value.function = NULL;

    const uint64_t parts[] = {pgas_digest((const char *)&operation->fft + keyed, bytes),
                              pgas_digest(&by_value, sizeof by_value),
                              source ? pgas_digest(source, strlen(source)) : 0};
    return pgas_digest(parts, sizeof parts);
}

static uint64_t digest_newer_halo_options(const penna_halo_options *options)
{
    const int32_t set[] = {options->components > 1 ? options->components : 0, options->accumulates != 0,
                           options->walls != NULL};

    return set[0] || set[1] || set[2] ? pgas_digest(set, sizeof set) : 0;
}

/** Its lengths, lambda and coordinates do not bear on its speed. */
static uint64_t digest_poisson(const struct operation *operation)
{
    penna_poisson_options options = operation->poisson;

    if (operation->kind != PENNA_OPERATION_POISSON)
        return 0;
    options.size = 0;
    options.coordinates[0] = options.coordinates[1] = options.coordinates[2] = NULL;
    options.lambda = options.lengths[0] = options.lengths[1] = options.lengths[2] = 0;
    return pgas_digest(&options, offsetof(penna_poisson_options, recipe) + sizeof options.recipe);
}

/** The structs hold no pointer, and began zeroed, padding included. */
static uint64_t digest_operation(const struct operation *operation, const struct usage *usage)
{
    struct operation_key key = {
        .kind_type_and_pencils = {operation->kind, operation->type, operation->pencils[0],
                                  operation->pencils[1]},
        .has_output = operation->has_output,
        .fields = (uint64_t)operation->fields,
    };
    struct usage used;

    memcpy(&used, usage, sizeof used);
    used.tunable_bits &= RECIPE_LIBRARY - 1; /* as keys have them; the higher bits follow from these */
    for (int end = 0; end < 2; end++) {
        penna_layout_options shared;

        memcpy(&shared, &operation->layouts[end], sizeof shared);
        memset(shared.padding, 0, sizeof shared.padding);
        key_options(key.layouts[end], sizeof key.layouts[end], &shared);
    }
    key_options(key.transpose, sizeof key.transpose, &operation->transpose);
    key_options(key.halo, sizeof key.halo, &operation->halo);
    key_options(key.fft, sizeof key.fft, &operation->fft);
    return pgas_digest(&key, sizeof key) ^ pgas_digest(&used, sizeof used) ^ digest_newer_options(operation) ^
           (operation->wire ? pgas_digest(&operation->wire, sizeof operation->wire) : 0) ^
           digest_newer_halo_options(&operation->halo) ^ digest_poisson(operation);
}

static penna_status read_operations(const struct platform *platform, const penna_workload *given,
                                    const struct rules *rules, struct workload *workload,
                                    struct pgas_signature *signature)
{
    uint64_t digests[PENNA_MAX_OPERATIONS] = {0};

    for (int i = 0; i < given->count; i++) {
        const size_t stride = given->operations->size; /* as the caller compiled it */
        const penna_operation *operation =
            (const void *)((const char *)given->operations + (size_t)i * stride);
        penna_status status =
            require_range(PENNA_OK, "size", (int64_t)operation->size, (int64_t)stride, (int64_t)stride);

        workload->usages[i].backends = rules->backends;
        if (status == PENNA_OK)
            status = read_operation(platform, operation, &workload->operations[i], &workload->usages[i]);
        if (status != PENNA_OK)
            return PGAS_FAIL(status, "operations[%d]: %s", i, pgas_message());
        digests[i] = digest_operation(&workload->operations[i], &workload->usages[i]);
    }
    workload->count = given->count;
    pgas_signature_add(signature, "operations", "%d with the digest %llx", given->count,
                       (unsigned long long)pgas_digest(digests, sizeof digests));
    return PENNA_OK;
}

penna_status workload_read(const struct platform *platform, const penna_workload *given,
                           const struct rules *rules, struct workload *workload,
                           struct pgas_signature *signature)
{
    struct tiling tiling = {0};
    penna_workload known = {0};
    penna_status status = require(given, "workload");

    memset(workload, 0, sizeof *workload);
    if (status == PENNA_OK)
        status = OPTIONS_READ(penna_workload, given, &known);
    status = require_range(status, "count", known.count, 1, PENNA_MAX_OPERATIONS);
    status = require_range(status, "reserved", known.reserved, 0, 0);
    if (status == PENNA_OK)
        status = known.grid ? require(known.operations, "operations") : require(known.grid, "grid");
    if (status == PENNA_OK) /* only to check the options, so the nodes do not matter */
        status = grid_make_tiling(known.grid, platform->group.size, (struct nodes){0}, &tiling, signature);
    tiling_release(&tiling);
    if (status == PENNA_OK)
        status = OPTIONS_READ(penna_grid_options, known.grid, &workload->grid);
    workload->grid.size = sizeof workload->grid;
    pgas_signature_add(signature, "the given ranks", "%d x %d", workload->grid.ranks[0],
                       workload->grid.ranks[1]);
    return status == PENNA_OK ? read_operations(platform, &known, rules, workload, signature) : status;
}

uint64_t workload_digest_padding(const struct workload *workload)
{
    int64_t paddings[PENNA_MAX_OPERATIONS][2][3] = {0};

    for (int i = 0; i < workload->count; i++)
        for (int end = 0; end < 2; end++)
            memcpy(paddings[i][end], workload->operations[i].layouts[end].padding, sizeof paddings[i][end]);
    return pgas_digest(paddings, sizeof paddings);
}

bool workload_has_transforms(const struct workload *workload)
{
    bool any = false;

    for (int i = 0; i < workload->count; i++)
        any |= operation_kinds[workload->operations[i].kind].has_transforms;
    return any;
}

static penna_status plan_operation(penna_grid *grid, const penna_grid_options *options, int recipe,
                                   struct unbound_plan *unbound)
{
    const struct operation *operation = unbound->operation;
    const struct operation_kind *kind = &operation_kinds[operation->kind];
    penna_status status =
        penna_layout_pencil(grid, operation->pencils[0], &operation->layouts[0], &unbound->from);

    if (status == PENNA_OK && operation->has_output && kind->output_grid)
        status = kind->output_grid(operation, *options, &grid);
    if (status == PENNA_OK && operation->has_output)
        status = penna_layout_pencil(grid, operation->pencils[1], &operation->layouts[1], &unbound->to);
    return status == PENNA_OK ? kind->plan(unbound, recipe, &unbound->plan) : status;
}

penna_status workload_plan(penna_context *context, const struct workload *workload,
                           const struct grid_shape *shape, struct unbound_plan plans[])
{
    penna_grid_options options = workload->grid;
    penna_grid *grid = NULL;

    memcpy(options.ranks, shape->ranks, sizeof options.ranks);
    options.rank_order = shape->rank_order;
    penna_status status = penna_grid_create(context, &options, &grid);
    for (int i = 0; i < workload->count && status == PENNA_OK; i++) {
        plans[i] = (struct unbound_plan){.operation = &workload->operations[i]};
        status = plan_operation(grid, &options, workload->usages[i].recipe, &plans[i]);
        if (status != PENNA_OK)
            pgas_describe("operations[%d]: %s", i, pgas_message());
    }
    return status;
}

penna_status unbound_plan_for(struct unbound_plan *unbound, int recipe, penna_plan **plan)
{
    const int flipped = recipe ^ unbound->plan->binding.recipe;
    const int index = (flipped & RECIPE_OTHER_ORDER ? 1 : 0) + (flipped & RECIPE_LIBRARY ? 2 : 0);
    penna_plan **kept = index == 0 ? &unbound->plan : &unbound->others[index - 1];
    const penna_status status =
        *kept ? PENNA_OK : operation_kinds[unbound->operation->kind].plan(unbound, recipe, kept);

    *plan = *kept;
    return status;
}

penna_status unbound_plan_effective_bits(const struct unbound_plan *unbound, const penna_plan *bound,
                                         int *effective_bits)
{
    struct pgas_group *group = &bound->object.context->platform.group;

    *effective_bits = (unbound->operation ? bound->planned_bits : 0) |
                      plan_totals(bound, FORWARD).fused_bits | plan_totals(bound, BACKWARD).fused_bits;
    return pgas_mpi_allreduce(group, group->comm, effective_bits, 1, MPI_INT, MPI_BOR);
}
