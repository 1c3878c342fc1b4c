/* What is in a file: its datasets and attributes. */
#include "decomp/io/chunks.h"
#include "decomp/plan/plan.h"

#include <string.h>

enum { HDF5_CHUNK_BYTES = 1 << 20 };

/** One call on one dataset or attribute. */
struct request {
    penna_file *file;
    const char *name;
    bool writes;
    struct pgas_signature signature;
};

static bool is_plain_text(const char *text)
{
    while ((unsigned char)*text >= ' ')
        text++;
    return !*text;
}

/** Local. */
static penna_status begin(struct request *request, const char *call)
{
    const char *name = request->name;

    pgas_signature_begin(&request->signature, call);
    pgas_signature_add(&request->signature, "file", "number %lld", (long long)request->file->object.serial);
    if (!name || !*name || strlen(name) > LONGEST_NAME || !is_plain_text(name)) {
        request->name = "";
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "name must have 1 to %d bytes, and no control character",
                         LONGEST_NAME);
    }
    pgas_signature_add(&request->signature, "name", "\"%.60s\" (digest %llx)", name,
                       (unsigned long long)pgas_digest(name, strlen(name)));
    if (request->writes != request->file->writes)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "the file is open for %s",
                         request->writes ? "reading" : "writing");
    return PENNA_OK;
}

/** Collective. If the call got past its checks (@p started), agrees on the status and names what failed. */
static penna_status finish(const struct request *request, penna_status status, bool started)
{
    penna_file *file = request->file;

    if (started)
        status = pgas_agree(file_group(file), status);
    if (status != PENNA_OK && started)
        pgas_describe("cannot %s \"%.100s\" in %.200s: %s", request->writes ? "write" : "read", request->name,
                      file->path, pgas_message());
    if (request->writes)
        pgas_error_keep(&file->write_error, status);
    return status;
}

/** Collective. Checks the arguments on all ranks, and waits for work that may still use the array. */
static penna_status validate_field(struct request *request, const char *call, const penna_layout *layout,
                                   const struct field *field)
{
    penna_context *context = request->file->object.context;
    const size_t element = penna_type_size(field->type);
    penna_status status = begin(request, call);
    pgas_address address = 0;
    int64_t bytes = 0;

    context->platform.team.space->activate(&context->platform.team.device);
    pgas_signature_add(&request->signature, "type", "%d", field->type);
    if (status == PENNA_OK)
        status = plan_take_layout(layout, "layout", context, &request->signature);
    status = require_type(status, field->type);
    if (status == PENNA_OK)
        status = plan_array_bytes(field->layout, context->platform.group.rank, element, &bytes);
    if (status == PENNA_OK && bytes > 0 &&
        pgas_team_locate(&context->platform.team, field->array, (size_t)bytes, &address) != PENNA_OK)
        status = PGAS_FAIL(PENNA_INVALID_ARGUMENT, "array %s", pgas_message());
    status = context_agree(context, status, &request->signature);
    return status == PENNA_OK ? context_quiesce(context) : status;
}

/** Local. Keeps @p status, the caller's so far, if that is a failure. */
static penna_status close_dataset(const penna_file *file, penna_status status)
{
    struct pgas_error error = {0};

    pgas_error_keep(&error, status);
    if (file_can_close(file))
        pgas_error_keep(&error, file->store->close_dataset(file->state));
    return pgas_error_take(&error);
}

static penna_status write_dataset(penna_file *file, const char *name, const struct field *field)
{
    const size_t element = penna_type_size(field->type);
    const int compression = file->options.compression;
    struct dataset dataset = {.hdf5_chunk = {1, 1, 1}, .type = field->type};
    int64_t bytes = 0;

    memcpy(dataset.dims, field->layout->tiling.dims, sizeof dataset.dims);
    if (compression)
        chunk_grow(dataset.hdf5_chunk, dataset.dims, element, HDF5_CHUNK_BYTES);
    else
        bytes = min64(cells_in(dataset.dims), INT64_MAX / 2 / (int64_t)element) * (int64_t)element;

    penna_status status = pgas_agree(file_group(file), file_make_room(file, bytes));
    const int64_t before = file->bytes;
    if (status == PENNA_OK && file->is_open)
        status = file->store->create_dataset(file->state, name, &dataset, compression);
    status = pgas_agree(file_group(file), status);
    if (status == PENNA_OK)
        status = chunks_transfer(file, &dataset, field);
    file->bytes = max64(file->bytes, status == PENNA_OK ? before + bytes : 0);
    if (status == PENNA_OK && file_group(file)->rank == 0)
        status = xdmf_add(&file->xdmf, name, &dataset);
    return close_dataset(file, status);
}

penna_status penna_file_write(penna_file *file, const char *name, const penna_layout *layout, penna_type type,
                              const void *array)
{
    struct request request = {.file = file, .name = name, .writes = true};
    const struct field field = {layout ? &layout->layout : NULL, type, (char *)(uintptr_t)array};

    if (!file)
        return require(file, "file");

    const penna_status status = validate_field(&request, __func__, layout, &field);
    if (status != PENNA_OK || !layout)
        return finish(&request, status, false);
    return finish(&request, write_dataset(file, name, &field), true);
}

/** Collective. Broadcasts what rank 0 has @p found, unless some rank has failed. */
static penna_status broadcast(const penna_file *file, penna_status status, void *found, size_t bytes)
{
    status = pgas_agree(file_group(file), status);
    return status == PENNA_OK ? pgas_mpi_bcast(file_group(file), file_group(file)->comm, 0, found, bytes)
                              : status;
}

static penna_status open_dataset(const penna_file *file, const char *name, struct dataset *dataset)
{
    *dataset = (struct dataset){0};
    return broadcast(file, file->is_open ? file->store->open_dataset(file->state, name, dataset) : PENNA_OK,
                     dataset, sizeof *dataset);
}

static penna_status check_fit(const struct dataset *dataset, const struct field *field)
{
    const int64_t *dims = field->layout->tiling.dims;
    const penna_type stored = dataset->type;
    const bool widens = (stored == PENNA_F32 && field->type == PENNA_F64) ||
                        (stored == PENNA_C64 && field->type == PENNA_C128) ||
                        (stored == PENNA_I32 && field->type == PENNA_I64);
    char type[TYPE_NAME_BYTES];

    if (memcmp(dims, dataset->dims, sizeof dataset->dims) == 0 && (stored == field->type || widens))
        return PENNA_OK;
    return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "it is %s, and the array %lld x %lld x %lld %s",
                     dataset->described, (long long)dims[0], (long long)dims[1], (long long)dims[2],
                     type_name(field->type, type));
}

penna_status penna_file_read(penna_file *file, const char *name, const penna_layout *layout, penna_type type,
                             void *array)
{
    struct request request = {.file = file, .name = name};
    const struct field field = {layout ? &layout->layout : NULL, type, array};
    struct dataset dataset;

    if (!file)
        return require(file, "file");

    penna_status status = validate_field(&request, __func__, layout, &field);
    if (status != PENNA_OK || !layout)
        return status;
    status = open_dataset(file, name, &dataset);
    if (status == PENNA_OK)
        status = check_fit(&dataset, &field);
    if (status == PENNA_OK)
        status = chunks_transfer(file, &dataset, &field);
    return finish(&request, close_dataset(file, status), true);
}

penna_status penna_file_inspect(penna_file *file, const char *name, penna_dataset_info *info)
{
    struct request request = {.file = file, .name = name};
    struct dataset dataset;

    if (!file)
        return require(file, "file");

    penna_status status = begin(&request, __func__);
    if (status == PENNA_OK)
        status = INFO_WRITE(penna_dataset_info, info, &(penna_dataset_info){0});
    status = context_agree(file->object.context, status, &request.signature);
    if (status != PENNA_OK)
        return status;
    status = open_dataset(file, name, &dataset);
    if (status == PENNA_OK && dataset.type == 0)
        status =
            PGAS_FAIL(PENNA_UNSUPPORTED, "it is %s, which no array of Penna's can hold", dataset.described);
    status = finish(&request, close_dataset(file, status), true);

    const penna_dataset_info known = {.dims = {dataset.dims[0], dataset.dims[1], dataset.dims[2]},
                                      .type = dataset.type};
    return status == PENNA_OK ? INFO_WRITE(penna_dataset_info, info, &known) : status;
}

static penna_status validate_attribute(struct request *request, const char *call, penna_type type,
                                       const void *value)
{
    penna_status status = require_range(begin(request, call), "type", type, PENNA_I64, PENNA_F32);

    pgas_signature_add(&request->signature, "type", "%d", type);
    if (status == PENNA_OK)
        status = require(value, "value");
    return context_agree(request->file->object.context, status, &request->signature);
}

penna_status penna_file_write_attribute(penna_file *file, const char *name, penna_type type,
                                        const void *value)
{
    struct request request = {.file = file, .name = name, .writes = true};
    double first[2];

    if (!file)
        return require(file, "file");

    penna_status status = validate_attribute(&request, __func__, type, value);
    if (status != PENNA_OK || !value)
        return finish(&request, status, false);
    memcpy(first, value, penna_type_size(type));
    status = broadcast(file, file_make_room(file, 0), first, penna_type_size(type));
    if (status == PENNA_OK && file->is_open)
        status = file->store->write_attribute(file->state, name, type, first);
    return finish(&request, status, true);
}

penna_status penna_file_read_attribute(penna_file *file, const char *name, penna_type type, void *value)
{
    struct request request = {.file = file, .name = name};
    double found[2] = {0, 0};

    if (!file)
        return require(file, "file");

    penna_status status = validate_attribute(&request, __func__, type, value);
    if (status != PENNA_OK || !value)
        return status;
    if (file->is_open)
        status = file->store->read_attribute(file->state, name, type, found);
    status = finish(&request, broadcast(file, status, found, sizeof found), true);
    if (status == PENNA_OK)
        memcpy(value, found, penna_type_size(type));
    return status;
}
