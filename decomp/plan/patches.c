#include "decomp/plan/patches.h"

#include <stdlib.h>

/** A box of the array, by index from its first element, and where the terms for it lie in the buffer. */
struct summand {
    struct box box;
    const struct view *source; /* NULL to zero the box */
};

/** A summand's share in one patch. */
struct share {
    int64_t patch; /* its place in the lattice */
    size_t summand;
};

/** Every summand's faces cut the array into a lattice, whose cells are the patches. */
struct builder {
    struct array array;
    const int *order;
    int64_t element;
    int64_t number_bytes;
    struct summand *summands;
    size_t summand_count;
    int64_t *cuts[3];
    int64_t cut_count[3];
    struct share *shares;
    size_t share_count;
    size_t share_capacity;
};

static void add_summands(struct builder *builder, const struct move_list *moves,
                         const struct move_list *sources)
{
    for (size_t i = 0; i < moves->count; i++) {
        const struct move *move = &moves->moves[i];
        const int64_t offset = sources ? move->from.offset : move->to.offset;
        struct summand *summand = &builder->summands[builder->summand_count++];

        summand->source = sources ? &sources->moves[i].to : NULL;
        for (int axis = 0; axis < 3; axis++) {
            summand->box.start[axis] = offset / builder->array.view.stride[axis] % builder->array.shape[axis];
            summand->box.extent[axis] = move->extent[axis];
        }
    }
}

static penna_status list_summands(struct builder *builder, const struct traffic *update,
                                  const struct traffic *returned)
{
    size_t count = 0;

    for (int i = 0; i < update->count; i++)
        count += update->links[i].sends.count + update->links[i].receives.count;
    builder->summands = pgas_calloc(count, sizeof *builder->summands);
    if (!builder->summands)
        return PENNA_NO_MEMORY;
    for (int i = 0; i < update->count; i++) {
        add_summands(builder, &update->links[i].sends, &returned->links[i].receives);
        add_summands(builder, &update->links[i].receives, NULL);
    }
    return PENNA_OK;
}

static int compare_cuts(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

static penna_status list_cuts(struct builder *builder, int axis)
{
    const size_t count = 2 * builder->summand_count;
    int64_t *cuts = pgas_calloc(count, sizeof *cuts);
    int64_t kept = 0;

    builder->cuts[axis] = cuts;
    if (!cuts)
        return PENNA_NO_MEMORY;
    for (size_t i = 0; i < count; i++) {
        const struct box *box = &builder->summands[i / 2].box;

        cuts[i] = box->start[axis] + (i % 2 ? box->extent[axis] : 0);
    }
    qsort(cuts, count, sizeof *cuts, compare_cuts);
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || cuts[i] != cuts[kept - 1])
            cuts[kept++] = cuts[i];
    builder->cut_count[axis] = kept;
    return PENNA_OK;
}

static int64_t find_cut(const struct builder *builder, int axis, int64_t index)
{
    const int64_t *cuts = builder->cuts[axis];

    return (const int64_t *)bsearch(&index, cuts, (size_t)builder->cut_count[axis], sizeof *cuts,
                                    compare_cuts) -
           cuts;
}

static penna_status add_shares(struct builder *builder, size_t summand)
{
    const struct box *box = &builder->summands[summand].box;
    int64_t first[3];
    int64_t count[3];

    for (int axis = 0; axis < 3; axis++) {
        first[axis] = find_cut(builder, axis, box->start[axis]);
        count[axis] = find_cut(builder, axis, box->start[axis] + box->extent[axis]) - first[axis];
    }
    for (int64_t i = 0; i < cells_in(count); i++) {
        const int64_t x = first[0] + i % count[0];
        const int64_t y = first[1] + i / count[0] % count[1];
        const int64_t z = first[2] + i / count[0] / count[1];
        struct share *shares =
            pgas_make_room(builder->shares, builder->share_count, &builder->share_capacity, sizeof *shares);

        if (!shares)
            return PENNA_NO_MEMORY;
        builder->shares = shares;
        shares[builder->share_count++] =
            (struct share){x + builder->cut_count[0] * (y + builder->cut_count[1] * z), summand};
    }
    return PENNA_OK;
}

static int compare_shares(const void *a, const void *b)
{
    const struct share *first = a;
    const struct share *second = b;

    if (first->patch != second->patch)
        return first->patch < second->patch ? -1 : 1;
    return (first->summand > second->summand) - (first->summand < second->summand);
}

static struct box patch_box(const struct builder *builder, int64_t place)
{
    struct box box;

    for (int axis = 0; axis < 3; axis++) {
        const int64_t *cut = &builder->cuts[axis][place % builder->cut_count[axis]];

        box.start[axis] = cut[0];
        box.extent[axis] = cut[1] - cut[0];
        place /= builder->cut_count[axis];
    }
    return box;
}

/** Where @p box lies in a @p view that begins at the index @p origin. */
static struct term term_of(const struct builder *builder, const struct box *box, const struct view *view,
                           const int64_t origin[3])
{
    struct term term = {.offset = view->offset * builder->element, .stride = {builder->number_bytes}};

    for (int i = 0; i < 3; i++) {
        const int axis = builder->order[i];

        term.stride[i + 1] = view->stride[axis] * builder->element;
        term.offset += (box->start[axis] - origin[axis]) * term.stride[i + 1];
    }
    return term;
}

/** There is room for a patch and a term for each share. */
static void fill_tables(const struct builder *builder, struct patch patches[], struct term terms[],
                        struct sums *table)
{
    const int64_t origin[3] = {0, 0, 0};
    struct view whole = builder->array.view;
    int64_t term_count = 0;

    whole.offset = 0;
    for (size_t i = 0; i < builder->share_count; i++) {
        const struct summand *summand = &builder->summands[builder->shares[i].summand];
        const struct box box = patch_box(builder, builder->shares[i].patch);

        if (i == 0 || builder->shares[i].patch != builder->shares[i - 1].patch) {
            patches[table->patch_count++] = (struct patch){
                .target = term_of(builder, &box, &whole, origin),
                .extent = {builder->element / builder->number_bytes, box.extent[builder->order[0]],
                           box.extent[builder->order[1]], box.extent[builder->order[2]]},
                .numbers_before = table->numbers,
                .first_term = term_count,
            };
            table->numbers += cells_in(box.extent) * (builder->element / builder->number_bytes);
        }
        if (summand->source) {
            terms[term_count++] = term_of(builder, &box, summand->source, summand->box.start);
            patches[table->patch_count - 1].term_count++;
        }
    }
}

static penna_status upload(struct builder *builder, const struct pgas_team *team, struct patches *patches)
{
    const size_t count = builder->share_count;
    const size_t bytes = count * (sizeof(struct patch) + sizeof(struct term));
    struct patch *image = pgas_calloc(bytes, 1);
    penna_status status =
        image ? team->space->allocate(PGAS_IN_SPACE, bytes, &patches->memory) : PENNA_NO_MEMORY;

    if (status == PENNA_OK && count > 0) {
        qsort(builder->shares, count, sizeof *builder->shares, compare_shares);
        fill_tables(builder, image, (struct term *)(image + count), &patches->table);
        patches->table.patches = patches->memory;
        patches->table.terms = (const struct term *)(patches->table.patches + count);
        status = pgas_transfer(&team->device, patches->memory, image, bytes);
    }
    free(image);
    return status;
}

penna_status patches_create(struct patches *patches, const struct exchange *update,
                            const struct exchange *returned, const struct layout *layout,
                            enum pgas_number number)
{
    struct builder builder = {
        .array = layout_array(layout, update->platform->group.rank),
        .order = layout->order,
        .element = (int64_t)update->element,
        .number_bytes = (int64_t)pgas_number_bytes(number),
    };
    penna_status status = list_summands(&builder, &update->traffic, &returned->traffic);

    *patches = (struct patches){.table.number = number};
    for (int axis = 0; axis < 3 && status == PENNA_OK; axis++)
        status = list_cuts(&builder, axis);
    for (size_t i = 0; i < builder.summand_count && status == PENNA_OK; i++)
        status = add_shares(&builder, i);
    if (status == PENNA_OK)
        status = upload(&builder, &update->platform->team, patches);
    for (int axis = 0; axis < 3; axis++)
        free(builder.cuts[axis]);
    free(builder.shares);
    free(builder.summands);
    return status;
}

void patches_release(struct patches *patches, const struct pgas_space *space)
{
    space->release(PGAS_IN_SPACE, patches->memory);
}
