/* Attributes: numbers and text, which rank 0 gives and all ranks get. */
#include "decomp/io/request.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_ATTRIBUTE = 60000 }; /* bytes; HDF5's first format has 64 KiB for one, with its name */

static const int64_t largest_capacity = INT64_C(1) << 40;

static size_t bytes_of(const struct attribute *attribute)
{
    return (size_t)attribute->count * (attribute->type ? penna_type_size(attribute->type) : 1);
}

/** Local. */
static penna_status begin_numbers(struct request *request, const char *call, penna_type type)
{
    const penna_status status =
        require_range(request_begin(request, call), "type", type, PENNA_I64, PENNA_F32);

    pgas_signature_add(&request->signature, "type", "%d", type);
    return status;
}

/** Collective. Gives all ranks rank 0's count, and a copy of its values if it @p has_values. */
static penna_status share(const struct request *request, penna_status status, bool has_values,
                          struct attribute *attribute)
{
    int64_t words[] = {attribute->count, has_values};
    const void *first = attribute->values;

    attribute->values = NULL;
    status = request_broadcast(request, status, words, sizeof words);
    attribute->count = words[0];
    if (status != PENNA_OK || !words[1])
        return status;
    attribute->values = pgas_calloc(bytes_of(attribute) + 1, 1);
    if (attribute->values && first && file_group(request->file)->rank == 0)
        memcpy(attribute->values, first, bytes_of(attribute));
    return request_broadcast(request, attribute->values ? PENNA_OK : PENNA_NO_MEMORY, attribute->values,
                             bytes_of(attribute));
}

/** The XDMF file takes its time from the attribute of that name. */
static void note_time(const struct request *request, const struct attribute *attribute)
{
    struct xdmf *xdmf = &request->file->xdmf;
    const void *value = attribute->values;

    if (strcmp(request->name + strspn(request->name, "/"), "time") != 0 || attribute->count != 1 || !value)
        return;
    if (attribute->type == PENNA_F64)
        xdmf->time = *(const double *)value;
    else if (attribute->type == PENNA_F32)
        xdmf->time = (double)*(const float *)value;
    else if (attribute->type == PENNA_I64)
        xdmf->time = (double)*(const int64_t *)value;
    else if (attribute->type == PENNA_I32)
        xdmf->time = *(const int32_t *)value;
}

/** Collective. @p status is that of the caller's checks. */
static penna_status write_attribute(struct request *request, penna_status status, struct attribute attribute)
{
    penna_file *file = request->file;

    if (status == PENNA_OK && !file->options.raw && bytes_of(&attribute) > LARGEST_ATTRIBUTE)
        status =
            PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%zu bytes are more than an attribute's %d: write them as rows",
                      bytes_of(&attribute), LARGEST_ATTRIBUTE);
    status = request_agree(request, status);
    if (status != PENNA_OK)
        return request_finish(request, status);

    attribute.offset = file->position;
    status = share(request, file_make_room(file, (int64_t)bytes_of(&attribute)), true, &attribute);
    if (status == PENNA_OK && (file->is_collective || file_group(file)->rank == 0))
        status = file->store->write_attribute(file->state, request->name, &attribute);
    status = request_finish(request, status);
    if (status == PENNA_OK) {
        file_advance(file, (int64_t)bytes_of(&attribute));
        note_time(request, &attribute);
    }
    free(attribute.values);
    return status;
}

penna_status penna_file_write_attribute(penna_file *file, const char *name, penna_type type,
                                        const void *value)
{
    struct request request = {.file = file, .name = name, .writes = true};

    if (!file)
        return require(file, "file");

    const penna_status status = begin_numbers(&request, __func__, type);
    return write_attribute(
        &request, status == PENNA_OK ? require(value, "value") : status,
        (struct attribute){.type = type, .is_scalar = true, .count = 1, .values = (void *)(uintptr_t)value});
}

penna_status penna_file_write_numbers(penna_file *file, const char *name, penna_type type, int64_t count,
                                      const void *values)
{
    struct request request = {.file = file, .name = name, .writes = true};

    if (!file)
        return require(file, "file");

    const penna_status status =
        require_range(begin_numbers(&request, __func__, type), "count", count, 0, largest_capacity);
    return write_attribute(
        &request, status == PENNA_OK && count > 0 ? require(values, "values") : status,
        (struct attribute){.type = type, .count = count, .values = (void *)(uintptr_t)values});
}

penna_status penna_file_write_text(penna_file *file, const char *name, const char *text)
{
    struct request request = {.file = file, .name = name, .writes = true};

    if (!file)
        return require(file, "file");

    const penna_status status = request_begin(&request, __func__);
    return write_attribute(&request, status == PENNA_OK ? require(text, "text") : status,
                           (struct attribute){.is_scalar = true,
                                              .count = text ? (int64_t)strlen(text) : 0,
                                              .values = (void *)(uintptr_t)text});
}

/** Where the caller wants an attribute. */
struct target {
    penna_type type;
    int64_t capacity; /* of text, without its NUL */
    void *values;     /* NULL if only the count is wanted */
    int64_t *count;
    bool must_fill;
};

static penna_status check_count(const struct target *target, int64_t count)
{
    if (!target->values || count == target->capacity || (count < target->capacity && !target->must_fill))
        return PENNA_OK;
    if (target->type == 0)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "it has %lld bytes, and there is room for %lld",
                         (long long)count, (long long)target->capacity);
    return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "it holds %lld numbers, and the call takes %lld",
                     (long long)count, (long long)target->capacity);
}

/** Collective. @p status is that of the caller's checks. */
static penna_status read_attribute(struct request *request, penna_status status, struct target target)
{
    penna_file *file = request->file;
    struct attribute attribute = {
        .type = target.type, .count = target.values ? target.capacity : 0, .offset = file->position};

    if (status == PENNA_OK && !target.values && (!target.count || file->options.raw))
        status = require(target.values, target.type ? "values" : "text");
    pgas_signature_add(&request->signature, "capacity", "%lld", (long long)attribute.count);
    status = request_agree(request, status);
    if (status != PENNA_OK)
        return status;
    if (file_group(file)->rank == 0)
        status = file->store->read_attribute(file->state, request->name, &attribute);

    void *found = attribute.values;
    status = share(request, status, found != NULL, &attribute);
    if (status == PENNA_OK && target.count)
        *target.count = attribute.count;
    status = request_finish(request, status == PENNA_OK ? check_count(&target, attribute.count) : status);
    if (status == PENNA_OK && target.values && attribute.values) {
        memcpy(target.values, attribute.values, bytes_of(&attribute) + (target.type == 0));
        file_advance(file, (int64_t)bytes_of(&attribute));
    }
    free(attribute.values);
    free(found);
    return status;
}

penna_status penna_file_read_attribute(penna_file *file, const char *name, penna_type type, void *value)
{
    struct request request = {.file = file, .name = name};

    if (!file)
        return require(file, "file");

    const penna_status status = begin_numbers(&request, __func__, type);
    return read_attribute(&request, status == PENNA_OK ? require(value, "value") : status,
                          (struct target){type, 1, value, NULL, true});
}

penna_status penna_file_read_numbers(penna_file *file, const char *name, penna_type type, int64_t capacity,
                                     void *values, int64_t *count)
{
    struct request request = {.file = file, .name = name};

    if (!file)
        return require(file, "file");

    const penna_status status =
        require_range(begin_numbers(&request, __func__, type), "capacity", capacity, 0, largest_capacity);
    return read_attribute(&request, status, (struct target){type, capacity, values, count, !count});
}

penna_status penna_file_read_text(penna_file *file, const char *name, int64_t capacity, char *text,
                                  int64_t *length)
{
    struct request request = {.file = file, .name = name};

    if (!file)
        return require(file, "file");

    const penna_status status = require_range(request_begin(&request, __func__), "capacity", capacity,
                                              text != NULL, largest_capacity);
    return read_attribute(&request, status,
                          (struct target){0, status == PENNA_OK ? capacity - 1 : 0, text, length, false});
}
