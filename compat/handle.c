#include "compat/handle.h"

#include <stdlib.h>

/** Collective. A rank that took its GPU's arrays for the host's would crash, so they all have one,
 *  or none. */
static penna_status choose_space(cudecompHandle_t handle)
{
    const struct pgas_space *gpu = support_find_gpu();
    bool any_gpu = gpu != NULL;
    penna_status status = support_any(&handle->group, &any_gpu);

    if (status == PENNA_OK && any_gpu && !gpu)
        status = PGAS_FAIL(PENNA_NO_MEMORY, "there is no GPU, and other ranks have one");
    handle->space = gpu ? gpu : &pgas_space_host;
    return pgas_agree(&handle->group, status);
}

/** Collective, once there is a context, which checks the settings. */
static penna_status learn_mapping(cudecompHandle_t handle)
{
    penna_context_info info = {.size = sizeof info};
    penna_status status = from_penna(penna_context_query(handle->context, &info));
    struct pgas_signature signature;

    note_call(&signature, "cudecompInit");
    handle->settings = compat_settings_read(&signature);
    handle->first_mapped = calloc((size_t)info.ranks, sizeof *handle->first_mapped);
    if (!handle->first_mapped)
        status = SUPPORT_NO_HOST_MEMORY;
    status = pgas_agree_on(&handle->group, status, &signature);
    if (status != PENNA_OK)
        return status;
    return pgas_mpi_allgather(&handle->group, handle->group.comm, &info.first_mapped, handle->first_mapped,
                              sizeof info.first_mapped);
}

/** Collective. */
static penna_status open_context(cudecompHandle_t handle)
{
    penna_status status = choose_space(handle);

    handle->reports = compat_setting_report();
    if (status == PENNA_OK)
        status = support_any(&handle->group, &handle->reports);
    if (status != PENNA_OK)
        return status;

    const penna_context_options options = {
        .size = sizeof options,
        .memory = handle->space->asynchronous ? PENNA_MEMORY_CUDA : PENNA_MEMORY_HOST,
        .profile = handle->reports ? PENNA_PROFILE_TABLE : 0,
    };
    status = from_penna(penna_context_create(handle->group.comm, &options, &handle->context));
    if (status == PENNA_OK)
        status = learn_mapping(handle);
    if (status != PENNA_OK) {
        penna_context_destroy(handle->context);
        free(handle->first_mapped);
    }
    return status;
}

static penna_status init(cudecompHandle_t *handle, MPI_Comm comm)
{
    penna_status status = pgas_check_comm(comm);
    struct pgas_group none;

    if (handle)
        *handle = NULL;
    if (status != PENNA_OK)
        return status;

    cudecompHandle_t made = calloc(1, sizeof *made);
    struct pgas_group *group = made ? &made->group : &none;
    status = pgas_group_open(group, comm, PENNA_OK);
    if (status == PENNA_OK)
        status = pgas_agree(group, made ? require(handle, "handle") : SUPPORT_NO_HOST_MEMORY);
    if (status == PENNA_OK)
        status = open_context(made);
    if (status != PENNA_OK) {
        pgas_group_close(group);
        free(made);
        return status;
    }
    *handle = made;
    return PENNA_OK;
}

cudecompResult_t cudecompInit(cudecompHandle_t *handle, MPI_Comm comm)
{
    return compat_end_call(__func__, init(handle, comm));
}

cudecompResult_t cudecompInit_F(cudecompHandle_t *handle, MPI_Fint comm)
{
    const bool running = pgas_check_mpi() == PENNA_OK;

    return compat_end_call("cudecompInit", init(handle, running ? MPI_Comm_f2c(comm) : MPI_COMM_NULL));
}

/** What the context did not take with it. */
static void release(cudecompHandle_t handle)
{
    while (handle->descriptors) {
        cudecompGridDesc_t descriptor = handle->descriptors;

        handle->descriptors = descriptor->next;
        free(descriptor);
    }
    while (handle->buffers) {
        struct buffer *buffer = handle->buffers;

        handle->buffers = buffer->next;
        if (!buffer->on_heap)
            handle->space->release(PGAS_IN_SPACE, buffer->allocation.start);
        free(buffer);
    }
    pgas_group_close(&handle->group);
    free(handle->first_mapped);
    free(handle);
}

cudecompResult_t cudecompFinalize(cudecompHandle_t handle)
{
    penna_status status = require_given(pgas_check_mpi(), "handle", handle);
    struct pgas_signature signature;

    note_call(&signature, __func__);
    if (status == PENNA_OK)
        status = support_enter(&handle->group, status, &signature);
    if (status == PENNA_OK) {
        status = from_penna(penna_context_destroy(handle->context));
        release(handle);
    }
    return compat_end_call(__func__, status);
}
