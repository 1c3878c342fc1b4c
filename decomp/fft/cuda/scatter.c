#include "decomp/fft/cuda/scatter.h"

#include "decomp/fft/cuda/kernels.h"
#include "decomp/fft/cuda/landings.h"
#include "pgas/memory/cuda_calls.h"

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

penna_status map_allocate(int64_t keys, struct map **place)
{
    void *memory = NULL;
    const penna_status status = pgas_space_cuda.allocate(
        PGAS_IN_SPACE, sizeof **place + (size_t)keys * sizeof(struct destination), &memory);

    *place = memory;
    return status;
}

penna_status map_aim(struct map map, struct map *place, const int64_t extent[3], const int axes[3],
                     size_t element, const struct fft_run *run)
{
    const struct course *course = run->outlets ? run->outlets->course : NULL;
    const int64_t *strides = run->to_view.stride;
    struct aim aim = {
        .map = map,
        .place = place,
        .landings = course ? course->landings : NULL,
        .first = {run->to_view.offset, {(uint32_t)strides[axes[1]], (uint32_t)strides[axes[2]]}, 0},
        .key_stride = strides[axes[0]],
        .arrays = course ? run->arrays : NULL,
        .array = course ? run->array : run->to,
        .keys = (uint32_t)extent[axes[0]],
        .element = (uint32_t)element,
    };

    aim.map.destinations = (struct destination *)(place + 1);
    aim.map.source = run->from + run->from_view.offset * (int64_t)element;
    aim.map.scale = run->scale;
    for (int i = 0; i < 2 && course; i++)
        aim.map.bends[i] = course->bends[i];
    return pgas_cuda(aim_launch(&aim, run->stream), "launching the aim of an FFT");
}
