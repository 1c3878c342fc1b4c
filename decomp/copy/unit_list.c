#include "decomp/copy/unit_list.h"

#include "decomp/copy/engine.h"
#include "decomp/copy/tiles.h"

#include <stdlib.h>

static bool side_fits(const struct copy_box *box, const struct copy_side *side, int bytes)
{
    int64_t end = side->offset + box->run;

    for (int axis = 0; axis < 3; axis++)
        end += (box->extent[axis] - 1) * side->stride[axis];
    return end / bytes <= INT64_C(1) << LISTED_OFFSET_BITS;
}

static bool can_list(const struct copy_list *copies, int links, int bytes)
{
    bool fits = copies->section_count <= LISTED_SECTIONS && links <= LISTED_LINKS;

    for (size_t s = 0; s < copies->section_count; s++)
        fits &= copies->sections[s].bytes <= min64((int64_t)bytes * MOST_LISTED_UNITS, MOST_LISTED_BYTES);
    for (const struct copy_box *box = copies->boxes; fits && box < copies->boxes + copies->count; box++)
        fits = !box->permutes && box->conversion == CONVERT_NOTHING && side_fits(box, &box->from, bytes) &&
               side_fits(box, &box->to, bytes);
    return fits;
}

static uint64_t run_at(const struct copy_side *side, int64_t i, int64_t j, int64_t k, int bytes)
{
    return (uint64_t)((side->offset + i * side->stride[0] + j * side->stride[1] + k * side->stride[2]) /
                      bytes);
}

/** Returns the end of what it wrote. */
static struct listed_unit *list_box(const struct copy_box *box, int bytes, struct listed_unit *next)
{
    const uint64_t mask = (UINT64_C(1) << LISTED_OFFSET_BITS) - 1;
    const uint64_t units = (uint64_t)(box->run / bytes);

    for (int64_t k = 0; k < box->extent[2]; k++) {
        for (int64_t j = 0; j < box->extent[1]; j++) {
            for (int64_t i = 0; i < box->extent[0]; i++) {
                const uint64_t from = run_at(&box->from, i, j, k, bytes);
                const uint64_t to = run_at(&box->to, i, j, k, bytes);

                for (uint64_t n = 0; n < units; n++)
                    *next++ = (struct listed_unit){(from + n) & mask, (to + n) & mask,
                                                   (uint64_t)box->link % LISTED_LINKS};
            }
        }
    }
    return next;
}

/** Fills the host's image of the list. */
static void list_sections(const struct copy_list *copies, int links, int bytes,
                          struct field_strides strides[], struct listed_unit *next)
{
    for (int i = 0; i < LISTED_SECTIONS * links; i++)
        strides[i] = (struct field_strides){NO_UNITS, NO_UNITS};
    for (size_t s = 0; s < copies->section_count; s++, strides += links) {
        for (size_t i = copies->sections[s].first; i < copies->sections[s].end; i++) {
            struct copy_box box = copies->boxes[i];

            i += i + 1 < copies->sections[s].end && tile_pair(&box, &copies->boxes[i + 1]);
            strides[box.link] = (struct field_strides){box.from.field_stride, box.to.field_stride};
            next = list_box(&box, bytes, next);
        }
    }
}

penna_status unit_list_create(const struct copy_list *copies, int links, int bytes,
                              const struct pgas_device *device, struct unit_list *list)
{
    const struct pgas_space *space = device->space;
    const size_t pairs = LISTED_SECTIONS * (size_t)links;
    size_t size = pairs * sizeof(struct field_strides);

    *list = (struct unit_list){0};
    if (!can_list(copies, links, bytes))
        return PENNA_OK;
    for (size_t s = 0; s < copies->section_count; s++) {
        list->counts[s] = (uint32_t)(copies->sections[s].bytes / bytes);
        size += list->counts[s] * sizeof(struct listed_unit);
    }

    struct field_strides *image = pgas_calloc(1, size);
    penna_status status = image ? space->allocate(PGAS_IN_SPACE, size, &list->memory) : PENNA_NO_MEMORY;
    if (status == PENNA_OK) {
        list_sections(copies, links, bytes, image, (struct listed_unit *)(image + pairs));
        list->strides = list->memory;
        list->units[0] = (const struct listed_unit *)(list->strides + pairs);
        for (int s = 1; s < LISTED_SECTIONS; s++)
            list->units[s] = list->units[s - 1] + list->counts[s - 1];
        status = pgas_transfer(device, list->memory, image, size);
    }
    free(image);
    return status;
}
