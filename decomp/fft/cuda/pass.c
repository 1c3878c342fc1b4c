#include "decomp/fft/cuda/pass.h"

#include "decomp/fft/cuda/kernels.h"
#include "pgas/memory/cuda_calls.h"

#include <string.h>

_Static_assert(offsetof(struct map, lines) + sizeof(struct lines) == sizeof(struct map),
               "a map has no padding");

penna_status pass_allocate(struct pass *pass, int64_t keys, size_t extra)
{
    const size_t bytes = sizeof(struct bearings) + (size_t)keys * sizeof(struct destination) + extra;
    void *memory = pass->bearings;
    const penna_status status = memory ? PENNA_OK : pgas_space_cuda.allocate(PGAS_IN_SPACE, bytes, &memory);

    pass->bearings = memory;
    return status;
}

void pass_drop_untrusted(struct pass *pass)
{
    while (pass->count > pass->trusted)
        fft_call_release(&pass->fused[--pass->count].call);
}

void pass_release(struct pass *pass)
{
    pass->trusted = 0;
    pass_drop_untrusted(pass);
    pgas_space_cuda.release(PGAS_IN_SPACE, pass->bearings);
}

/** Its place in the list, or the list's length. */
static int place_of(const struct pass *pass, const struct map *map)
{
    int place = 0;

    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the callbacks are made of these very bytes
    while (place < pass->count && memcmp(&pass->fused[place].map, map, sizeof *map) != 0)
        place++;
    return place;
}

penna_status pass_fuse(struct pass *pass, const struct map *map, int64_t most_work_bytes)
{
    if (place_of(pass, map) < pass->count || pass->count == MOST_FUSED)
        return PENNA_OK;

    struct fused_call *fused = &pass->fused[pass->count++];
    const bool to_real = pass->batch.real && map->loads;
    const penna_status status = fft_call_make(&fused->call, pass->batch, to_real, map, pass->bearings);

    fused->map = *map;
    if (fused->call.work_bytes > most_work_bytes)
        fft_call_release(&fused->call);
    return status;
}

const struct fft_call *pass_find(const struct pass *pass, const struct map *map)
{
    const int place = place_of(pass, map);

    return place < pass->trusted && pass->fused[place].call.made ? &pass->fused[place].call : NULL;
}

/** Enqueues the setting of the bearings, for the run's outlets, or else for its `to`. */
static penna_status aim(const struct pass *pass, const struct passage *passage)
{
    const struct fft_run *run = passage->run;
    const struct course *course = course_of(run);
    const struct view *view = course ? &course->view : &run->to_view;
    const int *axes = passage->axes;
    const struct aim aim = {
        .bearings = {run->from + run->from_view.offset * (int64_t)pass->element, passage->first_line},
        .place = pass->bearings,
        .landings = course ? course->landings : NULL,
        .first = {view->offset, {(uint32_t)view->stride[axes[1]], (uint32_t)view->stride[axes[2]]}, 0},
        .key_stride = view->stride[axes[0]],
        .arrays = course ? run->arrays : NULL,
        .array = course ? run->array : run->to,
        .keys = passage->map.stores ? (uint32_t)pass->extent[axes[0]] : 0,
        .element = (uint32_t)pass->element,
    };

    return pgas_cuda(aim_launch(&aim, run->stream), "launching the aim of an FFT");
}

static penna_status follow(const struct pass *pass, const struct passage *passage, bool stores)
{
    const struct batch *batch = &pass->batch;
    const int64_t length =
        passage->map.form == FORM_SHUFFLED_IN && stores ? batch->lengths[0] / 2 + 1 : batch->lengths[0];
    const struct following following = {
        .map = passage->map,
        .bearings = pass->bearings,
        .elements = stores ? passage->out : passage->in,
        .count = (uint32_t)(passage->map.form == FORM_ARRAY ? cells_in(pass->extent)
                                                            : length * batch->inner * batch->outer),
        .stores = stores,
    };

    return pgas_cuda(follow_launch(&following, batch->single, passage->run->stream),
                     "launching a kernel beside cuFFT's");
}

penna_status pass_run(const struct pass *pass, const struct passage *passage)
{
    const struct map *map = &passage->map;
    const struct fft_call *fused = pass_find(pass, map);
    penna_status status = aim(pass, passage);

    if (status == PENNA_OK && map->loads && !fused)
        status = follow(pass, passage, false);
    if (status == PENNA_OK)
        status = fft_call_run(fused ? fused : passage->plain, passage->in, passage->out, passage->backward,
                              passage->work, passage->run->stream);
    if (status == PENNA_OK && map->stores && !(fused && stores_by_callback(map)))
        status = follow(pass, passage, true);
    return status;
}
