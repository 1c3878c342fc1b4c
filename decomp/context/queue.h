/* The order of a context's exchanges. They run one after another, as they were started, which is the same
 * on all ranks. So none waits for a later one, and they can share their workspace.
 *
 * On the host that order is a queue, which every wait advances. On a GPU it is also a chain of events,
 * because CUDA may serialise two streams in a different order on each rank. */
#ifndef DECOMP_CONTEXT_QUEUE_H
#define DECOMP_CONTEXT_QUEUE_H

#include "decomp/backends/backend.h"

/** One of a plan's exchanges, with its latest call and its place in the queue. */
struct job {
    struct exchange exchange;
    struct prepared prepared;
    struct call call;
    struct producer *packer; /* if set, it fills the call's inputs when the queue gets to the job */
    struct job *next;
    bool queued;
    bool begun;
    void *started; /* a call that overlaps runs on the context's stream, between these two events */
    void *ended;
    struct pgas_error error;

    /* An FFT's exchange may also be cut into chunks (plan/chunks.h), each of which is a job. */
    struct job *chunks;
    int row_axes[2]; /* along which they divide the sender's box, and the receiver's */
    int recipe_bit;  /* that keeps it whole */
    bool is_chunked; /* as the plan is bound: the chunks are prepared and called, in its place */
};

struct queue {
    struct platform *platform;
    struct job *head;
    void *eager_event;    /* after the latest work outside any graph */
    void *captured_event; /* after the latest work in the graph `capture` */
    uint64_t capture;
    void *finish_event;      /* after the latest local step of a finish, once there has been one, */
    uint64_t finish_capture; /* which was in this graph, or none */
    bool has_finished;
    bool is_held; /* one call has entered, and all its exchanges are on its stream, so they need no events */
    bool ever_captured; /* since the workspaces last moved */
};

penna_status queue_open(struct queue *queue, struct platform *platform);
void queue_close(struct queue *queue);

/** Work on @p stream between these two follows all that the context has enqueued, and precedes the rest. */
penna_status queue_enter(struct queue *queue, void *stream);
penna_status queue_leave(struct queue *queue, void *stream);

/** The same, for the step that ends a started call. It does not follow the exchanges that have started since.
 */
penna_status queue_enter_finish(struct queue *queue, void *stream);
penna_status queue_leave_finish(struct queue *queue, void *stream);

/** Queues the job's call, after the work now on @p stream, and takes it as far as it goes without waiting. */
void queue_push(struct queue *queue, struct job *job, void *stream, bool overlaps);

/** Takes the queued jobs as far as they go without waiting. Says whether one ended. */
bool queue_advance(struct queue *queue);

/** Waits until the host's part of the job is over, and leaves its outcome in it. */
void queue_wait(struct queue *queue, struct job *job);

/** Waits so for every job. */
void queue_drain(struct queue *queue);

#endif
