#include "decomp/context/queue.h"

penna_status queue_open(struct queue *queue, struct platform *platform)
{
    *queue = (struct queue){.platform = platform};

    penna_status status = platform->team.space->create_event(&queue->eager_event);
    if (status == PENNA_OK)
        status = platform->team.space->create_event(&queue->finish_event);
    return status == PENNA_OK ? platform->team.space->create_event(&queue->captured_event) : status;
}

void queue_close(struct queue *queue)
{
    if (!queue->platform)
        return;
    queue->platform->team.space->destroy_event(queue->eager_event);
    queue->platform->team.space->destroy_event(queue->finish_event);
    queue->platform->team.space->destroy_event(queue->captured_event);
}

penna_status queue_enter_finish(struct queue *queue, void *stream)
{
    const struct pgas_space *space = queue->platform->team.space;

    return queue->has_finished && space->capture(stream) == queue->finish_capture
               ? space->wait_event(stream, queue->finish_event)
               : PENNA_OK;
}

penna_status queue_leave_finish(struct queue *queue, void *stream)
{
    queue->has_finished = true;
    queue->finish_capture = queue->platform->team.space->capture(stream);
    return queue->platform->team.space->record(queue->finish_event, stream);
}

/* CUDA lets a stream that is being captured wait only for events of the same capture. */
penna_status queue_enter(struct queue *queue, void *stream)
{
    const struct pgas_space *space = queue->platform->team.space;
    const uint64_t capture = space->capture(stream);
    const penna_status status = queue_enter_finish(queue, stream);

    if (status != PENNA_OK)
        return status;
    if (capture == 0)
        return space->wait_event(stream, queue->eager_event);
    queue->ever_captured = true;
    return capture == queue->capture ? space->wait_event(stream, queue->captured_event) : PENNA_OK;
}

penna_status queue_leave(struct queue *queue, void *stream)
{
    const struct pgas_space *space = queue->platform->team.space;
    const uint64_t capture = space->capture(stream);

    if (capture == 0)
        return space->record(queue->eager_event, stream);
    queue->capture = capture;
    return space->record(queue->captured_event, stream);
}

static penna_status begin(struct queue *queue, struct job *job)
{
    void *stream = job->call.stream;
    penna_status status =
        job->call.overlaps ? queue->platform->team.space->wait_event(stream, job->started) : PENNA_OK;

    job->begun = true;
    if (status == PENNA_OK && !queue->is_held)
        status = queue_enter(queue, stream);
    if (status == PENNA_OK && job->packer)
        status = job->packer->produce(job->packer, (struct peer_outputs){0});
    if (status != PENNA_OK || !job->call.is_empty)
        return status == PENNA_OK ? job->prepared.backend->begin(job->prepared.state, &job->call) : status;
    job->call.route = PENNA_ROUTE_DIRECT;
    return PENNA_OK;
}

static void end(struct queue *queue, struct job *job)
{
    void *stream = job->call.stream;

    if (job->begun && !queue->is_held)
        pgas_error_keep(&job->error, queue_leave(queue, stream));
    if (job->call.overlaps)
        pgas_error_keep(&job->error, queue->platform->team.space->record(job->ended, stream));
    job->packer = NULL;
    job->queued = false;
    queue->head = job->next;
}

bool queue_advance(struct queue *queue)
{
    bool ended = false;

    while (queue->head) {
        struct job *job = queue->head;
        const struct backend *backend = job->prepared.backend;
        bool done = !backend->advance || job->call.is_empty;

        if (pgas_group_health(&queue->platform->group) != PENNA_OK)
            pgas_error_keep(&job->error, pgas_team_fail(&queue->platform->team, PGAS_UNKNOWN_RANK));
        if (job->error.status == PENNA_OK && !job->begun)
            pgas_error_keep(&job->error, begin(queue, job));
        if (job->error.status == PENNA_OK && !done)
            pgas_error_keep(&job->error, backend->advance(job->prepared.state, &job->call, &done));
        if (job->error.status == PENNA_OK && !done)
            break;
        if (!done && job->begun && backend->abandon)
            backend->abandon(job->prepared.state, &job->call);
        end(queue, job);
        ended = true;
    }
    return ended;
}

void queue_push(struct queue *queue, struct job *job, void *stream, bool overlaps)
{
    const struct pgas_team *team = &queue->platform->team;
    struct job **last = &queue->head;

    job->error.status = PENNA_OK;
    job->call.stream = overlaps ? team->device.stream : stream;
    if (job->call.fields == 0 && !job->call.is_empty && !job->prepared.backend->only_enqueues)
        job->call.stream = team->device.set_up_stream; /* the caller's may be in capture */
    job->call.overlaps = overlaps;
    job->begun = false;
    job->queued = true;
    job->next = NULL;
    if (overlaps)
        pgas_error_keep(&job->error, team->space->record(job->started, stream));
    while (*last)
        last = &(*last)->next;
    *last = job;
    queue_advance(queue);
}

void queue_wait(struct queue *queue, struct job *job)
{
    struct pgas_team *team = &queue->platform->team;
    struct pgas_wait_state wait = {0};
    unsigned progress = 0;

    while (job->queued) {
        if (queue_advance(queue) || queue->head->call.progress != progress)
            wait = (struct pgas_wait_state){0};
        else if (!pgas_team_pause(team, &wait, queue->head->call.awaited))
            pgas_team_fail(team, queue->head->call.awaited);
        progress = queue->head ? queue->head->call.progress : 0;
    }
}

void queue_drain(struct queue *queue)
{
    while (queue->head)
        queue_wait(queue, queue->head);
}
