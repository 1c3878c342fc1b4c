/* The CUDA copy engine: one launch for all the boxes and fields of a section. */
#include "decomp/copy/cuda.h"

#include "decomp/copy/engine.h"
#include "pgas/memory/cuda_calls.h"

#include <stdlib.h>
#include <string.h>

/* So that the tiles of all fields, and a grid's worth more, can be counted in 32 bits. */
static const int64_t most_tiles = INT32_MAX / PENNA_MAX_FIELDS;

static void cuda_release(void *compiled)
{
    struct tile_list *tiled = compiled;

    pgas_space_cuda.release(PGAS_IN_SPACE, tiled->memory);
    free(tiled->sections);
    free(tiled);
}

/** Fills in the host's image of the device's tables. */
static penna_status cut_into_tiles(const struct copy_list *list, struct tile_list *tiled)
{
    struct tile_box *boxes = (struct tile_box *)(tiled->sections + list->section_count);
    const struct tile_box *device_boxes =
        (struct tile_box *)((struct tile_section *)tiled->memory + list->section_count);
    size_t used = 0;

    tiled->unit = WIDEST_UNIT;
    for (size_t i = 0; i < list->count; i++)
        tiled->unit = tile_unit(&list->boxes[i], tiled->unit);
    for (size_t s = 0; s < list->section_count; s++) {
        const struct copy_section *section = &list->sections[s];
        const size_t first = used;
        int64_t tiles = 0;

        for (size_t i = section->first; i < section->end; i++, used++) {
            struct copy_box box = list->boxes[i];

            i += i + 1 < section->end && tile_pair(&box, &list->boxes[i + 1]);
            const int64_t count = tile_box_of(&box, tiled->unit, section->bytes, &boxes[used]);
            boxes[used].first = (uint32_t)tiles;
            tiles += count;
            boxes[used].end = (uint32_t)tiles;
            tiled->permutes |= boxes[used].permutes;
            tiled->converts |= box.conversion != CONVERT_NOTHING;
        }
        if (tiles > most_tiles)
            return PGAS_FAIL(PENNA_NO_MEMORY, "a copy of %lld bytes is more than any GPU holds",
                             (long long)section->bytes);
        tiled->sections[s] =
            (struct tile_section){device_boxes + first, (uint32_t)(used - first), (uint32_t)tiles};
    }
    return PENNA_OK;
}

static penna_status cuda_compile(struct copy_list *list, const struct pgas_device *device)
{
    const size_t bytes =
        list->section_count * sizeof(struct tile_section) + list->count * sizeof(struct tile_box);
    struct tile_list *tiled = pgas_calloc(1, sizeof *tiled);

    list->compiled = tiled;
    if (tiled)
        tiled->sections = pgas_calloc(1, bytes);
    if (!tiled || !tiled->sections)
        return PENNA_NO_MEMORY;

    penna_status status = pgas_space_cuda.allocate(PGAS_IN_SPACE, bytes, &tiled->memory);
    if (status == PENNA_OK)
        status = cut_into_tiles(list, tiled);
    if (status == PENNA_OK)
        status = pgas_transfer(device, tiled->memory, tiled->sections, bytes);
    return status == PENNA_OK ? pgas_cuda(copy_kernels_load(tiled), "loading the copy kernels") : status;
}

static penna_status cuda_run(const struct copy_list *list, const struct copy_run *run)
{
    const struct tile_list *tiled = list->compiled;
    struct copy_launch launch = {
        .section = tiled->sections[run->section], .call_failed = run->call_failed, .fields = run->fields};

    memcpy(launch.from, run->from, (size_t)run->fields * sizeof *run->from);
    memcpy(launch.to, run->to, (size_t)run->fields * sizeof *run->to);
    return pgas_cuda(copy_kernel_launch(tiled, &launch, run->stream), "launching a copy");
}

static penna_status cuda_add(const struct sums_run *run, void *stream)
{
    return pgas_cuda(sums_kernel_launch(run, stream), "launching the sums");
}

static penna_status cuda_load_indexed(void)
{
    return pgas_cuda(index_kernels_load(), "loading the kernels for index lists");
}

static penna_status cuda_copy_indexed(const struct indexed_copy *run, void *stream)
{
    return pgas_cuda(indexed_copy_launch(run, stream), "launching a copy by index");
}

static penna_status cuda_add_indexed(const struct indexed_sums *run, void *stream)
{
    return pgas_cuda(indexed_sums_launch(run, stream), "launching the sums");
}

static penna_status cuda_find_outside(const struct outside_search *run, void *stream)
{
    return pgas_cuda(outside_search_launch(run, stream), "launching a search of positions");
}

static const struct index_kernels index_kernels_cuda = {
    .load = cuda_load_indexed,
    .copy = cuda_copy_indexed,
    .add = cuda_add_indexed,
    .find_outside = cuda_find_outside,
};

const struct copy_engine copy_engine_cuda = {
    .name = "cuda",
    .needs = "a GPU",
    .compile = cuda_compile,
    .release = cuda_release,
    .run = cuda_run,
    .add = cuda_add,
    .indexed = &index_kernels_cuda,
};
