#include "decomp/context/context.h"

#include "decomp/backends/refusal.h"
#include "decomp/backends/survey.h"
#include "decomp/backends/watchdog.h"
#include "decomp/platform/threads.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_THREADS = 1024 };

static penna_status check_threads(int64_t threads, int memory)
{
    if (threads > 1 && memory == PENNA_MEMORY_HOST && !PENNA_HAVE_OPENMP)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "PENNA_THREADS is %lld, and Penna was built without OpenMP",
                         (long long)threads);
    if (threads > MOST_THREADS)
        return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "PENNA_THREADS is %lld, and must be at most %d",
                         (long long)threads, MOST_THREADS);
    return PENNA_OK;
}

/** The environment, with the options laid over it. */
static penna_status read_settings(const penna_context_options *options, struct library_settings *settings)
{
    penna_status status = settings_read(settings);

    status = require_range(status, "memory", options->memory, 0, MEMORY_SPACES - 1);
    status = require_range(status, "heap_limit", options->heap_limit, 0, INT64_MAX);
    status = require_range(status, "profile", options->profile, 0, PENNA_PROFILE_JSON);
    status = require_range(status, "reserved", options->reserved, 0, 0);
    if (status == PENNA_OK && isnan(options->timeout))
        status = PGAS_FAIL(PENNA_INVALID_ARGUMENT, "timeout is not a number");
    if (status == PENNA_OK && !memory_spaces[options->memory].transport)
        status =
            PGAS_FAIL(PENNA_UNSUPPORTED, "memory is PENNA_MEMORY_CUDA, and Penna was built without CUDA");
    if (status == PENNA_OK)
        status = check_threads(settings->threads, options->memory);
    if (options->heap_limit)
        settings->pgas.heap_limit = options->heap_limit;
    if (options->timeout != 0)
        settings->pgas.timeout = options->timeout > 0 ? options->timeout : 0;
    if (options->profile)
        settings->profile = options->profile;
    settings->check_calls |= options->check_calls != 0;
    return status;
}

static penna_status agree_on_settings(struct platform *platform, int memory, penna_status status)
{
    const struct library_settings *settings = &platform->settings;
    struct pgas_signature signature;

    pgas_signature_begin(&signature, "penna_context_create");
    pgas_signature_add(&signature, "memory", "%d", memory);
    pgas_signature_add(&signature, "PENNA_HEAP_LIMIT", "%lld", (long long)settings->pgas.heap_limit);
    pgas_signature_add(&signature, "PENNA_CHECK_CALLS", "%d", settings->check_calls);
    pgas_signature_add(&signature, "PENNA_PROFILE", "%d", settings->profile);
    pgas_signature_add(&signature, "PENNA_NODE_SIZE", "%lld", (long long)settings->pgas.node_size);
    pgas_signature_add(&signature, "PENNA_FABRIC", "%d", settings->pgas.fabric);
    pgas_signature_add(&signature, "PENNA_HEAP_ON_HOST", "%d", settings->pgas.heap_on_host);
    pgas_signature_add(&signature, "PENNA_TRANSPORT", "%s",
                       settings->pgas.transport ? settings->pgas.transport : "");
    return pgas_agree_on(&platform->group, status, &signature);
}

/** Collective. */
static penna_status agree_on_nodes(penna_context *context, penna_status status)
{
    const struct pgas_node *node = &context->platform.team.node;
    const int span = node->members[node->local_size - 1].rank - node->members[0].rank;
    int64_t largest[] = {node->local_size, span > 0 ? span / (node->local_size - 1) : 1};

    status = pgas_agree_on_largest(&context->platform.group, status, largest, PGAS_COUNT(largest));
    context->nodes = (struct nodes){.size = (int)largest[0], .stride = (int)largest[1]};
    return status;
}

static void advance_queue(void *queue)
{
    queue_advance(queue);
}

static penna_status open_parts(penna_context *context)
{
    struct platform *platform = &context->platform;
    const struct pgas_space *space = platform->team.space;
    const char *copy = space == &pgas_space_host ? platform->settings.host_copy : "auto";
    void *refusal = NULL;
    penna_status status = copy_engine_find(platform->memory->copy_engines, copy, &platform->copy);

    platform->team.device.threads = space == &pgas_space_host ? threads_count(platform->settings.threads) : 1;
    if (status == PENNA_OK && backend_check_name(platform, platform->settings.backend) != PENNA_OK)
        status = PGAS_FAIL(PENNA_INVALID_ARGUMENT, "PENNA_BACKEND: %s", pgas_message());
    if (status == PENNA_OK)
        status = queue_open(&context->queue, platform);
    if (status == PENNA_OK)
        status = space->allocate(PGAS_ON_HOST, sizeof *platform->refusal, &refusal);
    if (status != PENNA_OK)
        return status;
    platform->refusal = refusal;
    *platform->refusal = 0;
    context->workspaces.queue = &context->queue;
    context->profile.platform = platform;
    platform->group.progress = advance_queue;
    platform->group.owner = &context->queue;
    return PENNA_OK;
}

static void release_objects(penna_context *context, int64_t serials)
{
    while (context->objects && context->objects->serial > serials) {
        struct object *object = context->objects;

        context->objects = object->next;
        object->release(object);
    }
}

static void release(penna_context *context)
{
    pgas_team_disconnect(&context->platform.team); /* after a failure, puts may still be on their way */
    release_objects(context, 0);
    profile_free_retired(&context->profile);
    while (context->platform.attachments) {
        struct attachment *attachment = context->platform.attachments;

        context->platform.attachments = attachment->next;
        attachment->release(attachment, *context->platform.group.failure != 0);
    }
    workspaces_release(&context->workspaces);
    pgas_reducer_close(&context->reducer);
    queue_close(&context->queue);
    if (context->platform.refusal)
        context->platform.team.space->release(PGAS_ON_HOST, context->platform.refusal);
    pgas_team_close(&context->platform.team);
    pgas_group_close(&context->platform.group);
    free(context->features);
    free(context);
}

/** Collective, once the group is open. */
static penna_status set_up(penna_context *context, const penna_context_options *given, penna_status status)
{
    struct platform *platform = &context->platform;
    penna_context_options options = {0};

    if (platform->group.rank == 0)
        settings_warn_of_unknown();
    if (status == PENNA_OK)
        status = OPTIONS_READ(penna_context_options, given, &options);
    if (status == PENNA_OK)
        status = read_settings(&options, &platform->settings);
    status = agree_on_settings(platform, options.memory, status);
    if (status != PENNA_OK)
        return status;
    platform->memory = &memory_spaces[options.memory];
    /* Ranks may reach their GPUs at very different speeds, so the deadline starts afterwards. */
    status = pgas_team_open(&platform->team, &platform->group, platform->memory->transport,
                            &platform->settings.pgas);
    if (status == PENNA_OK)
        status = agree_on_nodes(context, open_parts(context));
    if (status == PENNA_OK)
        status = survey_take(platform);
    if (status == PENNA_OK)
        status = pgas_reducer_open(&context->reducer, &platform->team, threads_parallel_for);
    if (status != PENNA_OK)
        return status;
    pgas_team_set_timeout(&platform->team, platform->settings.pgas.timeout);
    return pgas_reducer_connect(&context->reducer);
}

penna_status penna_context_create(MPI_Comm comm, const penna_context_options *options,
                                  penna_context **context)
{
    penna_status status = pgas_check_comm(comm);

    if (context)
        *context = NULL;
    if (status != PENNA_OK)
        return status;

    penna_context *made = pgas_calloc(1, sizeof *made);
    if (!made) {
        struct pgas_group none;

        pgas_group_open(&none, comm, PENNA_NO_MEMORY);
        return PENNA_NO_MEMORY;
    }
    status = pgas_group_open(&made->platform.group, comm, PENNA_OK);
    if (status == PENNA_OK)
        status = set_up(made, options, require(context, "context"));
    if (status != PENNA_OK || !context) {
        release(made);
        return status;
    }
    *context = made;
    return PENNA_OK;
}

penna_status context_quiesce(penna_context *context)
{
    struct pgas_team *team = &context->platform.team;

    queue_drain(&context->queue);
    const penna_status status = team->space->wait_for_device();
    return pgas_agree(team->group, status == PENNA_OK ? pgas_network_quiet(&team->network) : status);
}

penna_status penna_context_destroy(penna_context *context)
{
    struct pgas_error error = {0};
    struct pgas_signature signature;

    if (!context)
        return PENNA_OK;
    pgas_error_keep(&error, pgas_check_mpi());
    if (error.status != PENNA_OK)
        return pgas_error_take(&error);
    pgas_signature_begin(&signature, __func__);
    pgas_error_keep(&error, context_agree(context, PENNA_OK, &signature));
    if (error.status == PENNA_OK)
        pgas_error_keep(&error, context_quiesce(context));
    else
        context->platform.team.space->wait_for_device();
    if (error.status == PENNA_OK)
        pgas_error_keep(&error, profile_print(&context->profile));

    /* The solver may free a registered array as soon as this returns, so no peer may still map it. */
    pgas_windows_close_registered(&context->platform.team.windows);
    if (error.status == PENNA_OK)
        pgas_error_keep(&error, pgas_agree(&context->platform.group, PENNA_OK));
    release(context);
    return pgas_error_take(&error);
}

penna_status penna_context_query(const penna_context *context, penna_context_info *info)
{
    if (!context)
        return require(context, "context");

    const struct pgas_team *team = &context->platform.team;
    const penna_context_info known = {
        .memory = (int32_t)(context->platform.memory - memory_spaces),
        .rank = team->group->rank,
        .ranks = team->group->size,
        .mapped_ranks = team->node.local_size,
        .heap_used = team->heap.used,
        .heap_size = team->heap.size,
        .first_mapped = team->node.members[0].rank,
        .threads = team->device.threads,
    };
    return INFO_WRITE(penna_context_info, info, &known);
}

penna_status penna_context_status(const penna_context *context)
{
    return context ? pgas_group_health(&context->platform.group) : require(context, "context");
}

penna_status penna_context_synchronize(penna_context *context, penna_stream stream)
{
    struct pgas_signature signature;

    if (!context)
        return require(context, "context");

    struct platform *platform = &context->platform;
    penna_status status = pgas_check_mpi();
    if (status != PENNA_OK)
        return status;
    platform->team.space->activate(&platform->team.device);
    queue_drain(&context->queue);
    pgas_error_keep(&context->failed, queue_enter(&context->queue, stream));
    pgas_error_keep(&context->failed, watchdog_wait(platform, stream));
    pgas_error_keep(&context->failed,
                    refusal_status(__atomic_exchange_n(platform->refusal, 0, __ATOMIC_RELAXED)));

    /* A refusal is the cause, and what the peers met is only its effect. */
    struct pgas_error failed = context->failed;
    context->failed.status = PENNA_OK;
    pgas_signature_begin(&signature, __func__);
    status = pgas_agree_on(&platform->group, pgas_error_take(&context->refused), &signature);
    return status == PENNA_OK ? pgas_agree(&platform->group, pgas_error_take(&failed)) : status;
}

penna_status penna_context_print_profile(penna_context *context)
{
    struct pgas_signature signature;

    if (!context)
        return require(context, "context");
    pgas_signature_begin(&signature, __func__);
    const penna_status status = context_agree(context, PENNA_OK, &signature);
    return status == PENNA_OK ? profile_print(&context->profile) : status;
}

penna_status context_end_call(penna_context *context, struct pgas_error *refusal, penna_status status)
{
    const bool refused = refusal && refusal->status != PENNA_OK;

    status = refused ? pgas_error_take(refusal) : status;
    pgas_error_keep(refused ? &context->refused : &context->failed, status);
    return status;
}

void object_adopt(struct object *object)
{
    object->serial = ++object->context->serials;
    object->next = object->context->objects;
    object->context->objects = object;
}

penna_status objects_destroy_since(penna_context *context, int64_t serials)
{
    const penna_status status = context_quiesce(context);

    if (status != PENNA_OK)
        return status;
    release_objects(context, serials);
    return workspaces_fit(&context->workspaces);
}

penna_status object_destroy(struct object *object, const char *call)
{
    struct pgas_signature signature;

    if (!object)
        return PENNA_OK;

    penna_context *context = object->context;
    struct object **link = &context->objects;
    while (*link && *link != object)
        link = &(*link)->next;
    pgas_signature_begin(&signature, call);
    pgas_signature_add(&signature, "the object", "number %lld", (long long)object->serial);
    penna_status status = context_agree(
        context, *link ? PENNA_OK : PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%s: that belongs to a plan", call),
        &signature);
    if (status == PENNA_OK)
        status = context_quiesce(context);
    if (status != PENNA_OK)
        return status;
    *link = object->next;
    object->release(object);
    return workspaces_fit(&context->workspaces);
}
