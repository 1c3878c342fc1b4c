#include "decomp/particles/domain.h"

#include "decomp/particles/leavers.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static enum pgas_placement placement_of(int scratch)
{
    return scratch < SCRATCH_BORDER ? PGAS_IN_SPACE : PGAS_ON_HOST;
}

static void release_scratch(penna_domain *domain, int scratch)
{
    const struct platform *platform = &domain->object.context->platform;

    if (!platform->group.abandoned) /* or MPI may still use it */
        platform->team.space->release(placement_of(scratch), domain->scratch[scratch].memory);
    domain->scratch[scratch] = (struct scratch){0};
}

void *domain_reserve(penna_domain *domain, int scratch, int64_t bytes)
{
    const struct pgas_space *space = domain->object.context->platform.team.space;
    struct scratch *held = &domain->scratch[scratch];

    if (held->memory && bytes <= held->bytes)
        return held->memory;
    release_scratch(domain, scratch);
    bytes = round_up(1 + bytes + bytes / 4, PGAS_ALIGNMENT);
    if (space->allocate(placement_of(scratch), (size_t)bytes, &held->memory) == PENNA_OK)
        held->bytes = bytes;
    else
        held->memory = NULL;
    return held->memory;
}

struct region domain_region(const penna_domain *domain, const struct box *cells, double margin)
{
    struct region region;

    for (int axis = 0; axis < 3; axis++) {
        const int64_t end = cells->start[axis] + cells->extent[axis];
        const bool is_open = !domain->division.periodic[axis];

        region.low[axis] = domain->division.origin[axis] +
                           (double)cells->start[axis] / domain->division.cells_per_length[axis] - margin;
        region.high[axis] =
            domain->division.origin[axis] + (double)end / domain->division.cells_per_length[axis] + margin;
        if (is_open && cells->start[axis] == 0)
            region.low[axis] = -(double)FLT_MAX;
        if (is_open && end == domain->division.dims[axis])
            region.high[axis] = (double)FLT_MAX;
    }
    return region;
}

double domain_tolerance(const penna_domain *domain)
{
    double largest = 0;

    for (int axis = 0; axis < 3; axis++)
        largest = fmax(largest, fabs(domain->division.origin[axis]) + domain->division.lengths[axis]);
    return 8 * largest * (domain->division.number == PGAS_FLOAT ? (double)FLT_EPSILON : DBL_EPSILON);
}

static void release_domain(struct object *object)
{
    penna_domain *domain = (penna_domain *)object;

    for (int scratch = 0; scratch < SCRATCHES; scratch++)
        release_scratch(domain, scratch);
    pgas_heap_free(&object->context->platform.team.heap, domain->records);
    box_tree_release(&domain->owners);
    free(domain);
}

static penna_status read_axis(const penna_domain_options *options, int axis, penna_domain *domain)
{
    const double origin = options->origin[axis];
    const double length =
        options->lengths[axis] == 0 ? (double)domain->division.dims[axis] : options->lengths[axis];

    /* So that every bound is a float, and the wrapping of no position overflows. */
    if (!isfinite(origin) || fabs(origin) > 1e30)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "origin[%d] is %g, and must be from -1e30 to 1e30", axis,
                         origin);
    if (!isfinite(length) || length < 1e-30 || length > 1e30)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "lengths[%d] is %g, and must be from 1e-30 to 1e30", axis,
                         length);
    if (division_round_up(&domain->division, origin) >= origin + length)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                         "lengths[%d] is %g, which is lost in rounding beside the origin", axis, length);
    domain->division.origin[axis] = origin;
    domain->division.lengths[axis] = length;
    domain->division.cells_per_length[axis] = (double)domain->division.dims[axis] / length;
    domain->division.periodic[axis] = options->periodic[axis] != 0;
    return PENNA_OK;
}

static penna_status read_options(const penna_domain_options *given, penna_type type, penna_domain *domain,
                                 struct pgas_signature *signature)
{
    penna_domain_options options;
    penna_status status = OPTIONS_READ(penna_domain_options, given, &options);

    status =
        require_range(status, "components", options.components, 0, MOST_CELL_BYTES / (int)sizeof(double));
    if (status == PENNA_OK && options.components == 2)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                         "components is 2, and a position has three, or one in each of three arrays");
    status = require_real(status, type);
    domain->division.number = type == PENNA_F32 ? PGAS_FLOAT : PGAS_DOUBLE;
    domain->division.components = options.components ? options.components : 3;
    pgas_signature_add(signature, "type", "%d", type);
    pgas_signature_add(signature, "components", "%d", domain->division.components);
    for (int axis = 0; axis < 3 && status == PENNA_OK; axis++) {
        status = read_axis(&options, axis, domain);
        pgas_signature_add(signature, NULL, "%c is %s from %.17g, of length %.17g", axis_name(axis),
                           domain->division.periodic[axis] ? "periodic" : "not periodic",
                           domain->division.origin[axis], domain->division.lengths[axis]);
    }
    return status;
}

penna_status penna_domain_create(const penna_layout *layout, penna_type type,
                                 const penna_domain_options *options, penna_domain **domain)
{
    struct pgas_signature signature;

    if (domain)
        *domain = NULL;
    if (!layout)
        return require(layout, "layout");

    penna_context *context = layout->object.context;
    const struct tiling *tiling = &layout->layout.tiling;
    const struct index_kernels *kernels = context->platform.copy->indexed;
    penna_domain *made = pgas_calloc(1, sizeof *made);
    penna_status status = made ? require(domain, "domain") : PENNA_NO_MEMORY;

    pgas_signature_begin(&signature, __func__);
    pgas_signature_add(&signature, "layout", "layout number %lld", (long long)layout->object.serial);
    if (made)
        *made = (penna_domain){.object = {.context = context, .release = release_domain},
                               .division.dims = {tiling->dims[0], tiling->dims[1], tiling->dims[2]},
                               .own = tiling_box(tiling, context->platform.group.rank)};
    if (status == PENNA_OK)
        status = read_options(options, type, made, &signature);
    if (status == PENNA_OK)
        status = box_tree_create(tiling, &made->owners);
    context->platform.team.space->activate(&context->platform.team.device);
    if (status == PENNA_OK && kernels->load)
        status = kernels->load();
    if (status == PENNA_OK && context->platform.memory->particles->load)
        status = context->platform.memory->particles->load(made);
    status = context_agree(context, status, &signature);
    if (status == PENNA_OK) {
        object_adopt(&made->object);
        *domain = made;
    } else if (made) {
        release_domain(&made->object);
    }
    return status;
}

penna_status penna_domain_destroy(penna_domain *domain)
{
    return object_destroy((struct object *)domain, __func__);
}

penna_status penna_domain_owner(const penna_domain *domain, const double position[3], int *rank)
{
    double rounded[3];
    bool must_wrap = false;

    if (!domain || !position || !rank)
        return require(NULL, !domain ? "domain" : !position ? "position" : "rank");
    for (int axis = 0; axis < 3; axis++) {
        if (!isfinite(position[axis]) ||
            (domain->division.number == PGAS_FLOAT && fabs(position[axis]) > (double)FLT_MAX))
            return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "position[%d] is not finite in the domain's type", axis);
        rounded[axis] =
            domain->division.number == PGAS_FLOAT ? (double)(float)position[axis] : position[axis];
    }
    *rank = division_owner(&domain->division, domain->owners.nodes, rounded, &must_wrap);
    return PENNA_OK;
}
