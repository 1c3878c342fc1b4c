#include "decomp/fft/cuda/scatter_map.h"

#include <stdlib.h>
#include <string.h>

static bool differ_only_along(const struct dest_box *a, const struct dest_box *b, int axis)
{
    return a->link == b->link && a->box.start[(axis + 1) % 3] == b->box.start[(axis + 1) % 3] &&
           a->box.start[(axis + 2) % 3] == b->box.start[(axis + 2) % 3];
}

/** The gap along @p axis, judged from the first box and its neighbour. entry_of() checks the other boxes. */
static struct map_gap guess_gap(const struct dest_list *dests, int axis, int64_t extent)
{
    const struct dest_box *low = dests->list;
    const int64_t end = low->box.extent[axis];

    for (const struct dest_box *high = low + 1; high < dests->list + dests->count; high++) {
        const int64_t start = high->box.start[axis];

        if (differ_only_along(low, high, axis) && start >= end)
            return (struct map_gap){
                (uint32_t)end, (uint32_t)(start - end),
                (int32_t)((high->view.offset - low->view.offset) / low->view.stride[axis] - start)};
    }
    return (struct map_gap){(uint32_t)end, (uint32_t)(extent - end), 0};
}

/** Sets the @p entry of the box's first key. False if the box overlaps a gap. */
static bool entry_of(const struct dest_box *dest, const int axes[3], const struct map_gap gaps[2],
                     struct scatter_entry *entry)
{
    *entry = (struct scatter_entry){.offset = dest->view.offset, .link = dest->link};
    for (int i = 0; i < 2; i++) {
        const int axis = axes[i + 1];
        const int64_t start = dest->box.start[axis];
        const bool beyond = start >= (int64_t)gaps[i].index + gaps[i].dropped;

        if (dest->view.stride[axis] > UINT32_MAX ||
            (!beyond && start + dest->box.extent[axis] > gaps[i].index))
            return false;
        entry->strides[i] = (uint32_t)dest->view.stride[axis];
        entry->offset -= (start + (beyond ? gaps[i].shift : 0)) * dest->view.stride[axis];
    }
    return true;
}

/** Sets the @p gaps, and an entry for each key. False if the boxes cannot be expressed so. */
static bool find_entries(const struct dest_list *dests, const int64_t extent[3], const int axes[3],
                         struct map_gap gaps[2], struct scatter_entry entries[])
{
    int64_t plane = 1;     /* the cells that the map stores for a key */
    int64_t uncovered = 0; /* cells that the map would store, and no box holds */

    for (int i = 0; i < 2; i++) {
        gaps[i] = guess_gap(dests, axes[i + 1], extent[axes[i + 1]]);
        plane *= extent[axes[i + 1]] - gaps[i].dropped;
    }
    for (int64_t key = 0; key < extent[axes[0]]; key++)
        entries[key] = (struct scatter_entry){.link = -1};
    for (const struct dest_box *dest = dests->list; dest < dests->list + dests->count; dest++) {
        struct scatter_entry *keys = entries + dest->box.start[axes[0]];
        struct scatter_entry entry;

        if (!entry_of(dest, axes, gaps, &entry))
            return false;
        for (int64_t i = 0; i < dest->box.extent[axes[0]]; i++, entry.offset += dest->view.stride[axes[0]]) {
            if (keys[i].link >= 0 && memcmp(&keys[i], &entry, sizeof entry) != 0)
                return false;
            uncovered += keys[i].link < 0 ? plane : 0;
            keys[i] = entry;
        }
        uncovered -= cells_in(dest->box.extent);
    }
    return uncovered == 0;
}

penna_status scatter_map_create(const struct dest_list *dests, const int64_t extent[3], const int axes[3],
                                const struct pgas_device *device, struct scatter_map **scatter)
{
    const size_t bytes = (size_t)extent[axes[0]] * sizeof(struct scatter_entry);
    struct scatter_map found = {.axes = {axes[0], axes[1], axes[2]}};
    struct scatter_entry *entries = pgas_calloc(1, bytes);
    penna_status status = entries ? PENNA_OK : PENNA_NO_MEMORY;
    void *memory = NULL;

    *scatter = NULL;
    if (entries && find_entries(dests, extent, axes, found.gaps, entries)) {
        for (int64_t key = 0; key < extent[axes[0]]; key++)
            found.drops_keys |= entries[key].link < 0;
        status = pgas_space_cuda.allocate(PGAS_IN_SPACE, bytes, &memory);
        if (status == PENNA_OK)
            status = pgas_transfer(device, memory, entries, bytes);
        *scatter = status == PENNA_OK ? pgas_calloc(1, sizeof found) : NULL;
        status = status == PENNA_OK && !*scatter ? PENNA_NO_MEMORY : status;
    }
    found.entries = memory;
    if (*scatter)
        **scatter = found;
    else
        pgas_space_cuda.release(PGAS_IN_SPACE, memory);
    free(entries);
    return status;
}

void scatter_map_release(struct scatter_map *scatter)
{
    pgas_space_cuda.release(PGAS_IN_SPACE, scatter->entries);
    free(scatter);
}

struct scatter_map scatter_map_stand_in(const struct scatter_map *scatter, const int64_t extent[3],
                                        const int order[3], int64_t *cells)
{
    struct scatter_map stand_in = *scatter;
    int64_t padded[] = {extent[0], extent[1], extent[2]};

    for (int i = 0; i < 2; i++)
        padded[scatter->axes[i + 1]] += max64(0, scatter->gaps[i].shift);
    stand_in.entries = NULL;
    stand_in.view = dense_view(padded, order);
    *cells = cells_in(padded);
    return stand_in;
}

void map_set_store_side(const struct fft_run *run, struct index_map *map)
{
    const struct scatter_map *scatter = scatter_map_of(run);

    map->stores = true;
    map->scale = run->scale;
    map->drops_keys = scatter && scatter->drops_keys;
    for (int i = 0; i < 2 && scatter; i++)
        if (scatter->gaps[i].dropped > 0 || scatter->gaps[i].shift != 0)
            map->store_gaps[i] = scatter->gaps[i];
}
