#include "decomp/fft/cuda/landings.h"

#include <string.h>

static bool differ_only_along(const struct outlet *a, const struct outlet *b, int axis)
{
    return a->link == b->link && a->box.start[(axis + 1) % 3] == b->box.start[(axis + 1) % 3] &&
           a->box.start[(axis + 2) % 3] == b->box.start[(axis + 2) % 3];
}

/** As the first outlet and any neighbour of it have it. Whether it suits the others is found later. */
static struct bend guess_bend(const struct outlets *outlets, int axis, int64_t extent)
{
    const struct outlet *low = outlets->list;
    const int64_t end = low->box.extent[axis];

    for (const struct outlet *high = low + 1; high < outlets->list + outlets->count; high++) {
        const int64_t start = high->box.start[axis];

        if (differ_only_along(low, high, axis) && start >= end)
            return (struct bend){
                (uint32_t)end, (uint32_t)(start - end),
                (int32_t)((high->view.offset - low->view.offset) / low->view.stride[axis] - start)};
    }
    return (struct bend){(uint32_t)end, (uint32_t)(extent - end), 0};
}

/** Of the outlet's first key. False if it reaches into a bend. */
static bool landing_of(const struct outlet *outlet, const int axes[3], const struct bend bends[2],
                       struct landing *landing)
{
    *landing = (struct landing){.offset = outlet->view.offset, .link = outlet->link};
    for (int i = 0; i < 2; i++) {
        const int axis = axes[i + 1];
        const int64_t start = outlet->box.start[axis];
        const bool beyond = start >= (int64_t)bends[i].index + bends[i].dropped;

        if (outlet->view.stride[axis] > UINT32_MAX ||
            (!beyond && start + outlet->box.extent[axis] > bends[i].index))
            return false;
        landing->strides[i] = (uint32_t)outlet->view.stride[axis];
        landing->offset -= (start + (beyond ? bends[i].step : 0)) * outlet->view.stride[axis];
    }
    return true;
}

bool landings_find(const struct outlets *outlets, const int64_t extent[3], const int axes[3],
                   struct bend bends[2], struct landing landings[])
{
    int64_t plane = 1; /* the cells that the map stores for a key */
    int64_t unwanted = 0;

    for (int i = 0; i < 2; i++) {
        bends[i] = guess_bend(outlets, axes[i + 1], extent[axes[i + 1]]);
        plane *= extent[axes[i + 1]] - bends[i].dropped;
    }
    for (int64_t key = 0; key < extent[axes[0]]; key++)
        landings[key] = (struct landing){.link = -1};
    for (const struct outlet *outlet = outlets->list; outlet < outlets->list + outlets->count; outlet++) {
        struct landing *keys = landings + outlet->box.start[axes[0]];
        struct landing landing;

        if (!landing_of(outlet, axes, bends, &landing))
            return false;
        for (int64_t i = 0; i < outlet->box.extent[axes[0]];
             i++, landing.offset += outlet->view.stride[axes[0]]) {
            if (keys[i].link >= 0 && memcmp(&keys[i], &landing, sizeof landing) != 0)
                return false;
            unwanted += keys[i].link < 0 ? plane : 0;
            keys[i] = landing;
        }
        unwanted -= cells_in(outlet->box.extent);
    }
    return unwanted == 0;
}
