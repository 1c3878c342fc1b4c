#include "autotune/workload.h"

#include "decomp/context/grid.h"
#include "decomp/fft/plan.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static penna_status check_operation(const penna_operation *given)
{
    const void *const options[] = {[PENNA_OPERATION_TRANSPOSE] = given->transpose,
                                   [PENNA_OPERATION_HALO] = given->halo,
                                   [PENNA_OPERATION_FFT] = given->fft};
    static const char *const names[] = {"transpose", "halo", "fft"};
    penna_status status = require_range(PENNA_OK, "kind", given->kind, 0, PENNA_OPERATION_FFT);

    status = require_range(status, "from", given->from, PENNA_X, PENNA_Z);
    status = require_range(status, "to", given->to, PENNA_X, PENNA_Z);
    status = require_range(status, "arrays", given->arrays, 0, PENNA_ARRAYS_PLAIN);
    for (int kind = 0; kind < PGAS_COUNT(options) && status == PENNA_OK; kind++)
        if (options[kind] && kind != given->kind)
            return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%s is set, and the kind is %s", names[kind],
                             names[given->kind]);
    if (status == PENNA_OK && (!isfinite(given->weight) || given->weight < 0))
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "weight is %g, and must be 0 or more", given->weight);
    return status;
}

static penna_status copy_options(const penna_operation *given, struct operation *operation)
{
    penna_status status = OPTIONS_READ(penna_layout_options, given->from_layout, &operation->layouts[0]);

    if (status == PENNA_OK)
        status = OPTIONS_READ(penna_layout_options, given->to_layout, &operation->layouts[1]);
    if (status == PENNA_OK)
        status = OPTIONS_READ(penna_plan_options, given->transpose, &operation->transpose);
    if (status == PENNA_OK)
        status = OPTIONS_READ(penna_halo_options, given->halo, &operation->halo);
    if (status == PENNA_OK)
        status = OPTIONS_READ(penna_fft_options, given->fft, &operation->fft);
    if (status == PENNA_OK && operation->fft.output)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                         "fft has an output layout, where `to` and `to_layout` are needed");
    operation->layouts[0].size = operation->layouts[1].size = sizeof *operation->layouts;
    operation->transpose.size = sizeof operation->transpose;
    operation->halo.size = sizeof operation->halo;
    operation->fft.size = sizeof operation->fft;
    return status;
}

/** Takes the backend's name out of the options, of which all but one are zero. */
static penna_status read_backends(const struct platform *platform, const char *list,
                                  struct operation *operation, backend_set *set)
{
    const char **names[] = {&operation->transpose.backend, &operation->halo.backend, &operation->fft.backend};
    const char *name = *names[operation->kind];

    *names[operation->kind] = NULL;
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
    penna_status status = OPTIONS_READ(penna_operation, sized, &given);

    if (status == PENNA_OK)
        status = check_operation(&given);
    if (status == PENNA_OK)
        status = copy_options(&given, operation);
    if (status != PENNA_OK)
        return status;
    operation->kind = given.kind;
    operation->type = given.type;
    operation->pencils[0] = given.from;
    operation->pencils[1] = given.to;
    operation->has_output =
        given.kind == PENNA_OPERATION_TRANSPOSE || (given.kind == PENNA_OPERATION_FFT && given.to_layout);
    operation->fields =
        (int)max64(1, operation->transpose.fields + operation->halo.fields + operation->fft.fields);
    operation->transpose.in_place |= given.kind == PENNA_OPERATION_TRANSPOSE && given.in_place;
    usage->weight = given.weight > 0 ? given.weight : 1;
    usage->arrays = given.arrays;
    usage->in_place = given.in_place || operation->transpose.in_place;
    usage->recipe = operation->fft.recipe;
    usage->open_bits = given.kind == PENNA_OPERATION_FFT && usage->recipe == 0 ? RECIPES - 1 : 0;
    return read_backends(platform, given.backends, operation, &usage->backends);
}

/** Keys of the tuning cache are digests of these bytes, which therefore stay as they are. An option that is
 *  newer is digested apart, and only if it is set. */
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

/** The structs hold no pointer, and began zeroed, gaps and all. */
static uint64_t digest_operation(const struct operation *operation, const struct usage *usage)
{
    struct operation_key key = {
        .kind_type_and_pencils = {operation->kind, operation->type, operation->pencils[0],
                                  operation->pencils[1]},
        .has_output = operation->has_output,
        .fields = (uint64_t)operation->fields,
    };

    for (int end = 0; end < 2; end++) {
        penna_layout_options shared;

        memcpy(&shared, &operation->layouts[end], sizeof shared);
        memset(shared.padding, 0, sizeof shared.padding);
        key_options(key.layouts[end], sizeof key.layouts[end], &shared);
    }
    key_options(key.transpose, sizeof key.transpose, &operation->transpose);
    key_options(key.halo, sizeof key.halo, &operation->halo);
    key_options(key.fft, sizeof key.fft, &operation->fft);
    return pgas_digest(&key, sizeof key) ^ pgas_digest(usage, sizeof *usage) ^
           (uint64_t)operation->transpose.borrow_messages;
}

static penna_status read_operations(const struct platform *platform, const penna_workload *given,
                                    const struct rules *rules, struct workload *workload,
                                    struct pgas_facts *facts)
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
    pgas_facts_add(facts, "operations", "%d with the digest %llx", given->count,
                   (unsigned long long)pgas_digest(digests, sizeof digests));
    return PENNA_OK;
}

penna_status workload_read(const struct platform *platform, const penna_workload *given,
                           const struct rules *rules, struct workload *workload, struct pgas_facts *facts)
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
    if (status == PENNA_OK)
        status = grid_make_tiling(known.grid, platform->group.size, &tiling, facts);
    tiling_release(&tiling);
    if (status == PENNA_OK)
        status = OPTIONS_READ(penna_grid_options, known.grid, &workload->grid);
    workload->grid.size = sizeof workload->grid;
    pgas_facts_add(facts, "the given ranks", "%d x %d", workload->grid.ranks[0], workload->grid.ranks[1]);
    return status == PENNA_OK ? read_operations(platform, &known, rules, workload, facts) : status;
}

uint64_t workload_digest_padding(const struct workload *workload)
{
    int64_t paddings[PENNA_MAX_OPERATIONS][2][3] = {0};

    for (int i = 0; i < workload->count; i++)
        for (int end = 0; end < 2; end++)
            memcpy(paddings[i][end], workload->operations[i].layouts[end].padding, sizeof paddings[i][end]);
    return pgas_digest(paddings, sizeof paddings);
}

/** The grid that an FFT's spectrum lies on. An axis whose length changes is split evenly. */
static penna_status make_spectral_grid(penna_context *context, penna_grid_options options,
                                       const struct operation *operation, penna_grid **grid)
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
    return status == PENNA_OK ? penna_grid_create(context, &options, grid)
                              : status; /* the ranks have the same options */
}

static penna_status plan_operation(penna_grid *grid, const penna_grid_options *options,
                                   struct operation operation, struct draft *draft)
{
    penna_layout *from = NULL;
    penna_layout *to = NULL;
    penna_status status = penna_layout_pencil(grid, operation.pencils[0], &operation.layouts[0], &from);

    if (status == PENNA_OK && operation.has_output && operation.kind == PENNA_OPERATION_FFT)
        status = make_spectral_grid(grid->object.context, *options, &operation, &grid);
    if (status == PENNA_OK && operation.has_output)
        status = penna_layout_pencil(grid, operation.pencils[1], &operation.layouts[1], &to);
    if (status != PENNA_OK)
        return status;

    operation.transpose.backend = operation.halo.backend = operation.fft.backend = plan_unbound;
    operation.fft.output = to;
    *draft = (struct draft){.input = from, .options = operation.fft};
    if (operation.kind == PENNA_OPERATION_TRANSPOSE)
        return penna_plan_transpose(from, to, operation.type, &operation.transpose, &draft->plan);
    if (operation.kind == PENNA_OPERATION_HALO)
        return penna_plan_halo(from, operation.type, &operation.halo, &draft->plan);
    return penna_plan_fft(from, operation.type, &operation.fft, &draft->plan);
}

penna_status workload_plan(penna_context *context, const struct workload *workload,
                           const struct division *division, struct draft drafts[])
{
    penna_grid_options options = workload->grid;
    penna_grid *grid = NULL;

    memcpy(options.ranks, division->ranks, sizeof options.ranks);
    options.rank_order = division->rank_order;
    penna_status status = penna_grid_create(context, &options, &grid);
    for (int i = 0; i < workload->count && status == PENNA_OK; i++) {
        status = plan_operation(grid, &options, workload->operations[i], &drafts[i]);
        if (status != PENNA_OK)
            pgas_describe("operations[%d]: %s", i, pgas_message());
    }
    return status;
}
