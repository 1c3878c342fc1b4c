#include "compat/handle.h"

#include <stdlib.h>

/** Collective. A rank that took its GPU's arrays for the host's would crash, so they all have one,
 *  or none. */
static cudecompResult_t choose_space(cudecompHandle_t handle)
{
    const struct space *gpu = compat_find_gpu();
    bool any_gpu = gpu != NULL;
    cudecompResult_t result = compat_any(&handle->team, &any_gpu);

    if (result == CUDECOMP_RESULT_SUCCESS && any_gpu && !gpu)
        result = COMPAT_FAIL(CUDA_ERROR, "there is no GPU, and other ranks have one");
    handle->space = gpu ? gpu : &compat_host;
    return agree(&handle->team, result, NULL);
}

/** Collective, once there is a context, which checks the settings. */
static cudecompResult_t survey(cudecompHandle_t handle)
{
    penna_context_info info = {.size = sizeof info};
    cudecompResult_t result = compat_penna(penna_context_query(handle->context, &info));
    struct facts facts;

    compat_facts_begin(&facts, "cudecompInit");
    handle->settings = compat_settings_read(&facts);
    handle->first_mapped = calloc((size_t)info.ranks, sizeof *handle->first_mapped);
    if (!handle->first_mapped)
        result = COMPAT_FAIL(INTERNAL_ERROR, "out of host memory");
    result = agree(&handle->team, result, &facts);
    if (result != CUDECOMP_RESULT_SUCCESS)
        return result;
    return compat_mpi(MPI_Allgather(&info.first_mapped, 1, MPI_INT32_T, handle->first_mapped, 1, MPI_INT32_T,
                                    handle->team.comm));
}

/** Collective. */
static cudecompResult_t open_context(cudecompHandle_t handle)
{
    cudecompResult_t result = choose_space(handle);

    handle->reports = compat_setting_report();
    if (result == CUDECOMP_RESULT_SUCCESS)
        result = compat_any(&handle->team, &handle->reports);
    if (result != CUDECOMP_RESULT_SUCCESS)
        return result;

    const penna_context_options options = {
        .size = sizeof options,
        .memory = handle->space->memory,
        .profile = handle->reports ? PENNA_PROFILE_TABLE : 0,
    };
    result = compat_penna(penna_context_create(handle->team.comm, &options, &handle->context));
    if (result == CUDECOMP_RESULT_SUCCESS)
        result = survey(handle);
    if (result != CUDECOMP_RESULT_SUCCESS) {
        penna_context_destroy(handle->context);
        free(handle->first_mapped);
    }
    return result;
}

static cudecompResult_t init(cudecompHandle_t *handle, MPI_Comm comm)
{
    struct team team;
    cudecompResult_t result = compat_check_mpi();

    if (handle)
        *handle = NULL;
    if (result == CUDECOMP_RESULT_SUCCESS)
        result = compat_team_open(&team, comm);
    if (result != CUDECOMP_RESULT_SUCCESS)
        return result;

    cudecompHandle_t made = calloc(1, sizeof *made);
    result = made ? require(result, "handle", handle) : COMPAT_FAIL(INTERNAL_ERROR, "out of host memory");
    result = agree(&team, result, NULL);
    if (result == CUDECOMP_RESULT_SUCCESS) {
        made->team = team;
        result = open_context(made);
    }
    if (result != CUDECOMP_RESULT_SUCCESS) {
        compat_team_close(&team);
        free(made);
        return result;
    }
    *handle = made;
    return CUDECOMP_RESULT_SUCCESS;
}

cudecompResult_t cudecompInit(cudecompHandle_t *handle, MPI_Comm comm)
{
    return compat_conclude(__func__, init(handle, comm));
}

cudecompResult_t cudecompInit_F(cudecompHandle_t *handle, MPI_Fint comm)
{
    const bool running = compat_check_mpi() == CUDECOMP_RESULT_SUCCESS;

    return compat_conclude("cudecompInit", init(handle, running ? MPI_Comm_f2c(comm) : MPI_COMM_NULL));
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
            handle->space->release(buffer->allocation.start);
        free(buffer);
    }
    compat_team_close(&handle->team);
    free(handle->first_mapped);
    free(handle);
}

cudecompResult_t cudecompFinalize(cudecompHandle_t handle)
{
    cudecompResult_t result = require(compat_check_mpi(), "handle", handle);
    struct facts facts;

    compat_facts_begin(&facts, __func__);
    if (result == CUDECOMP_RESULT_SUCCESS)
        result = meet(&handle->team, result, &facts);
    if (result == CUDECOMP_RESULT_SUCCESS) {
        result = compat_penna(penna_context_destroy(handle->context));
        release(handle);
    }
    return compat_conclude(__func__, result);
}
