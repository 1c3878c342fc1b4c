/* Making, opening and closing files. */
#include "decomp/io/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { METADATA_BYTES = 64 << 10 }; /* more than any one call adds */

penna_status file_make_room(penna_file *file, int64_t bytes)
{
    struct stat written;

    if (!file->replacement.file)
        return PENNA_OK;
    if (fstat(fileno(file->replacement.file), &written) == 0)
        file->bytes = max64(file->bytes, written.st_size);
    return pgas_replacement_reserve(&file->replacement, file->bytes + bytes + METADATA_BYTES);
}

static penna_status close_store(penna_file *file)
{
    const bool closes = file_can_close(file);

    file->is_open = false;
    return closes ? file->store->close(file->state) : PENNA_OK;
}

static void release_file(struct object *object)
{
    penna_file *file = (penna_file *)object;

    if (file->needs_close && file_group(file)->rank == 0)
        pgas_warn("%s was not written, since penna_file_close() was not called", file->path);
    close_store(file);
    pgas_replacement_end(&file->replacement);
    free(file->xdmf.fields);
    free(file->state);
    free(file);
}

static penna_status read_options(const penna_file_options *given, penna_file *file,
                                 struct pgas_signature *signature)
{
    penna_file_options *options = &file->options;
    penna_status status = OPTIONS_READ(penna_file_options, given, options);

    status = require_range(status, "compression", options->compression, 0, 9);
    status = require_range(status, "reserved", options->reserved, 0, 0);
    for (int axis = 0; axis < 3 && status == PENNA_OK; axis++) {
        if (!isfinite(options->origin[axis]) || !isfinite(options->spacing[axis]))
            status = PGAS_FAIL(PENNA_INVALID_ARGUMENT, "origin[%d] or spacing[%d] is not finite", axis, axis);
        file->xdmf.origin[axis] = options->origin[axis];
        file->xdmf.spacing[axis] = options->spacing[axis] != 0 ? options->spacing[axis] : 1;
    }
    pgas_signature_add(signature, "compression", "%d", options->compression);
    pgas_signature_add(signature, "serial", "%d", options->serial != 0);
    return status;
}

/** Local. */
static penna_status prepare(penna_file *file, const char *path, const penna_file_options *options,
                            struct pgas_signature *signature)
{
    if (!path || !*path || strlen(path) >= sizeof file->path)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "path is NULL, empty or too long");
    memcpy(file->path, path, strlen(path));
    pgas_signature_add(signature, "path", "\"%.60s\" (digest %llx)", path,
                       (unsigned long long)pgas_digest(path, strlen(path)));

    const penna_status status = read_options(options, file, signature);
    if (status != PENNA_OK)
        return status;
    file->store = store_find();
    if (!file->store)
        return PENNA_UNSUPPORTED;
    file->state = pgas_calloc(1, file->store->state_bytes);
    return file->state ? PENNA_OK : PENNA_NO_MEMORY;
}

static penna_status open_store(penna_file *file, const char *path, MPI_Comm comm)
{
    file->is_open = true;
    return file->store->open(path, file->writes, comm, file->state);
}

/** Rank 0 tries the file first, since a parallel open says little of why it failed. */
static penna_status open_alone(penna_file *file, char name[PATH_MAX])
{
    penna_status status = file->writes ? pgas_replacement_begin(&file->replacement, file->path) : PENNA_OK;

    memcpy(name, file->writes ? file->replacement.temporary : file->path, PATH_MAX);
    if (status == PENNA_OK)
        status = file_make_room(file, 0);
    file->replacement.reserved = 0; /* creating it in the store empties it */
    return status == PENNA_OK ? open_store(file, name, MPI_COMM_NULL) : status;
}

/** Collective. Opens on all ranks the file that rank 0 has open as @p name, if all can see it. Readers do not
 * use MPI-IO: over Open MPI, HDF5 takes a failed read for the end of the file, and gives zeros. */
static penna_status open_on_all(penna_file *file, penna_status status, char name[PATH_MAX])
{
    struct pgas_group *group = file_group(file);

    status = pgas_agree(group, status);
    if (status == PENNA_OK)
        status = pgas_mpi_bcast(group, group->comm, 0, name, PATH_MAX);

    int64_t unseen = access(name, F_OK) != 0;
    status = pgas_agree_on_largest(group, status, &unseen, 1);
    if (status != PENNA_OK || unseen)
        return status;
    status = pgas_agree(group, close_store(file));
    file->shared = true;
    return status == PENNA_OK ? open_store(file, name, file->writes ? group->comm : MPI_COMM_NULL) : status;
}

/** Collective. Ranks that share a compressed HDF5 chunk would each rewrite it, so rank 0 writes those. */
static penna_status open_file(penna_file *file)
{
    struct pgas_group *group = file_group(file);
    char name[PATH_MAX] = "";
    penna_status status = group->rank == 0 ? open_alone(file, name) : PENNA_OK;

    if (group->size > 1 && !file->options.serial &&
        (!file->writes || (file->store->parallel && !file->options.compression)))
        status = open_on_all(file, status, name);
    status = pgas_agree(group, status == PENNA_OK ? file_make_room(file, 0) : status);
    if (status != PENNA_OK)
        return PGAS_FAIL(status, "cannot %s %s: %s", file->writes ? "write" : "read", file->path,
                         pgas_message());
    return PENNA_OK;
}

static penna_status make_file(const char *call, bool writes, penna_context *context, const char *path,
                              const penna_file_options *options, penna_file **file)
{
    struct pgas_signature signature;

    if (file)
        *file = NULL;
    if (!context)
        return require(context, "context");

    penna_file *made = pgas_calloc(1, sizeof *made);
    penna_status status = made ? require(file, "file") : PENNA_NO_MEMORY;
    pgas_signature_begin(&signature, call);
    if (made) {
        made->object = (struct object){.context = context, .release = release_file};
        made->writes = writes;
    }
    if (status == PENNA_OK)
        status = prepare(made, path, options, &signature);
    status = context_agree(context, status, &signature);
    if (status == PENNA_OK)
        status = open_file(made);
    if (status == PENNA_OK) {
        object_adopt(&made->object);
        made->needs_close = made->writes;
        *file = made;
    } else if (made) {
        struct pgas_error error = {0};

        pgas_error_keep(&error, status);
        release_file(&made->object);
        pgas_error_take(&error);
    }
    return status;
}

penna_status penna_file_create(penna_context *context, const char *path, const penna_file_options *options,
                               penna_file **file)
{
    return make_file(__func__, true, context, path, options, file);
}

penna_status penna_file_open(penna_context *context, const char *path, const penna_file_options *options,
                             penna_file **file)
{
    return make_file(__func__, false, context, path, options, file);
}

/** The XDMF file can be made again, so its failure costs a warning, and never the data. */
static void write_xdmf(const penna_file *file)
{
    struct pgas_replacement description = {0};
    char path[PATH_MAX + 8];

    xdmf_path(file->replacement.target, path);
    if (file->xdmf.count == 0) {
        unlink(path); /* it would describe the old file */
        return;
    }

    penna_status status = pgas_replacement_begin(&description, path);
    if (status == PENNA_OK) {
        xdmf_print(&file->xdmf, file->replacement.target, description.file);
        status = pgas_replacement_flush(&description);
    }
    if (status != PENNA_OK || pgas_replacement_commit(&description) != PENNA_OK)
        pgas_warn("%s could not be written: %s", path, pgas_message());
    pgas_replacement_end(&description);
}

static penna_status commit(penna_file *file)
{
    penna_status status = pgas_replacement_flush(&file->replacement);

    if (status == PENNA_OK)
        status = pgas_replacement_commit(&file->replacement);
    if (status == PENNA_OK && !file->options.no_xdmf)
        write_xdmf(file);
    return status;
}

penna_status penna_file_close(penna_file *file)
{
    struct pgas_error error = {0};
    struct pgas_signature signature;

    if (!file || !file->writes)
        return object_destroy((struct object *)file, __func__);

    struct pgas_group *group = file_group(file);
    file->needs_close = false;
    pgas_signature_begin(&signature, __func__);
    pgas_signature_add(&signature, "the object", "number %lld", (long long)file->object.serial);
    penna_status status = context_agree(file->object.context, PENNA_OK, &signature);
    if (status != PENNA_OK)
        return status;

    status = pgas_agree(group, close_store(file));
    if (file->write_error.status != PENNA_OK)
        status = pgas_error_take(&file->write_error);
    else if (status == PENNA_OK)
        status = pgas_agree(group, group->rank == 0 ? commit(file) : PENNA_OK);
    if (status != PENNA_OK)
        pgas_error_keep(&error, PGAS_FAIL(status, "%s was not written: %s", file->path, pgas_message()));
    pgas_error_keep(&error, object_destroy(&file->object, __func__));
    return pgas_error_take(&error);
}

penna_status penna_file_discard(penna_file *file)
{
    if (file)
        file->needs_close = false;

    return object_destroy((struct object *)file, __func__);
}
