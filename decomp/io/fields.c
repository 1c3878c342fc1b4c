/* The datasets of fields, and of their parts. */
#include "decomp/io/datasets.h"
#include "decomp/plan/plan.h"

#include <string.h>

/** Collective. Checks the arguments on all ranks, and completes the @p field. */
static penna_status validate(struct request *request, const char *call, const penna_layout *layout,
                             const penna_dataset_options *given, penna_dataset_options *options,
                             struct field *field)
{
    const penna_context *context = request->file->object.context;
    penna_status status =
        dataset_read_options(request, request_begin(request, call), field->type, given, options);
    int64_t bytes = 0;

    if (status == PENNA_OK)
        status = plan_take_layout(layout, "layout", context, &request->signature);
    if (status == PENNA_OK && layout) {
        field->layout = &layout->layout;
        field->part = whole_part(field->layout->tiling.dims);
        status = plan_array_bytes(field->layout, context->platform.group.rank, penna_type_size(field->type),
                                  &bytes);
    }
    return dataset_agree(request, status, "array", field->array, bytes);
}

static penna_status write_field(const char *call, struct request *request, const penna_layout *layout,
                                struct field field, const penna_dataset_options *given)
{
    penna_dataset_options options;

    if (!request->file)
        return require(request->file, "file");

    penna_status status = validate(request, call, layout, given, &options, &field);
    if (status == PENNA_OK && field.layout)
        status = part_choose(&options, field.layout->tiling.dims, &field.part);
    return request_finish(request, status == PENNA_OK ? dataset_write(request, &field, 3, &options) : status);
}

penna_status penna_file_write(penna_file *file, const char *name, const penna_layout *layout, penna_type type,
                              const void *array)
{
    struct request request = {.file = file, .name = name, .writes = true, .is_dataset = true};

    return write_field(__func__, &request, layout,
                       (struct field){.type = type, .array = (char *)(uintptr_t)array}, NULL);
}

penna_status penna_file_write_part(penna_file *file, const char *name, const penna_layout *layout,
                                   penna_type type, const void *array, const penna_dataset_options *options)
{
    struct request request = {.file = file, .name = name, .writes = true, .is_dataset = true};

    return write_field(__func__, &request, layout,
                       (struct field){.type = type, .array = (char *)(uintptr_t)array}, options);
}

/** Narrows the @p selection to the part that the options take, which must be as large as the field. */
static penna_status select_part(const struct dataset *dataset, const penna_dataset_options *options,
                                const struct field *field, struct selection *selection)
{
    const struct part all = selection->part;
    const int64_t *count = selection->part.count;
    const penna_status status = part_choose(options, all.count, &selection->part);
    char advice[128] = "";

    if (status != PENNA_OK || memcmp(count, field->part.count, sizeof all.count) == 0)
        return status;
    if (memcmp(count, all.count, sizeof all.count) != 0 || options->outer_axes + options->inner_axes > 0)
        snprintf(advice, sizeof advice, "; the options take %lld x %lld x %lld", (long long)count[0],
                 (long long)count[1], (long long)count[2]);
    return dataset_misfit(dataset, field->part.count, field->type, advice);
}

static penna_status read_field(const char *call, struct request *request, const penna_layout *layout,
                               struct field field, const penna_dataset_options *given)
{
    penna_dataset_options options;
    struct selection selection;
    struct dataset dataset;

    if (!request->file)
        return require(request->file, "file");

    penna_status status = validate(request, call, layout, given, &options, &field);
    if (status != PENNA_OK)
        return status;
    status = dataset_open(request, field.type, field.part.count, &options, &dataset, &selection);
    if (status == PENNA_OK)
        status = select_part(&dataset, &options, &field, &selection);
    if (status == PENNA_OK)
        status = dataset_read(request, &dataset, &selection, &field);
    return request_finish(request, dataset_close(request->file, status));
}

penna_status penna_file_read(penna_file *file, const char *name, const penna_layout *layout, penna_type type,
                             void *array)
{
    struct request request = {.file = file, .name = name};

    return read_field(__func__, &request, layout, (struct field){.type = type, .array = array}, NULL);
}

penna_status penna_file_read_part(penna_file *file, const char *name, const penna_layout *layout,
                                  penna_type type, void *array, const penna_dataset_options *options)
{
    struct request request = {.file = file, .name = name};

    return read_field(__func__, &request, layout, (struct field){.type = type, .array = array}, options);
}
