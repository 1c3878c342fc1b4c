/* Datasets of one axis, of which each rank has any range. Those ranges are the bricks of a layout. */
#include "decomp/io/datasets.h"

#include <stdlib.h>

static penna_status check_no_part(const penna_dataset_options *options)
{
    for (int axis = 0; axis < 3; axis++)
        if (options->start[axis] != 0 || options->count[axis] != 0 || options->step[axis] > 1)
            return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "the options of rows have no start, count or step");
    return PENNA_OK;
}

/** Collective. Checks the arguments, and lists every rank's @p own rows in bricks that the caller frees. */
static penna_status validate(struct request *request, const char *call, const struct field *field,
                             struct box own, const penna_dataset_options *given,
                             penna_dataset_options *options, struct layout *layout)
{
    struct pgas_group *group = file_group(request->file);
    const int64_t element = max64(1, (int64_t)penna_type_size(field->type));
    penna_status status =
        dataset_read_options(request, request_begin(request, call), field->type, given, options);

    *layout = (struct layout){.tiling = {.dims = {0, 1, 1}, .parts = {group->size, 1}}, .order = {0, 1, 2}};
    status = require_range(status, "first", own.start[0], 0, MOST_CELLS);
    status = require_range(status, "count", own.extent[0], 0, MOST_LOCAL_BYTES / element);
    if (status == PENNA_OK)
        status = check_no_part(options);
    if (status == PENNA_OK) {
        layout->tiling.bricks = pgas_calloc((size_t)group->size, sizeof own);
        status = layout->tiling.bricks ? PENNA_OK : PENNA_NO_MEMORY;
    }
    status = dataset_agree(request, status, "rows", field->array,
                           status == PENNA_OK ? own.extent[0] * element : 0);
    return status == PENNA_OK
               ? pgas_mpi_allgather(group, group->comm, &own, layout->tiling.bricks, sizeof own)
               : status;
}

penna_status penna_file_write_rows(penna_file *file, const char *name, penna_type type, int64_t count,
                                   const void *rows, const penna_dataset_options *options)
{
    struct request request = {.file = file, .name = name, .writes = true, .is_dataset = true};
    struct layout layout;
    struct field field = {.layout = &layout, .type = type, .array = (char *)(uintptr_t)rows};
    penna_dataset_options known;

    if (!file)
        return require(file, "file");

    penna_status status =
        validate(&request, __func__, &field, (struct box){.extent = {count, 1, 1}}, options, &known, &layout);
    struct box *bricks = layout.tiling.bricks;
    for (int rank = 0; rank < file_group(file)->size && status == PENNA_OK && bricks; rank++) {
        bricks[rank].start[0] = layout.tiling.dims[0];
        layout.tiling.dims[0] += bricks[rank].extent[0];
    }
    field.part = whole_part(layout.tiling.dims);
    if (status == PENNA_OK)
        status = dataset_write(&request, &field, 1, &known);
    free(bricks);
    return request_finish(&request, status);
}

/** From the first row that any rank takes to the last. */
static struct part span_of(const struct tiling *tiling)
{
    int64_t first = INT64_MAX;
    int64_t end = 0;

    for (const struct box *brick = tiling->bricks; brick < tiling->bricks + tiling_ranks(tiling); brick++) {
        if (box_is_empty(brick))
            continue;
        first = min64(first, brick->start[0]);
        end = max64(end, brick->start[0] + brick->extent[0]);
    }
    first = min64(first, end);
    return (struct part){{first, 0, 0}, {1, 1, 1}, {end - first, 1, 1}};
}

/** Collective, with a local status. */
static penna_status read_rows(const struct request *request, struct layout *layout, struct field *field,
                              const penna_dataset_options *options)
{
    int64_t *dims = layout->tiling.dims;
    struct selection selection;
    struct dataset dataset;

    field->part = span_of(&layout->tiling);
    dims[0] = field->part.start[0] + field->part.count[0];

    penna_status status = dataset_open(request, field->type, dims, options, &dataset, &selection);
    for (int axis = 1; axis < 3 && status == PENNA_OK; axis++) {
        if (selection.part.count[0] != 1 || selection.axes[axis] < 0) /* as for a dataset of [n][1] */
            continue;
        selection.axes[0] = selection.axes[axis];
        selection.axes[axis] = -1;
        selection.part.count[0] = selection.part.count[axis];
        selection.part.count[axis] = 1;
    }
    if (status == PENNA_OK && (selection.part.count[1] != 1 || selection.part.count[2] != 1))
        status = PGAS_FAIL(PENNA_INVALID_ARGUMENT, "it is %s: choose a column by inner_axes and index",
                           dataset.described);
    if (status == PENNA_OK && selection.part.count[0] < dims[0])
        status = PGAS_FAIL(PENNA_INVALID_ARGUMENT, "it has %lld rows, and a rank needs %lld",
                           (long long)selection.part.count[0], (long long)dims[0]);
    selection.part = field->part;
    if (status == PENNA_OK)
        status = dataset_read(request, &dataset, &selection, field);
    return dataset_close(request->file, status);
}

penna_status penna_file_read_rows(penna_file *file, const char *name, penna_type type, int64_t first,
                                  int64_t count, void *rows, const penna_dataset_options *options)
{
    struct request request = {.file = file, .name = name};
    struct layout layout;
    struct field field = {.layout = &layout, .type = type, .array = rows};
    penna_dataset_options known;

    if (!file)
        return require(file, "file");

    penna_status status = validate(&request, __func__, &field, (struct box){{first, 0, 0}, {count, 1, 1}},
                                   options, &known, &layout);
    if (status == PENNA_OK && layout.tiling.bricks)
        status = read_rows(&request, &layout, &field, &known);
    free(layout.tiling.bricks);
    return request_finish(&request, status);
}
