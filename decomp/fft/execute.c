#include "decomp/plan/execute.h"
#include "decomp/fft/fusion.h"

enum { CALLERS = -1 };

/** When a transform runs. */
enum deferral {
    AT_ONCE,
    FUSED,  /* the next exchange runs it, and it sends its result itself */
    IN_TURN /* each field's, while the field before it is being exchanged */
};

/** One direction of one call. */
struct journey {
    struct producer producer;
    struct fft_plan *fft;
    const struct arguments *arguments;
    struct ticket ticket;
    bool backward;
    int buffer; /* that holds the array now, or CALLERS before the first step */
    struct job **next_job;

    int first_field; /* of the exchange's call in hand */
    bool overlapped; /* some call of that exchange has run on the context's stream */

    /* The transform in hand. */
    const struct fft_step *step;
    struct fft_run run;
    void *from[PENNA_MAX_FIELDS];
    void *to[PENNA_MAX_FIELDS];
    int spare; /* the buffer that it neither reads nor writes, if it is not real */
    enum deferral deferral;

    struct pgas_error error; /* after one, the exchanges that are left only tell the peers */
};

static char *buffer_of(const struct journey *journey, int buffer, int field)
{
    return journey->ticket.workspace +
           (buffer * journey->fft->plan.fields + field) * journey->fft->field_bytes;
}

/** Sets each field's pointer to a buffer, or for CALLERS to the @p operand. */
static void locate(const struct journey *journey, int buffer, const struct operand *operand, void *arrays[])
{
    for (int field = 0; field < journey->ticket.fields; field++)
        arrays[field] = buffer == CALLERS ? operand_array(operand, field) : buffer_of(journey, buffer, field);
}

/** The step at that @p place in this direction. */
static const struct fft_step *step_at(const struct journey *journey, int place)
{
    return &journey->fft->steps[journey->backward ? journey->fft->step_count - 1 - place : place];
}

static int other_buffer(int buffer)
{
    return buffer == 0;
}

static penna_status transform_field(struct journey *journey, int field)
{
    journey->run.from = journey->from[field];
    journey->run.to = journey->to[field];
    if (journey->step->borrows_scratch) /* no peer stores there until this field's exchange begins */
        journey->run.scratch = buffer_of(journey, journey->spare, field);
    journey->run.array = operand_array(&journey->arguments->out, field);
    return journey->fft->engine->run(journey->step->state, &journey->run);
}

static int next_job_number(const struct journey *journey)
{
    return (int)(journey->next_job - journey->fft->plan.jobs);
}

static penna_status produce(struct producer *producer, int field, char *const arrays[])
{
    struct journey *journey = (struct journey *)producer;

    journey->run.outlets = &journey->fft->outlets[next_job_number(journey)];
    journey->run.arrays = arrays;
    return transform_field(journey, journey->first_field + field);
}

/** Queues the exchange of all fields, or of the `first_field` alone. With a @p count of none, it only tells
 *  the peers so. */
static void push(struct journey *journey, int count, int target, bool overlaps)
{
    penna_plan *plan = &journey->fft->plan;
    struct job *job = *journey->next_job;
    struct call *call = execute_prepare_call(plan, job, &journey->ticket);

    pgas_error_keep(&journey->error, pgas_error_take(&job->error));
    call->fields = journey->error.status == PENNA_OK ? count : 0;
    call->producer = journey->deferral == FUSED ? &journey->producer : NULL;
    locate(journey, journey->buffer, &journey->arguments->in, call->in);
    locate(journey, target, &journey->arguments->out, call->out);
    if (call->fields > 0) {
        call->in[0] = call->in[journey->first_field];
        call->out[0] = call->out[journey->first_field];
        call->targets[0] = call->targets[journey->first_field];
    }
    if (target != CALLERS)
        execute_aim_at_workspace(call, &journey->ticket);
    queue_push(&plan->object.context->queue, job, journey->arguments->stream, overlaps && call->fields > 0);
    journey->overlapped |= call->overlaps;
}

/** Where it takes one field at a time, it has a call for each that the plan has room for. So ranks that pass
 *  different numbers of fields stay in step, and those that pass more are told. */
static void exchange(struct journey *journey, int target)
{
    penna_plan *plan = &journey->fft->plan;
    struct job *job = *journey->next_job;
    struct queue *queue = &plan->object.context->queue;
    const int step = job->exchange.fields;

    journey->overlapped = false;
    for (int first = 0; first < plan->fields; first += step) {
        const int count = (int)max64(0, min64(step, journey->ticket.fields - first));

        if (journey->deferral == IN_TURN && count > 0 && journey->error.status == PENNA_OK)
            pgas_error_keep(&journey->error, transform_field(journey, first));
        queue_wait(queue, job);
        journey->first_field = first;
        push(journey, count, target, journey->deferral == IN_TURN);
    }
    queue_wait(queue, job);
    pgas_error_keep(&journey->error, pgas_error_take(&job->error));
    if (journey->overlapped)
        pgas_error_keep(&journey->error,
                        queue->platform->team.space->follow(journey->arguments->stream, job->ended));
    if (journey->error.status != PENNA_OK)
        journey->ticket.fields = 0;
    plan->route = job->exchange.route > plan->route ? job->exchange.route : plan->route;
    journey->deferral = AT_ONCE;
    journey->buffer = target;
    journey->next_job++;
}

static bool is_aligned(const struct journey *journey, const struct operand *operand)
{
    uintptr_t bits = 0;

    for (int field = 0; field < journey->ticket.fields; field++)
        bits |= (uintptr_t)operand_array(operand, field);
    return journey->fft->engine->takes_any_view || bits % journey->fft->complex_bytes == 0;
}

/** Whether the engine can work on the caller's arrays as they are. */
static bool is_usable(const struct journey *journey, const struct fft_end *end, const struct operand *operand)
{
    return !end->has_gaps && (journey->fft->engine->takes_any_view || end->dense) &&
           is_aligned(journey, operand);
}

static void copy(struct journey *journey, const struct fft_end *end, int target)
{
    void *from[PENNA_MAX_FIELDS];
    void *to[PENNA_MAX_FIELDS];
    const struct copy_run run = {
        .section = target == CALLERS ? COPY_OUT : COPY_IN,
        .fields = journey->ticket.fields,
        .from = from,
        .to = to,
        .stream = journey->arguments->stream,
    };

    locate(journey, journey->buffer, &journey->arguments->in, from);
    locate(journey, target, &journey->arguments->out, to);
    pgas_error_keep(&journey->error, copy_list_run(&end->copies, &run));
    journey->buffer = target;
}

/** A fused transform must not need the buffer that is not the @p target, since peers store there meanwhile.
 */
static enum deferral choose_deferral(const struct journey *journey, int place, int target)
{
    const struct fft_plan *fft = journey->fft;

    if (place == fft->step_count - 1)
        return AT_ONCE;
    if ((journey->buffer == CALLERS || journey->buffer == target) && is_fused(fft, next_job_number(journey)))
        return FUSED;
    return (*journey->next_job)->exchange.fields < fft->plan.fields ? IN_TURN : AT_ONCE;
}

/** The first step scales, since on a GPU it is the likeliest to be fused, and then scaling is free. */
static void transform(struct journey *journey, int place, int target, const struct outlets *outlets)
{
    const struct fft_plan *fft = journey->fft;
    const struct fft_step *step = step_at(journey, place);
    const int before = journey->backward ? SPECTRAL : PHYSICAL;

    journey->step = step;
    journey->spare = other_buffer(target == CALLERS ? journey->buffer : target);
    journey->run = (struct fft_run){
        .backward = journey->backward,
        .from_view = journey->buffer == CALLERS ? fft->ends[before].view : step->views[before],
        .to_view = target == CALLERS ? fft->ends[!before].view : step->views[!before],
        .scale = place == 0 ? fft->scales[journey->backward] : 1,
        .scratch = journey->ticket.workspace + fft->scratch_offset,
        .stream = journey->arguments->stream,
        .outlets = outlets,
        .lacks_gaps = journey->buffer == CALLERS && fft->ends[before].has_gaps,
    };
    locate(journey, journey->buffer, &journey->arguments->in, journey->from);
    locate(journey, target, &journey->arguments->out, journey->to);
    journey->deferral = choose_deferral(journey, place, target);
    for (int field = 0; field < journey->ticket.fields && journey->deferral == AT_ONCE; field++)
        pgas_error_keep(&journey->error, transform_field(journey, field));
    journey->buffer = target;
}

/** Whether the first step can take the caller's array as it is. */
static bool can_read_input(const struct journey *journey, const struct fft_step *step, bool writes_output)
{
    const struct fft_plan *fft = journey->fft;
    const struct fft_end *source = &fft->ends[journey->backward ? SPECTRAL : PHYSICAL];
    const struct fft_end *goal = &fft->ends[journey->backward ? PHYSICAL : SPECTRAL];
    const bool overwrites = writes_output && journey->ticket.aliased;

    if (step->real && journey->backward) /* it would destroy it */
        return false;
    if (source->has_gaps)
        return !overwrites && fft->engine->fills_gaps && fft->engine->fills_gaps(step->state) &&
               is_aligned(journey, &journey->arguments->in);
    return !(overwrites && (step->real || !source->dense || !goal->dense)) &&
           is_usable(journey, source, &journey->arguments->in);
}

/** A stage, with a copy on either side where the engine cannot use the caller's array. */
static void take_step(struct journey *journey, int place)
{
    const struct fft_step *step = step_at(journey, place);
    const struct fft_end *source = &journey->fft->ends[journey->backward ? SPECTRAL : PHYSICAL];
    const struct fft_end *goal = &journey->fft->ends[journey->backward ? PHYSICAL : SPECTRAL];
    const bool arrives = place == journey->fft->step_count - 1 && goal->local;
    const bool writes_output = arrives && is_usable(journey, goal, &journey->arguments->out);

    if (journey->buffer == CALLERS && !can_read_input(journey, step, writes_output))
        copy(journey, source, 0);

    const bool delivers = arrives && !writes_output && goal->outlets.open &&
                          is_aligned(journey, &journey->arguments->out) &&
                          !(journey->buffer == CALLERS && journey->ticket.aliased);
    int target = journey->buffer == CALLERS || step->real ? other_buffer(journey->buffer) : journey->buffer;
    if (writes_output)
        target = CALLERS;
    transform(journey, place, target, delivers ? &goal->outlets : NULL);
    if (arrives && !writes_output && !delivers)
        copy(journey, goal, CALLERS);
}

static void travel(struct journey *journey)
{
    const struct fft_plan *fft = journey->fft;
    const int before = journey->backward ? SPECTRAL : PHYSICAL;

    for (int i = 0; i < fft->step_count; i++) {
        if (i > 0 || !fft->ends[before].local)
            exchange(journey, other_buffer(journey->buffer));
        if (step_at(journey, i)->state && journey->error.status == PENNA_OK)
            take_step(journey, i);
    }
    if (!fft->ends[!before].local)
        exchange(journey, CALLERS);
}

/** The same exchanges with no steps between them, each under watch. */
static void rehearse(struct journey *journey, exchange_watcher *watch, void *data)
{
    const struct fft_plan *fft = journey->fft;
    const int before = journey->backward ? SPECTRAL : PHYSICAL;
    const int count = fft->plan.exchanges_per_call;
    void *arrays[PENNA_MAX_FIELDS];

    journey->buffer = fft->ends[before].local ? 0 : CALLERS;
    for (int i = 0; i < count; i++) {
        const struct exchange *next = &(*journey->next_job)->exchange;

        locate(journey, journey->buffer, &journey->arguments->in, arrays);
        if (journey->error.status == PENNA_OK)
            pgas_error_keep(&journey->error, watch(data, next, false, arrays));
        exchange(journey,
                 i == count - 1 && !fft->ends[!before].local ? CALLERS : other_buffer(journey->buffer));
        locate(journey, journey->buffer, &journey->arguments->out, arrays);
        if (journey->error.status == PENNA_OK)
            pgas_error_keep(&journey->error, watch(data, next, true, arrays));
    }
}

/** With no @p watch, the real thing. */
static penna_status execute(penna_plan *plan, struct arguments *arguments, bool backward,
                            exchange_watcher *watch, void *data)
{
    struct journey journey;
    struct fft_plan *fft = (struct fft_plan *)plan;

    if (plan && plan->kind == &fft_kind) {
        arguments->in.bytes = plan->array_bytes[backward ? SPECTRAL : PHYSICAL];
        arguments->out.bytes = plan->array_bytes[backward ? PHYSICAL : SPECTRAL];
        arguments->may_alias = true;
    }
    const penna_status status = execute_admit(plan, &fft_kind, arguments, &journey.ticket);
    if (status != PENNA_OK || !plan)
        return status;

    struct queue *queue = &plan->object.context->queue;
    journey.producer.produce = produce;
    journey.deferral = AT_ONCE;
    journey.fft = fft;
    journey.arguments = arguments;
    journey.backward = backward;
    journey.buffer = CALLERS;
    journey.next_job = plan->jobs + (backward ? plan->exchanges_per_call : 0);
    journey.error = journey.ticket.refusal;
    plan->route = PENNA_ROUTE_DIRECT;

    queue_drain(queue); /* the workspace is shared with whatever was started before */
    pgas_error_keep(&journey.error, queue_enter(queue, arguments->stream));
    if (watch)
        rehearse(&journey, watch, data);
    else
        travel(&journey);
    pgas_error_keep(&journey.error, queue_leave(queue, arguments->stream));
    return execute_conclude(plan, arguments, &journey.ticket, pgas_error_take(&journey.error));
}

penna_status penna_fft_forward(penna_plan *plan, int fields, void *const in[], void *const out[],
                               penna_stream stream)
{
    struct arguments arguments = arguments_of(__func__, fields, in, out, stream);

    return execute(plan, &arguments, false, NULL, NULL);
}

penna_status penna_fft_backward(penna_plan *plan, int fields, void *const in[], void *const out[],
                                penna_stream stream)
{
    struct arguments arguments = arguments_of(__func__, fields, in, out, stream);

    return execute(plan, &arguments, true, NULL, NULL);
}

penna_status fft_rehearse(penna_plan *plan, void *const physical[], void *const spectral[],
                          exchange_watcher *watch, void *data)
{
    struct arguments there = arguments_of(__func__, plan->fields, physical, spectral, NULL);
    struct arguments back = arguments_of(__func__, plan->fields, spectral, physical, NULL);
    struct pgas_error error = {0};

    pgas_error_keep(&error, execute(plan, &there, false, watch, data));
    pgas_error_keep(&error, execute(plan, &back, true, watch, data));
    return pgas_error_take(&error);
}
