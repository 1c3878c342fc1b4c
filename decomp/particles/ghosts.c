/* The list that gives each rank the particles within a cut-off of its region. */
#include "decomp/particles/border.h"

#include <math.h>
#include <stdlib.h>

/* Each periodic image of the box takes a search of the ranks' boxes. */
enum { MOST_IMAGES = 1 << 15 };

/** A rank's region, grown by the cut-off, that some image of this rank's may reach. */
struct neighbour {
    int rank;
    int number; /* in the order of finding */
    double shift[3];
    struct region region;
};

struct neighbours {
    struct neighbour *all;
    size_t count;
    size_t capacity;
};

static penna_status add_neighbours(const penna_domain *domain, double cutoff, const int64_t image[3],
                                   const int64_t reach[3], struct neighbours *neighbours)
{
    const bool is_own_image = image[0] == 0 && image[1] == 0 && image[2] == 0;
    struct neighbour neighbour = {0};
    struct box reached;

    for (int axis = 0; axis < 3; axis++) {
        neighbour.shift[axis] = (double)image[axis] * domain->division.lengths[axis];
        reached.start[axis] =
            domain->own.start[axis] + image[axis] * domain->division.dims[axis] - reach[axis];
        reached.extent[axis] = domain->own.extent[axis] + 2 * reach[axis];
    }
    for (const struct box_node *leaf = NULL; (leaf = box_tree_next(&domain->owners, &reached, leaf));) {
        if (is_own_image && leaf->rank == domain->object.context->platform.group.rank)
            continue;

        struct neighbour *all =
            pgas_make_room(neighbours->all, neighbours->count, &neighbours->capacity, sizeof *all);
        if (!all)
            return PENNA_NO_MEMORY;
        neighbours->all = all;
        neighbour.rank = leaf->rank;
        neighbour.number = (int)neighbours->count;
        neighbour.region = domain_region(domain, &leaf->box, cutoff + domain_tolerance(domain));
        all[neighbours->count++] = neighbour;
    }
    return PENNA_OK;
}

static int compare_neighbours(const void *a, const void *b)
{
    const struct neighbour *first = a;
    const struct neighbour *second = b;

    return first->rank != second->rank ? first->rank - second->rank : first->number - second->number;
}

static penna_status find_neighbours(const penna_domain *domain, double cutoff, struct neighbours *neighbours)
{
    int64_t reach[3]; /* in cells */
    int64_t most[3];  /* images on each side */
    double images = 1;
    penna_status status = PENNA_OK;

    for (int axis = 0; axis < 3; axis++) {
        const double dims = (double)domain->division.dims[axis];
        const double cells =
            ceil((cutoff + 2 * domain_tolerance(domain)) * domain->division.cells_per_length[axis]);

        images *= domain->division.periodic[axis] ? 1 + 2 * ceil(cells / dims) : 1;
        if (images > MOST_IMAGES)
            return PGAS_FAIL(PENNA_UNSUPPORTED,
                             "cutoff is %g, which reaches more than %d periodic images of the box", cutoff,
                             MOST_IMAGES);
        reach[axis] = (int64_t)(domain->division.periodic[axis] ? cells : fmin(cells, dims));
        most[axis] =
            domain->division.periodic[axis] ? divide_up(reach[axis], domain->division.dims[axis]) : 0;
    }
    for (int64_t i = 0; i < (int64_t)images && status == PENNA_OK; i++) {
        const int64_t width[] = {1 + 2 * most[0], 1 + 2 * most[1]};
        const int64_t image[] = {i % width[0] - most[0], i / width[0] % width[1] - most[1],
                                 i / width[0] / width[1] - most[2]};

        status = add_neighbours(domain, cutoff, image, reach, neighbours);
    }
    if (neighbours->count > 0)
        qsort(neighbours->all, neighbours->count, sizeof *neighbours->all, compare_neighbours);
    return status;
}

/** A particle that is elsewhere could be near a rank that is no neighbour. */
static penna_status check_owned(const penna_domain *domain, const struct border *border)
{
    for (int64_t i = 0; i < border->count; i++) {
        bool must_wrap = false;
        const int owner =
            division_owner(&domain->division, domain->owners.nodes, border->positions[i], &must_wrap);

        if (must_wrap || owner != domain->object.context->platform.group.rank)
            return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                             "particle[%u] lies outside this rank's cells: call penna_migrate() first",
                             border->indices[i]);
    }
    return PENNA_OK;
}

static bool reaches(const double position[3], const struct neighbour *neighbour)
{
    bool is_within = true;

    for (int axis = 0; axis < 3; axis++) {
        const double x = position[axis] + neighbour->shift[axis];

        is_within &= (x >= neighbour->region.low[axis]) & (x <= neighbour->region.high[axis]);
    }
    return is_within;
}

static penna_status make_list(penna_domain *domain, const struct border *border,
                              const struct neighbours *neighbours, penna_list *list)
{
    int64_t count = 0;

    for (size_t n = 0; n < neighbours->count; n++)
        for (int64_t i = 0; i < border->count; i++)
            count += reaches(border->positions[i], &neighbours->all[n]);

    double *shifts = domain_reserve(
        domain, SCRATCH_LIST, count * (int64_t)(3 * sizeof(double) + sizeof(int64_t) + sizeof(int32_t)));
    if (!shifts)
        return PENNA_NO_MEMORY;
    int64_t *indices = (int64_t *)(shifts + 3 * count);
    int32_t *ranks = (int32_t *)(indices + count);

    *list = (penna_list){.count = count, .ranks = ranks, .indices = indices, .shifts = shifts};
    for (size_t n = 0; n < neighbours->count; n++) {
        for (int64_t i = 0; i < border->count; i++) {
            if (!reaches(border->positions[i], &neighbours->all[n]))
                continue;
            *ranks++ = neighbours->all[n].rank;
            *indices++ = border->indices[i];
            for (int axis = 0; axis < 3; axis++)
                *shifts++ = neighbours->all[n].shift[axis];
        }
    }
    return PENNA_OK;
}

/** Local. */
static penna_status list_ghosts(penna_domain *domain, const penna_particles *particles, double cutoff,
                                void *stream, penna_list *list)
{
    struct neighbours neighbours = {0};
    struct border border = {0};
    penna_status status = find_neighbours(domain, cutoff, &neighbours);

    if (status == PENNA_OK)
        status = border_find(domain, particles, cutoff + 2 * domain_tolerance(domain), stream, &border);
    if (status == PENNA_OK)
        status = check_owned(domain, &border);
    if (status == PENNA_OK)
        status = make_list(domain, &border, &neighbours, list);
    free(neighbours.all);
    return status;
}

penna_status penna_list_ghosts(penna_domain *domain, const penna_particles *particles, double cutoff,
                               penna_list *list, penna_stream stream)
{
    struct pgas_signature signature;
    penna_particles known;
    penna_list made = {0};

    if (!domain)
        return require(domain, "domain");

    penna_status status = INFO_WRITE(penna_list, list, &made);
    if (status == PENNA_OK)
        status = particles_read(domain, particles, false, stream, &known);
    if (status == PENNA_OK && (!isfinite(cutoff) || cutoff < 0 || cutoff > 1e30))
        status = PGAS_FAIL(PENNA_INVALID_ARGUMENT, "cutoff is %g, and must be from 0 to 1e30", cutoff);
    if (status == PENNA_OK)
        status = list_ghosts(domain, &known, cutoff, stream, &made);
    pgas_signature_begin(&signature, __func__);
    pgas_signature_add(&signature, "domain", "number %lld", (long long)domain->object.serial);
    pgas_signature_add(&signature, "cutoff", "%.17g", cutoff);
    status = context_agree(domain->object.context, status, &signature);
    return status == PENNA_OK ? INFO_WRITE(penna_list, list, &made) : status;
}
