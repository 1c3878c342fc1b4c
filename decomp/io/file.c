/* Making, opening and closing files. */
#include "decomp/io/file.h"

#include "decomp/io/refusals.h"
#include "decomp/io/series.h"

#include <linux/magic.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

enum {
    METADATA_BYTES = 64 << 10, /* more than any one call adds */
    BACKGROUND_BYTES = 1 << 30
};

penna_status file_make_room(penna_file *file, int64_t bytes)
{
    struct stat written;

    if (!file->replacement.file)
        return PENNA_OK;
    if (!file->options.raw && fstat(fileno(file->replacement.file), &written) == 0)
        file->bytes = max64(file->bytes, written.st_size);
    bytes += file->options.raw ? file->position : file->bytes + METADATA_BYTES;
    /* fallocate() would wait for the threads' writes. */
    return file->background ? pgas_replacement_check_room(&file->replacement, bytes)
                            : pgas_replacement_reserve(&file->replacement, bytes);
}

void file_advance(penna_file *file, int64_t bytes)
{
    if (!file->options.raw) {
        file->bytes += file->writes ? bytes : 0;
        return;
    }
    file->position += bytes;
    file->bytes = max64(file->bytes, file->position);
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
    background_stop(file->background);
    close_store(file);
    pgas_replacement_end(&file->replacement);
    xdmf_release(&file->xdmf);
    free(file->refused);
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
    status = require_range(status, "background_bytes", options->background_bytes, 0, INT64_MAX);
    if (status == PENNA_OK && file->writes && options->compression && (options->raw || options->background))
        status =
            PGAS_FAIL(PENNA_INVALID_ARGUMENT, "compression excludes raw and background, since HDF5 does it");
    if (status == PENNA_OK && options->series &&
        snprintf(file->series, sizeof file->series, "%s", options->series) >= (int)sizeof file->series)
        status = PGAS_FAIL(PENNA_INVALID_ARGUMENT, "series is too long");
    options->series = NULL; /* which the caller need not keep */
    file->xdmf.is_raw = options->raw;
    file->xdmf.time = NAN;
    for (int axis = 0; axis < 3 && status == PENNA_OK; axis++) {
        if (!isfinite(options->origin[axis]) || !isfinite(options->spacing[axis]))
            status = PGAS_FAIL(PENNA_INVALID_ARGUMENT, "origin[%d] or spacing[%d] is not finite", axis, axis);
        file->xdmf.origin[axis] = options->origin[axis];
        file->xdmf.spacing[axis] = options->spacing[axis] != 0 ? options->spacing[axis] : 1;
    }
    pgas_signature_add(signature, "compression", "%d", options->compression);
    pgas_signature_add(signature, "serial", "%d", options->serial != 0);
    pgas_signature_add(signature, "raw", "%d", options->raw != 0);
    pgas_signature_add(signature, "background", "%d", options->background != 0);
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
    file->store = file->options.raw ? &store_raw : store_find();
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

/** NFS may lose what two nodes write to one page, unless they lock it as MPI-IO does. */
static bool could_lose_writes(const penna_file *file, const char *name)
{
    struct statfs system;

    return file->writes && (file->options.raw || file->options.background) && statfs(name, &system) == 0 &&
           system.f_type == NFS_SUPER_MAGIC;
}

/** Collective. Opens on all ranks the file that rank 0 has open as @p name, if all can see it. Readers do not
 * use MPI-IO: over Open MPI, HDF5 takes a failed read for the end of the file, and gives zeros. */
static penna_status open_on_all(penna_file *file, penna_status status, char name[PATH_MAX])
{
    struct pgas_group *group = file_group(file);

    status = pgas_agree(group, status);
    if (status == PENNA_OK)
        status = pgas_mpi_bcast(group, group->comm, 0, name, PATH_MAX);

    int64_t unseen = access(name, F_OK) != 0 || could_lose_writes(file, name);
    status = pgas_agree_on_largest(group, status, &unseen, 1);
    if (status != PENNA_OK || unseen)
        return status;
    file->shared = true;
    if (file->writes && file->options.background) /* the others only put cells where rank 0 has made room */
        return PENNA_OK;
    status = pgas_agree(group, close_store(file));
    file->is_collective = file->writes && file->store->parallel;
    return status == PENNA_OK ? open_store(file, name, file->is_collective ? group->comm : MPI_COMM_NULL)
                              : status;
}

/** Ranks that share a compressed HDF5 chunk would each rewrite it, so rank 0 writes those. */
static bool can_share(const penna_file *file)
{
    const penna_file_options *options = &file->options;

    return !options->serial && (!file->writes || options->raw || options->background ||
                                (file->store->parallel && !options->compression));
}

/** Collective. */
static penna_status open_file(penna_file *file)
{
    struct pgas_group *group = file_group(file);
    const int64_t bound = file->options.background_bytes;
    char name[PATH_MAX] = "";
    penna_status status = group->rank == 0 ? open_alone(file, name) : PENNA_OK;

    if (group->size > 1 && can_share(file))
        status = open_on_all(file, status, name);
    if (status == PENNA_OK && file->writes && file->options.background && (file->shared || group->rank == 0))
        status = background_start(name, bound ? bound : BACKGROUND_BYTES, &file->background);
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

penna_status penna_file_seek(penna_file *file, int64_t offset)
{
    struct pgas_signature signature;

    if (!file)
        return require(file, "file");

    penna_status status = require_range(PENNA_OK, "offset", offset, 0, INT64_MAX / 2);
    if (!file->options.raw)
        status = PGAS_FAIL(PENNA_INVALID_ARGUMENT, "only a raw file has offsets");
    pgas_signature_begin(&signature, __func__);
    pgas_signature_add(&signature, "file", "number %lld", (long long)file->object.serial);
    pgas_signature_add(&signature, "offset", "%lld", (long long)offset);
    if (status == PENNA_OK && offset < file->bytes) /* or an earlier write could land on a later one */
        background_wait(file->background);
    status = context_agree(file->object.context, status, &signature);
    if (status == PENNA_OK)
        file->position = offset;
    return status;
}

/** The XDMF file can be made again, so its failure costs a warning, and never the data. */
static void write_xdmf(const penna_file *file)
{
    struct pgas_replacement description = {0};
    char path[PATH_MAX + 8];

    xdmf_path(file->replacement.target, path);
    if (xdmf_count_grids(&file->xdmf) == 0) {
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
    penna_status status = file_check_refusals(file);

    if (status == PENNA_OK)
        status = pgas_replacement_flush(&file->replacement);
    if (status == PENNA_OK)
        status = pgas_replacement_commit(&file->replacement);
    if (status == PENNA_OK)
        xdmf_check_coordinates(&file->xdmf, file->path);
    if (status == PENNA_OK && !file->options.no_xdmf)
        write_xdmf(file);
    if (status == PENNA_OK && *file->series &&
        series_add(file->series, &file->xdmf, file->replacement.target) != PENNA_OK)
        pgas_warn("%s could not be added to %s: %s", file->path, file->series, pgas_message());
    return status;
}

/** Collective. HDF5 has yet to write its own bytes, so it gets room for them: that of the cells, if they are
 * lost. */
static penna_status finish_background(penna_file *file)
{
    struct pgas_error error = {0};

    pgas_error_keep(&error, pgas_agree(file_group(file), background_wait(file->background)));
    background_stop(file->background);
    file->background = NULL;
    if (error.status == PENNA_OK && !file->options.raw)
        pgas_error_keep(&error, pgas_agree(file_group(file), file_make_room(file, 0)));
    if (error.status != PENNA_OK && file->replacement.file)
        pgas_error_keep(&error, ftruncate(fileno(file->replacement.file), 0) == 0 ? PENNA_OK
                                                                                  : pgas_errno("ftruncate"));
    return pgas_error_take(&error);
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

    pgas_error_keep(&error, file->options.background ? finish_background(file) : PENNA_OK);
    pgas_error_keep(&error, pgas_agree(group, close_store(file)));
    status = pgas_error_take(&error);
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
