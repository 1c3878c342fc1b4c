#include "decomp/fft/cuda/course.h"

#include "decomp/fft/cuda/landings.h"

#include <stdlib.h>

penna_status course_create(const struct outlets *outlets, const int64_t extent[3], const int axes[3],
                           const struct pgas_device *device, struct course **course)
{
    const size_t bytes = (size_t)extent[axes[0]] * sizeof(struct landing);
    struct course found = {.axes = {axes[0], axes[1], axes[2]}};
    struct landing *landings = pgas_calloc(1, bytes);
    penna_status status = landings ? PENNA_OK : PENNA_NO_MEMORY;
    void *memory = NULL;

    *course = NULL;
    if (landings && landings_find(outlets, extent, axes, found.bends, landings)) {
        for (int64_t key = 0; key < extent[axes[0]]; key++)
            found.drops_keys |= landings[key].link < 0;
        status = pgas_space_cuda.allocate(PGAS_IN_SPACE, bytes, &memory);
        if (status == PENNA_OK)
            status = pgas_space_cuda.transfer(device, memory, landings, bytes);
        *course = status == PENNA_OK ? pgas_calloc(1, sizeof found) : NULL;
        status = status == PENNA_OK && !*course ? PENNA_NO_MEMORY : status;
    }
    found.landings = memory;
    if (*course)
        **course = found;
    else
        pgas_space_cuda.release(PGAS_IN_SPACE, memory);
    free(landings);
    return status;
}

void course_release(struct course *course)
{
    pgas_space_cuda.release(PGAS_IN_SPACE, course->landings);
    free(course);
}

struct course course_stand_in(const struct course *course, const int64_t extent[3], const int order[3],
                              int64_t *cells)
{
    struct course stand_in = *course;
    int64_t roomy[] = {extent[0], extent[1], extent[2]};

    for (int i = 0; i < 2; i++)
        roomy[course->axes[i + 1]] += max64(0, course->bends[i].step);
    stand_in.landings = NULL;
    stand_in.view = dense_view(roomy, order);
    *cells = cells_in(roomy);
    return stand_in;
}

void course_map(const struct fft_run *run, struct map *map)
{
    const struct course *course = course_of(run);

    map->stores = true;
    map->scale = run->scale;
    map->drops_keys = course && course->drops_keys;
    for (int i = 0; i < 2 && course; i++)
        if (course->bends[i].dropped > 0 || course->bends[i].step != 0)
            map->bends[i] = course->bends[i];
}
