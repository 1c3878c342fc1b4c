#include "decomp/backends/streamed/nccl_connection.h"

#include "decomp/backends/streamed/nccl_memory.h"
#include "decomp/backends/streamed/progress.h"
#include "decomp/backends/watchdog.h"
#include "pgas/memory/cuda_calls.h"

#include <stdlib.h>
#include <unistd.h>

struct connection {
    struct attachment attachment;
    uint64_t *progress;
    uint64_t *kernels_progress; /* its address on the GPU */
    ncclComm_t comm;
    int exchanges;    /* that are prepared on it */
    bool is_on_trial; /* there were none when the latest plan came to it */
    struct nccl_registry registry;
    struct pgas_error failure; /* so that it is not tried again for every plan */
};

static penna_status health(struct attachment *attachment)
{
    ncclResult_t met = ncclSuccess;

    nccl.ncclCommGetAsyncError(((struct connection *)attachment)->comm, &met);
    return met == ncclInProgress ? PENNA_OK : nccl_check(met, "NCCL");
}

/* This ends the kernels at once, but returns only once every graph that holds one is destroyed. */
static void abort_connection(struct attachment *attachment)
{
    nccl.ncclCommAbort(((struct connection *)attachment)->comm);
}

static void close_communicator(struct connection *connection, bool failed)
{
    const bool is_aborted = watchdog_stop(&connection->attachment, failed);

    nccl_registry_close(&connection->registry, failed || is_aborted);
    if (connection->comm && !is_aborted)
        (failed ? nccl.ncclCommAbort : nccl.ncclCommDestroy)(connection->comm);
    connection->comm = NULL;
}

static void disconnect(struct attachment *attachment, bool failed)
{
    struct connection *connection = (struct connection *)attachment;

    close_communicator(connection, failed || connection->failure.status != PENNA_OK);
    if (connection->kernels_progress)
        cudaHostUnregister(connection->progress);
    free(connection->progress);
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
    struct connection *connection = connection_of(platform);
    penna_status status = pgas_agree(&platform->group, watchdog_enter(&connection->attachment));

    if (status == PENNA_OK)
        status = nccl_memory_allocate(&connection->registry, &platform->group, bytes, memory);
    watchdog_leave(&connection->attachment);
    if (status == PENNA_SYSTEM_ERROR)
        pgas_group_fail_with(&platform->group, status, PGAS_UNKNOWN_RANK);
    return status;
}

static void release_buffer(struct platform *platform, void *memory)
{
    struct connection *connection = connection_of(platform);

    if (connection && watchdog_enter(&connection->attachment) != PENNA_OK)
        nccl_registry_close(&connection->registry, true);
    nccl_memory_release(connection ? &connection->registry : NULL, memory);
    if (connection)
        watchdog_leave(&connection->attachment);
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

/* The page is the host's, so that the watchdog can still read it after cudaDeviceReset() or at exit. */
static penna_status make_counter(struct connection *connection)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    void *memory = NULL;

    if (posix_memalign(&memory, page, page) != 0)
        return PGAS_FAIL(PENNA_NO_MEMORY, "out of host memory for the progress counter");
    connection->progress = memory;
    *connection->progress = 0;

    penna_status status =
        pgas_cuda(cudaHostRegister(memory, page, cudaHostRegisterMapped), "cudaHostRegister");
    if (status != PENNA_OK)
        return status;
    status = pgas_cuda(cudaHostGetDevicePointer(&memory, memory, 0), "cudaHostGetDevicePointer");
    connection->kernels_progress = memory;
    return status == PENNA_OK ? pgas_cuda(progress_kernel_load(), "loading the progress kernel") : status;
}

static penna_status make_connection(struct platform *platform)
{
    struct pgas_group *group = &platform->group;
    struct connection *connection = pgas_calloc(1, sizeof *connection);
    penna_status status = pgas_agree(group, connection ? make_counter(connection) : PENNA_NO_MEMORY);

    if (status != PENNA_OK) {
        if (connection)
            disconnect(&connection->attachment, true);
        return status;
    }
    connection->attachment = (struct attachment){.next = platform->attachments,
                                                 .group = group,
                                                 .name = "NCCL",
                                                 .progress = connection->progress,
                                                 .health = health,
                                                 .abort = abort_connection,
                                                 .release = disconnect};
    platform->attachments = &connection->attachment;

    status = open_connection(connection, group, REGISTER_WINDOWS);
    if (status == PENNA_SYSTEM_ERROR && connection->registry.comm) { /* it was the trial of a window */
        close_communicator(connection, true);
        status = open_connection(connection, group, REGISTER_BUFFERS);
    }
    if (status == PENNA_OK)
        status = pgas_agree(group, watchdog_start(&connection->attachment));
    platform->allocator = status == PENNA_OK ? &allocator : NULL;
    pgas_error_keep(&connection->failure, status);
    return status == PENNA_SYSTEM_ERROR ? PENNA_UNSUPPORTED : status;
}

penna_status nccl_connect(struct platform *platform)
{
    const penna_status status = connection_of(platform) ? PENNA_OK : make_connection(platform);

    if (status == PENNA_OK)
        connection_of(platform)->is_on_trial = connection_of(platform)->exchanges == 0;
    return status;
}

ncclComm_t nccl_communicator(const struct platform *platform)
{
    return connection_of(platform)->comm;
}

struct attachment *nccl_attachment(const struct platform *platform)
{
    return &connection_of(platform)->attachment;
}

penna_status nccl_progress(const struct platform *platform, bool inside, void *stream)
{
    return pgas_cuda(progress_kernel_launch(connection_of(platform)->kernels_progress, inside, stream),
                     "launching the progress kernel");
}

void nccl_begin_warm_up(const struct platform *platform)
{
    if (connection_of(platform)->is_on_trial)
        watchdog_begin_trial(nccl_attachment(platform));
}

/* A failure ends the communicator, unless earlier plans need it and no rank has a kernel that would wait for
 * ever. A rank aborts before it tells its peers, since they may be waiting for it within NCCL. */
penna_status nccl_end_warm_up(struct platform *platform, penna_status posted, bool has_peers, void *stream)
{
    struct connection *connection = connection_of(platform);
    int64_t has_kernel = posted == PENNA_OK && has_peers;
    struct pgas_error error = {0};

    if (posted != PENNA_OK && connection->is_on_trial)
        watchdog_abort(&connection->attachment, posted);
    pgas_error_keep(&error, pgas_agree(&platform->group, posted));
    if (error.status == PENNA_OK)
        pgas_error_keep(&error, watchdog_wait(platform, stream));
    pgas_error_keep(&error, watchdog_end_trial(&connection->attachment));

    const penna_status status = pgas_agree(&platform->group, pgas_error_take(&error));
    if (status == PENNA_OK) {
        connection->exchanges++;
        return PENNA_OK;
    }
    pgas_error_keep(&connection->failure, status);
    pgas_error_keep(&error, status);
    if (connection->is_on_trial)
        close_communicator(connection, true);
    else if (pgas_agree_on_largest(&platform->group, PENNA_OK, &has_kernel, 1) == PENNA_OK && has_kernel)
        pgas_group_fail_with(&platform->group, status, PGAS_UNKNOWN_RANK);
    return pgas_error_take(&error);
}

void nccl_forget_exchange(const struct platform *platform)
{
    connection_of(platform)->exchanges--;
}
