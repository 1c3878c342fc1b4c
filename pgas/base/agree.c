#include "pgas/base/agree.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char rank_prefix[] = "on rank ";

void pgas_signature_begin(struct pgas_signature *signature, const char *call)
{
    signature->text[0] = '\0';
    pgas_signature_add(signature, "the call", "%s", call);
}

void pgas_signature_add(struct pgas_signature *signature, const char *name, const char *format, ...)
{
    const size_t used = strlen(signature->text);
    char value[96];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    snprintf(signature->text + used, sizeof signature->text - used, "%s%s%s\n", name ? name : "",
             name ? "\t" : "", value);
}

uint64_t pgas_digest(const void *data, size_t bytes)
{
    uint64_t digest = UINT64_C(0xcbf29ce484222325); /* FNV-1a */

    for (size_t i = 0; i < bytes; i++)
        digest = (digest ^ ((const unsigned char *)data)[i]) * UINT64_C(0x100000001b3);
    return digest;
}

/** Broadcasts @p root's @p error. A message that has been broadcast before keeps the rank that it names. */
static penna_status broadcast_error(struct pgas_group *group, int root, struct pgas_error *error)
{
    const penna_status status = pgas_mpi_bcast(group, group->comm, root, error, sizeof *error);

    if (status != PENNA_OK)
        return status;
    if (error->status == PENNA_TIMED_OUT)
        pgas_group_fail(group, PGAS_UNKNOWN_RANK);
    if (strncmp(error->message, rank_prefix, strlen(rank_prefix)) == 0)
        return pgas_error_take(error);
    return PGAS_FAIL(error->status, "%s%d: %s", rank_prefix, root, error->message);
}

/** Names the first line on which @p mine differs from rank 0's @p theirs. */
static penna_status compare_signatures(const char *mine, const char *theirs)
{
    size_t line = 0;

    if (strcmp(mine, theirs) == 0)
        return PENNA_OK;
    for (size_t i = 0; mine[i] == theirs[i]; i++)
        if (mine[i] == '\n')
            line = i + 1;
    mine += line;
    theirs += line;
    if (!*mine || !*theirs)
        return PGAS_FAIL(PENNA_MISMATCH, "this rank and rank 0 are in different calls");
    if (!strchr(mine, '\t') || !strchr(theirs, '\t'))
        return PGAS_FAIL(PENNA_MISMATCH, "the ranks disagree: here %.*s, and on rank 0 %.*s",
                         (int)strcspn(mine, "\n"), mine, (int)strcspn(theirs, "\n"), theirs);

    const char *my_value = strchr(mine, '\t') + 1;
    const char *their_value = strchr(theirs, '\t') + 1;
    return PGAS_FAIL(PENNA_MISMATCH, "the ranks disagree: %.*s is %.*s here, and %.*s on rank 0",
                     (int)strcspn(mine, "\t"), mine, (int)strcspn(my_value, "\n"), my_value,
                     (int)strcspn(their_value, "\n"), their_value);
}

/** One reduction. Sets @p differ if no rank has failed but their texts are not all the same. */
static penna_status reduce_status(struct pgas_group *group, penna_status status, const char *text,
                                  bool *differ)
{
    const int64_t digest = (int64_t)(pgas_digest(text, strlen(text)) >> 1);
    struct pgas_error error = {0};

    pgas_error_keep(&error, status);
    pgas_error_keep(&error, pgas_group_health(group));
    if (group->abandoned)
        return pgas_error_take(&error);

    int64_t words[] = {error.status == PENNA_OK ? group->size : group->rank, digest, -digest};
    status = pgas_mpi_least(group, words, 3);
    if (status != PENNA_OK)
        return status;
    if (words[0] < group->size)
        return broadcast_error(group, (int)words[0], &error);
    *differ = words[1] != -words[2];
    return PENNA_OK;
}

penna_status pgas_agreed_status(struct pgas_group *group, penna_status status,
                                const struct pgas_signature *signature)
{
    const char *text = signature ? signature->text : "";
    const penna_status running = pgas_check_mpi();
    bool differ = false;

    if (running != PENNA_OK)
        return running;
    status = reduce_status(group, status, text, &differ);
    if (status != PENNA_OK || !differ)
        return status;

    struct pgas_signature first = {0};
    memcpy(first.text, text, strlen(text));
    status = pgas_mpi_bcast(group, group->comm, 0, &first, sizeof first);
    if (status == PENNA_OK)
        status = compare_signatures(text, first.text);
    return reduce_status(group, status, "", &differ);
}

penna_status pgas_sendrecv_parts(struct pgas_group *group, penna_status status, const int ranks[],
                                 size_t count, void *parts, size_t bytes)
{
    MPI_Request *requests = status == PENNA_OK ? pgas_calloc(2 * count, sizeof(MPI_Request)) : NULL;
    char *mine = parts;

    status = pgas_agree(group, status == PENNA_OK && !requests ? PENNA_NO_MEMORY : status);
    for (size_t i = 0; i < count && status == PENNA_OK; i++) {
        int result = MPI_Irecv(mine + (count + i) * bytes, (int)bytes, MPI_BYTE, ranks[i], PGAS_TAG_SET_UP,
                               group->comm, &requests[i]);

        if (result == MPI_SUCCESS)
            result = MPI_Isend(mine + i * bytes, (int)bytes, MPI_BYTE, ranks[i], PGAS_TAG_SET_UP, group->comm,
                               &requests[count + i]);
        status = pgas_mpi(result, "sending to a peer");
    }
    if (status == PENNA_OK)
        status = pgas_mpi_waitall(group, (int)(2 * count), requests);
    free(requests);
    return status;
}
