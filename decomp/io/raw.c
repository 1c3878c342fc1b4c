/* The store of raw numbers, with no header. Its hyperslabs are contiguous. */
#include "decomp/io/raw.h"

#include "decomp/io/precision.h"
#include "decomp/io/store.h"
#include "pgas/base/file_limit.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct raw_file {
    int descriptor;
    bool writes;
    int64_t bytes; /* in one that is being read */
    struct dataset dataset;
};

penna_status raw_failure(void)
{
    return PGAS_FAIL(PENNA_SYSTEM_ERROR, "%s", strerror(errno));
}

penna_status raw_transfer(int descriptor, bool writes, void *data, int64_t bytes, int64_t offset)
{
    if (writes && pgas_check_file_size(offset + bytes, "it", PENNA_SYSTEM_ERROR) != PENNA_OK)
        return PENNA_SYSTEM_ERROR;
    for (int64_t done = 0; done < bytes;) {
        char *rest = (char *)data + done;
        const size_t left = (size_t)(bytes - done);
        const ssize_t moved = writes ? pwrite(descriptor, rest, left, offset + done)
                                     : pread(descriptor, rest, left, offset + done);

        if (moved == 0)
            return PGAS_FAIL(PENNA_SYSTEM_ERROR, "the file ends early");
        if (moved < 0 && errno != EINTR)
            return raw_failure();
        done += max64(0, moved);
    }
    return PENNA_OK;
}

/** A file that is to be written is there already, and empty. */
static penna_status raw_open(const char *path, bool create, MPI_Comm comm, void *own)
{
    struct raw_file *file = own;
    struct stat found;

    (void)comm;
    *file = (struct raw_file){
        .descriptor = open(path, (create ? O_WRONLY : O_RDONLY) | O_CLOEXEC | O_NONBLOCK), .writes = create};
    if (file->descriptor < 0 || fstat(file->descriptor, &found) != 0)
        return raw_failure();
    file->bytes = found.st_size;
    return S_ISREG(found.st_mode) ? PENNA_OK : PGAS_FAIL(PENNA_SYSTEM_ERROR, "it is not a regular file");
}

static penna_status raw_close(void *own)
{
    const struct raw_file *file = own;

    if (file->descriptor < 0)
        return PENNA_OK;

    const penna_status status = file->writes && fdatasync(file->descriptor) != 0 ? raw_failure() : PENNA_OK;
    close(file->descriptor);
    return status;
}

static penna_status check_length(const struct raw_file *file, int64_t offset, int64_t bytes)
{
    if (bytes <= file->bytes - offset)
        return PENNA_OK;
    return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "it takes %lld bytes from offset %lld, and the file has %lld",
                     (long long)bytes, (long long)offset, (long long)file->bytes);
}

static penna_status raw_create_dataset(void *own, const char *name, struct dataset *dataset, int compression)
{
    struct raw_file *file = own;

    (void)name;
    (void)compression;
    file->dataset = *dataset;
    return PENNA_OK;
}

static penna_status raw_open_dataset(void *own, const char *name, bool unpacks, struct dataset *dataset)
{
    struct raw_file *file = own;

    (void)name;
    (void)unpacks;
    file->dataset = *dataset;
    return check_length(file, dataset->offset, dataset_bytes(dataset));
}

static penna_status raw_close_dataset(void *file)
{
    (void)file;
    return PENNA_OK;
}

static penna_status raw_transfer_cells(void *own, bool writes, const struct hyperslab *slab, penna_type type,
                                       void *cells)
{
    const struct raw_file *file = own;
    const struct dataset *dataset = &file->dataset;
    const int64_t element = (int64_t)penna_type_size(dataset->type);
    const int64_t count = hyperslab_cells(slab);
    const int64_t offset = dataset->offset + hyperslab_offset(slab, dataset) * element;

    if (type == dataset->type)
        return raw_transfer(file->descriptor, writes, cells, count * element, offset);

    void *stored = pgas_calloc((size_t)count, (size_t)element);
    penna_status status = stored ? PENNA_OK : PENNA_NO_MEMORY;
    if (status == PENNA_OK && writes)
        status = copy_in_precision(stored, dataset->type, cells, type, count);
    if (status == PENNA_OK)
        status = raw_transfer(file->descriptor, writes, stored, count * element, offset);
    if (status == PENNA_OK && !writes)
        status = copy_in_precision(cells, type, stored, dataset->type, count);
    free(stored);
    return status;
}

static int64_t attribute_bytes(const struct attribute *attribute)
{
    return attribute->count * (attribute->type ? (int64_t)penna_type_size(attribute->type) : 1);
}

static penna_status raw_write_attribute(void *own, const char *name, const struct attribute *attribute)
{
    const struct raw_file *file = own;

    (void)name;
    return raw_transfer(file->descriptor, true, attribute->values, attribute_bytes(attribute),
                        attribute->offset);
}

static penna_status raw_read_attribute(void *own, const char *name, struct attribute *attribute)
{
    const struct raw_file *file = own;
    const int64_t bytes = attribute_bytes(attribute);
    const penna_status status = check_length(file, attribute->offset, bytes);

    (void)name;
    if (status != PENNA_OK)
        return status;
    attribute->values = pgas_calloc((size_t)bytes + 1, 1);
    return attribute->values
               ? raw_transfer(file->descriptor, false, attribute->values, bytes, attribute->offset)
               : PENNA_NO_MEMORY;
}

const struct store store_raw = {
    .state_bytes = sizeof(struct raw_file),
    .open = raw_open,
    .close = raw_close,
    .create_dataset = raw_create_dataset,
    .open_dataset = raw_open_dataset,
    .close_dataset = raw_close_dataset,
    .transfer = raw_transfer_cells,
    .write_attribute = raw_write_attribute,
    .read_attribute = raw_read_attribute,
};
