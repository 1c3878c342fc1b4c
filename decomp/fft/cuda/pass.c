#include "decomp/fft/cuda/pass.h"

#include "decomp/fft/cuda/kernels.h"
#include "pgas/memory/cuda_calls.h"

#include <string.h>

_Static_assert(offsetof(struct index_map, lines) + sizeof(struct lines) == sizeof(struct index_map),
               "a map has no padding");

penna_status pass_allocate(struct pass *pass, int64_t keys, size_t extra)
{
    const size_t bytes = sizeof(struct callback_args) + (size_t)keys * sizeof(struct destination) + extra;
    void *memory = pass->args;
    const penna_status status = memory ? PENNA_OK : pgas_space_cuda.allocate(PGAS_IN_SPACE, bytes, &memory);

    pass->args = memory;
    return status;
}

void pass_drop_unverified(struct pass *pass)
{
    while (pass->count > pass->verified)
        fft_call_release(&pass->fused[--pass->count].call);
}

void pass_release(struct pass *pass)
{
    pass->verified = 0;
    pass_drop_unverified(pass);
    pgas_space_cuda.release(PGAS_IN_SPACE, pass->args);
}

/** The map's index in `fused`, or `count` if it is not there. */
static int index_of(const struct pass *pass, const struct index_map *map)
{
    int index = 0;

    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the callbacks are made of these very bytes
    while (index < pass->count && memcmp(&pass->fused[index].map, map, sizeof *map) != 0)
        index++;
    return index;
}

penna_status pass_fuse(struct pass *pass, const struct index_map *map, int64_t most_work_bytes)
{
    if (index_of(pass, map) < pass->count || pass->count == MOST_FUSED)
        return PENNA_OK;

    struct fused_call *fused = &pass->fused[pass->count++];
    const bool to_real = pass->batch.real && map->loads;
    const penna_status status = fft_call_make(&fused->call, pass->batch, to_real, map, pass->args);

    fused->map = *map;
    if (fused->call.work_bytes > most_work_bytes)
        fft_call_release(&fused->call);
    return status;
}

const struct fft_call *pass_find(const struct pass *pass, const struct index_map *map)
{
    const int index = index_of(pass, map);

    return index < pass->verified && pass->fused[index].call.made ? &pass->fused[index].call : NULL;
}

/** Enqueues the kernel that writes the callback arguments: for the run's scatter map, or else for `to`. */
static penna_status enqueue_set_args(const struct pass *pass, const struct call_with_map *call)
{
    const struct fft_run *run = call->run;
    const struct scatter_map *scatter = scatter_map_of(run);
    const struct view *view = scatter ? &scatter->view : &run->to_view;
    const int *axes = call->axes;
    const struct set_args params = {
        .args = {run->from + run->from_view.offset * (int64_t)pass->element, call->first_line},
        .device_args = pass->args,
        .entries = scatter ? scatter->entries : NULL,
        .first = {view->offset, {(uint32_t)view->stride[axes[1]], (uint32_t)view->stride[axes[2]]}, 0},
        .key_stride = view->stride[axes[0]],
        .arrays = scatter ? run->arrays : NULL,
        .array = scatter ? run->array : run->to,
        .keys = call->map.stores ? (uint32_t)pass->extent[axes[0]] : 0,
        .element = (uint32_t)pass->element,
    };

    return pgas_cuda(set_args_launch(&params, run->stream), "setting the arguments of a cuFFT callback");
}

static penna_status enqueue_apply_map(const struct pass *pass, const struct call_with_map *call, bool stores)
{
    const struct batch *batch = &pass->batch;
    const int64_t length =
        call->map.form == FORM_SHUFFLED_IN && stores ? batch->lengths[0] / 2 + 1 : batch->lengths[0];
    const struct apply_map params = {
        .map = call->map,
        .args = pass->args,
        .elements = stores ? call->out : call->in,
        .count = (uint32_t)(call->map.form == FORM_ARRAY ? cells_in(pass->extent)
                                                         : length * batch->inner * batch->outer),
        .stores = stores,
    };

    return pgas_cuda(apply_map_launch(&params, batch->single, call->run->stream),
                     "launching a kernel beside cuFFT's");
}

penna_status pass_run(const struct pass *pass, const struct call_with_map *call)
{
    const struct index_map *map = &call->map;
    const struct fft_call *fused = pass_find(pass, map);
    penna_status status = enqueue_set_args(pass, call);

    if (status == PENNA_OK && map->loads && !fused)
        status = enqueue_apply_map(pass, call, false);
    if (status == PENNA_OK)
        status = fft_call_run(fused ? fused : call->plain, call->in, call->out, call->backward, call->work,
                              call->run->stream);
    if (status == PENNA_OK && map->stores && !(fused && stores_by_callback(map)))
        status = enqueue_apply_map(pass, call, true);
    return status;
}
