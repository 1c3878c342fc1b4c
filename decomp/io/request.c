#include "decomp/io/request.h"

#include "decomp/io/refusals.h"

#include <string.h>

static bool is_plain_text(const char *text)
{
    while ((unsigned char)*text >= ' ')
        text++;
    return !*text;
}

penna_status request_begin(struct request *request, const char *call)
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

penna_status request_agree(struct request *request, penna_status status)
{
    const penna_status agreed = context_agree(request->file->object.context, status, &request->signature);

    request->is_agreed = agreed == PENNA_OK;
    return agreed;
}

penna_status request_broadcast(const struct request *request, penna_status status, void *found, size_t bytes)
{
    struct pgas_group *group = file_group(request->file);

    status = pgas_agree(group, status);
    return status == PENNA_OK ? pgas_mpi_bcast(group, group->comm, 0, found, bytes) : status;
}

static void note_failure(const struct request *request, penna_status status)
{
    penna_file *file = request->file;
    const bool is_refusal =
        !request->has_written && (status == PENNA_INVALID_ARGUMENT || status == PENNA_MISMATCH);

    if (!is_refusal)
        pgas_error_keep(&file->write_error, status);
    else if ((request->is_dataset || file->options.raw) && file_group(file)->rank == 0)
        file_note_refusal(file, request->name);
}

penna_status request_finish(const struct request *request, penna_status status)
{
    penna_file *file = request->file;

    if (request->is_agreed)
        status = pgas_agree(file_group(file), status);
    if (status != PENNA_OK && request->is_agreed)
        pgas_describe("cannot %s \"%.100s\" in %.200s: %s", request->writes ? "write" : "read", request->name,
                      file->path, pgas_message());
    if (status != PENNA_OK && request->writes && file->writes)
        note_failure(request, status);
    if (status == PENNA_OK && request->writes)
        file_forget_refusal(file, request->name);
    return status;
}
