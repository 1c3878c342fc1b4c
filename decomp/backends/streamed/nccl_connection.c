#include "decomp/backends/streamed/nccl_connection.h"

#include "decomp/backends/streamed/nccl_memory.h"
#include "decomp/backends/streamed/progress.h"
#include "pgas/base/thread.h"
#include "pgas/memory/cuda_calls.h"

#include <stdlib.h>

struct connection {
    struct attachment attachment;
    const struct platform *platform;
    uint64_t *progress;
    uint64_t seen; /* the counter at the latest check, */
    double since;  /* and when that was first seen */
    ncclComm_t comm;
    pthread_t aborter;
    bool aborting;
    struct nccl_registry registry;
    struct pgas_error failure; /* so that it is not tried again for every plan */
};

static bool is_open(const struct connection *connection)
{
    return connection->comm && connection->failure.status == PENNA_OK;
}

static penna_status check_deadline(struct connection *connection)
{
    const double timeout = connection->platform->group.timeout;
    const double now = MPI_Wtime();
    const uint64_t progress = __atomic_load_n(connection->progress, __ATOMIC_RELAXED);

    if (progress != connection->seen) {
        connection->seen = progress;
        connection->since = MPI_Wtime();
    }
    if (progress % 2 == 0 || timeout == 0 || now - connection->since < timeout)
        return PENNA_OK;
    return PGAS_FAIL(PENNA_TIMED_OUT, "some rank did not join NCCL's transfer within %g s (PENNA_TIMEOUT)",
                     timeout);
}

static penna_status health(struct attachment *attachment)
{
    struct connection *connection = (struct connection *)attachment;
    ncclResult_t met = ncclSuccess;

    if (!is_open(connection))
        return PENNA_OK;
    nccl.ncclCommGetAsyncError(connection->comm, &met);
    return met == ncclSuccess || met == ncclInProgress ? check_deadline(connection) : nccl_check(met, "NCCL");
}

static void *abort_communicator(void *comm)
{
    nccl.ncclCommAbort(comm);
    return NULL;
}

/* An abort ends the kernels at once, but returns only once every graph that holds one is destroyed. */
static void abort_connection(struct attachment *attachment)
{
    struct connection *connection = (struct connection *)attachment;

    nccl_registry_close(&connection->registry, true);
    if (!connection->comm)
        return;
    connection->aborting = pgas_spawn(&connection->aborter, abort_communicator, connection->comm) == 0;
    if (!connection->aborting)
        abort_communicator(connection->comm);
    connection->comm = NULL;
}

static void disconnect(struct attachment *attachment, bool failed)
{
    struct connection *connection = (struct connection *)attachment;

    if (failed || !is_open(connection)) {
        abort_connection(attachment);
    } else {
        nccl_registry_close(&connection->registry, false);
        nccl.ncclCommDestroy(connection->comm);
    }
    if (connection->aborting)
        pthread_join(connection->aborter, NULL);
    connection->platform->team.space->release(PGAS_ON_HOST, connection->progress);
    free(connection);
}

static struct connection *connection_of(const struct platform *platform)
{
    struct attachment *attachment = platform->attachments;

    while (attachment && attachment->release != disconnect)
        attachment = attachment->next;
    return (struct connection *)attachment;
}

penna_status nccl_probe(const struct platform *platform)
{
    const struct connection *connection = connection_of(platform);

    if (platform->team.node.device_ranks > 1 && !getenv("NCCL_HOSTID"))
        return PGAS_FAIL(PENNA_UNSUPPORTED,
                         "NCCL refuses ranks that share a GPU, unless each has its own NCCL_HOSTID");
    if (connection && connection->failure.status != PENNA_OK)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "%s", connection->failure.message);
    return nccl_load();
}

/* A window that fails once the trial has passed may have aborted the communicator, which plans are using. */
static penna_status allocate_buffer(struct platform *platform, size_t bytes, void **memory)
{
    const penna_status status =
        nccl_memory_allocate(&connection_of(platform)->registry, &platform->group, bytes, memory);

    if (status == PENNA_SYSTEM_ERROR)
        pgas_group_fail_with(&platform->group, status, PGAS_UNKNOWN_RANK);
    return status;
}

static void release_buffer(struct platform *platform, void *memory)
{
    struct connection *connection = connection_of(platform);

    nccl_memory_release(connection ? &connection->registry : NULL, memory);
}

static const struct message_allocator allocator = {allocate_buffer, release_buffer};

static penna_status open_connection(struct connection *connection, struct pgas_group *group,
                                    enum nccl_registration most)
{
    ncclUniqueId id = {0};
    penna_status status = pgas_agree(
        group, group->rank == 0 ? nccl_check(nccl.ncclGetUniqueId(&id), "ncclGetUniqueId") : PENNA_OK);

    if (status == PENNA_OK)
        status = pgas_agree(group, pgas_mpi_bcast(group, group->comm, 0, &id, sizeof id));
    if (status == PENNA_OK)
        status = nccl_check(nccl.ncclCommInitRank(&connection->comm, group->size, id, group->rank),
                            "ncclCommInitRank");
    status = pgas_agree(group, status);
    return status == PENNA_OK ? nccl_registry_open(&connection->registry, group, connection->comm, most)
                              : status;
}

static penna_status make_counter(const struct platform *platform, uint64_t **progress)
{
    void *memory = NULL;
    const penna_status status = platform->team.space->allocate(PGAS_ON_HOST, sizeof **progress, &memory);

    if (status != PENNA_OK)
        return status;
    *progress = memory;
    **progress = 0;
    return pgas_cuda(progress_kernel_load(), "loading the progress kernel");
}

penna_status nccl_connect(struct platform *platform)
{
    struct pgas_group *group = &platform->group;

    if (connection_of(platform))
        return PENNA_OK;

    struct connection *connection = pgas_calloc(1, sizeof *connection);
    uint64_t *progress = NULL;
    penna_status status = pgas_agree(group, connection ? make_counter(platform, &progress) : PENNA_NO_MEMORY);
    if (status != PENNA_OK) {
        platform->team.space->release(PGAS_ON_HOST, progress);
        free(connection);
        return status;
    }

    const struct connection unopened = {
        .attachment = {platform->attachments, health, abort_connection, disconnect},
        .platform = platform,
        .progress = progress};
    *connection = unopened;
    platform->attachments = &connection->attachment;

    status = open_connection(connection, group, REGISTER_WINDOWS);
    if (status == PENNA_SYSTEM_ERROR && connection->registry.comm) { /* it was the trial of a window */
        nccl.ncclCommAbort(connection->comm);
        *connection = unopened;
        status = open_connection(connection, group, REGISTER_BUFFERS);
    }
    platform->allocator = status == PENNA_OK ? &allocator : NULL;
    pgas_error_keep(&connection->failure, status);
    return status == PENNA_SYSTEM_ERROR ? PENNA_UNSUPPORTED : status;
}

ncclComm_t nccl_communicator(const struct platform *platform)
{
    return connection_of(platform)->comm;
}

penna_status nccl_progress(const struct platform *platform, bool inside, void *stream)
{
    return pgas_cuda(progress_kernel_launch(connection_of(platform)->progress, inside, stream),
                     "launching the progress kernel");
}
