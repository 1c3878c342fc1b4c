#include "decomp/io/datasets.h"

#include "decomp/io/precision.h"

#include <string.h>

enum { HDF5_CHUNK_BYTES = 1 << 20 };

static penna_status check_axes(const penna_dataset_options *options)
{
    penna_status status = require_range(PENNA_OK, "outer_axes", options->outer_axes, 0, MOST_AXES);

    status =
        require_range(status, "inner_axes", options->inner_axes, 0, MOST_AXES - (int64_t)options->outer_axes);
    for (int i = 0; i < MOST_AXES && status == PENNA_OK; i++) {
        if (options->index[i] < 0)
            return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "an index lies before the start of its axis");
        if (options->index[i] > 0 && i >= options->outer_axes + options->inner_axes)
            return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "index has more entries than outer_axes and inner_axes");
    }
    return status;
}

static penna_status check_stored(const struct request *request, penna_type type,
                                 const penna_dataset_options *options)
{
    const penna_type stored = options->stored;
    char name[TYPE_NAME_BYTES];

    if (stored == type || stored == single_of(type) || (!request->writes && type == single_of(stored)))
        return PENNA_OK;
    return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "stored must be the array's type, %s, or its single precision",
                     type_name(type, name));
}

penna_status dataset_read_options(struct request *request, penna_status status, penna_type type,
                                  const penna_dataset_options *given, penna_dataset_options *options)
{
    struct pgas_signature *signature = &request->signature;

    *options = (penna_dataset_options){0};
    pgas_signature_add(signature, "type", "%d", type);
    status = require_type(status, type);
    if (status == PENNA_OK)
        status = OPTIONS_READ(penna_dataset_options, given, options);
    options->stored = options->stored ? options->stored : type;
    status = require_ranges(status, "start", options->start, 0, INT64_MAX);
    status = require_ranges(status, "count", options->count, 0, INT64_MAX);
    status = require_ranges(status, "step", options->step, 0, INT64_MAX);
    status = require_range(status, "reserved", options->reserved, 0, 0);
    if (status == PENNA_OK)
        status = check_axes(options);
    if (status == PENNA_OK && (request->writes || request->file->options.raw))
        status = options->outer_axes + options->inner_axes == 0
                     ? check_stored(request, type, options)
                     : PGAS_FAIL(PENNA_INVALID_ARGUMENT, "outer_axes and inner_axes are for reading HDF5");
    signature_add_triple(signature, "start", options->start);
    signature_add_triple(signature, "count", options->count);
    signature_add_triple(signature, "step", options->step);
    pgas_signature_add(signature, "stored", "%d", options->stored);
    pgas_signature_add(signature, "convert and keep_packed", "%d and %d", options->convert != 0,
                       options->keep_packed != 0);
    pgas_signature_add(signature, "index", "of %d outer and %d inner axes (digest %llx)", options->outer_axes,
                       options->inner_axes,
                       (unsigned long long)pgas_digest(options->index, sizeof options->index));
    return status;
}

penna_status dataset_agree(struct request *request, penna_status status, const char *argument,
                           const void *array, int64_t bytes)
{
    penna_context *context = request->file->object.context;
    pgas_address address = 0;

    context->platform.team.space->activate(&context->platform.team.device);
    if (status == PENNA_OK && bytes > 0 &&
        pgas_team_locate(&context->platform.team, array, (size_t)bytes, &address) != PENNA_OK)
        status = PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%s %s", argument, pgas_message());
    status = request_agree(request, status);
    return status == PENNA_OK ? context_quiesce(context) : status;
}

penna_status dataset_close(const penna_file *file, penna_status status)
{
    struct pgas_error error = {0};

    pgas_error_keep(&error, status);
    if (file_can_close(file))
        pgas_error_keep(&error, file->store->close_dataset(file->state));
    return pgas_error_take(&error);
}

static struct dataset dense_dataset(const penna_file *file, const int64_t dims[3], int axes, penna_type type)
{
    struct dataset dataset = {
        .axes = axes, .type = type, .kind = cell_kind_of(type), .offset = file->position};
    int64_t chunk[] = {1, 1, 1};
    char name[TYPE_NAME_BYTES];

    chunk_grow(chunk, dims, penna_type_size(type), HDF5_CHUNK_BYTES);
    for (int axis = 0; axis < axes; axis++) {
        dataset.shape[axes - 1 - axis] = dims[axis];
        if (file->writes && file->options.compression && cells_in(dims) > 0)
            dataset.hdf5_chunk[axes - 1 - axis] = chunk[axis];
    }
    snprintf(dataset.described, sizeof dataset.described, "raw %s", type_name(type, name));
    return dataset;
}

penna_status dataset_write(struct request *request, const struct field *field, int axes,
                           const penna_dataset_options *options)
{
    penna_file *file = request->file;
    struct dataset dataset = dense_dataset(file, field->part.count, axes, options->stored);
    const struct selection all = selection_of_all(&dataset);
    const int64_t bytes = file->options.compression ? 0 : dataset_bytes(&dataset);
    penna_status status = pgas_agree(file_group(file), file_make_room(file, bytes));

    if (status == PENNA_OK && file->is_open)
        status = file->store->create_dataset(file->state, request->name, &dataset, file->options.compression);
    status = request_broadcast(request, status, &dataset.offset, sizeof dataset.offset);
    if (status != PENNA_OK)
        return dataset_close(file, status);

    request->has_written = true;
    file_advance(file, bytes);
    status = chunks_transfer(file, &dataset, &all, field);
    if (status == PENNA_OK && file_group(file)->rank == 0)
        status = xdmf_add(&file->xdmf, request->name, &dataset, field->layout->tiling.dims, &field->part);
    return dataset_close(file, status);
}

penna_status dataset_misfit(const struct dataset *dataset, const int64_t dims[3], penna_type type,
                            const char *advice)
{
    char name[TYPE_NAME_BYTES];

    return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "it is %s, and the array %lld x %lld x %lld %s%s",
                     dataset->described, (long long)dims[0], (long long)dims[1], (long long)dims[2],
                     type_name(type, name), advice);
}

static bool holds_exactly(penna_type type, const struct dataset *dataset, bool unpacks)
{
    return dataset->type == type || (dataset->type != 0 && dataset->type == single_of(type)) ||
           (dataset->type == PENNA_I32 && type == PENNA_I64) ||
           (unpacks && dataset->is_scaled && dataset->kind == CELL_INTEGER);
}

static bool can_convert(penna_type type, const struct dataset *dataset)
{
    const enum cell_kind kind = cell_kind_of(type);

    return kind != CELL_OTHER &&
           (dataset->kind == kind || (dataset->kind == CELL_INTEGER && kind == CELL_REAL));
}

penna_status dataset_open(const struct request *request, penna_type type, const int64_t dims[3],
                          const penna_dataset_options *options, struct dataset *dataset,
                          struct selection *selection)
{
    const penna_file *file = request->file;
    const bool unpacks = cell_kind_of(type) != CELL_INTEGER && !options->keep_packed;
    penna_status status = PENNA_OK;

    *dataset = dense_dataset(file, dims, 3, options->stored);
    if (file->is_open)
        status = file->store->open_dataset(file->state, request->name, unpacks, dataset);
    status = request_broadcast(request, status, dataset, sizeof *dataset);
    if (status == PENNA_OK)
        status = selection_find(dataset, options, type, selection);
    if (status != PENNA_OK)
        return status;

    const penna_type taken = selection->pair_axis < 0 ? type : real_part_of(type);
    if (holds_exactly(taken, dataset, unpacks && cell_kind_of(taken) == CELL_REAL) ||
        ((options->convert || file->options.raw) && can_convert(taken, dataset)))
        return PENNA_OK;
    return dataset_misfit(dataset, dims, type,
                          can_convert(taken, dataset) ? ", which needs the option convert" : "");
}

/** Local. */
static penna_status check_storage(const struct request *request, const struct selection *selection)
{
    const penna_file *file = request->file;
    const struct box all = {
        .extent = {selection->part.count[0], selection->part.count[1], selection->part.count[2]}};
    const struct hyperslab slab = selection_hyperslab(selection, &all);
    int64_t unwritten = 0;

    if (file_group(file)->rank != 0 || !file->store->check_storage || box_is_empty(&all))
        return PENNA_OK;

    const penna_status status = file->store->check_storage(file->state, &slab, &unwritten);
    if (status == PENNA_OK && unwritten > 0)
        pgas_warn("%lld of the %lld values read from \"%s\" in %s were never written, and are its fill value",
                  (long long)unwritten, (long long)hyperslab_cells(&slab), request->name, file->path);
    return status;
}

penna_status dataset_read(const struct request *request, const struct dataset *dataset,
                          const struct selection *selection, const struct field *field)
{
    penna_status status = pgas_agree(file_group(request->file), check_storage(request, selection));

    if (status == PENNA_OK && *dataset->doubt && file_group(request->file)->rank == 0)
        pgas_warn("\"%s\" in %s: %s", request->name, request->file->path, dataset->doubt);
    if (status == PENNA_OK)
        status = chunks_transfer(request->file, dataset, selection, field);
    if (status == PENNA_OK)
        file_advance(request->file, dataset_bytes(dataset));
    return status;
}

static penna_dataset_info describe(const struct dataset *dataset)
{
    penna_dataset_info info = {.type = dataset->type, .axes = dataset->axes};
    struct selection selection;

    if (dataset->is_scaled && dataset->kind == CELL_INTEGER)
        info.type = PENNA_F64;
    memcpy(info.shape, dataset->shape, sizeof info.shape);
    if (selection_find(dataset, &(penna_dataset_options){0}, info.type, &selection) == PENNA_OK)
        memcpy(info.dims, selection.part.count, sizeof info.dims);
    return info;
}

penna_status penna_file_inspect(penna_file *file, const char *name, penna_dataset_info *info)
{
    struct request request = {.file = file, .name = name};
    struct dataset dataset = {0};

    if (!file)
        return require(file, "file");

    penna_status status = request_begin(&request, __func__);
    if (status == PENNA_OK)
        status = INFO_WRITE(penna_dataset_info, info, &(penna_dataset_info){0});
    if (status == PENNA_OK && file->options.raw)
        status = PGAS_FAIL(PENNA_UNSUPPORTED, "a raw file does not say what it holds");
    status = request_agree(&request, status);
    if (status != PENNA_OK)
        return status;
    if (file_group(file)->rank == 0)
        status = file->store->open_dataset(file->state, name, true, &dataset);
    status = request_broadcast(&request, status, &dataset, sizeof dataset);

    const penna_dataset_info known = describe(&dataset);
    if (status == PENNA_OK && known.type == 0)
        status =
            PGAS_FAIL(PENNA_UNSUPPORTED, "it is %s, which no array of Penna's can hold%s", dataset.described,
                      dataset.kind == CELL_OTHER ? "" : " exactly; convert can read it");
    status = request_finish(&request, dataset_close(file, status));
    return status == PENNA_OK ? INFO_WRITE(penna_dataset_info, info, &known) : status;
}
