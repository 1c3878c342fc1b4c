#include "decomp/profile/stopwatch.h"

#include <stdlib.h>

static penna_status host_create(void **timer)
{
    *timer = pgas_calloc(2, sizeof(double));
    return *timer ? PENNA_OK : PENNA_NO_MEMORY;
}

static bool host_mark(void *timer, bool end, void *stream)
{
    (void)stream;
    ((double *)timer)[end] = MPI_Wtime();
    return true;
}

static bool host_read(void *timer, bool wait, double *seconds)
{
    const double *marks = timer;

    (void)wait;
    *seconds = marks[1] - marks[0];
    return true;
}

const struct clock clock_host = {
    .space = &pgas_space_host,
    .period = 1,
    .create = host_create,
    .destroy = free,
    .mark = host_mark,
    .read = host_read,
};

penna_status stopwatch_open(struct stopwatch *watch, const struct clock *clock, const char *name)
{
    *watch = (struct stopwatch){.clock = clock, .name = name};
    return clock->create(&watch->timer);
}

static void collect(struct stopwatch *watch, bool wait)
{
    double seconds = 0;

    if (watch->state != WATCH_UNREAD || !watch->clock->read(watch->timer, wait, &seconds))
        return;
    *(watch->timed++ ? &watch->seconds : &watch->first) += seconds;
    watch->state = WATCH_IDLE;
}

void stopwatch_close(struct stopwatch *watch)
{
    if (!watch->timer)
        return;
    collect(watch, true);
    watch->clock->destroy(watch->timer);
    watch->timer = NULL;
    watch->state = WATCH_IDLE;
}

void stopwatch_start(struct stopwatch *watch, void *stream)
{
    const struct clock *clock = watch->clock;

    if (clock->push_range)
        clock->push_range(watch->name);
    if (watch->calls++ < watch->due || clock->space->capture(stream))
        return;
    collect(watch, false);
    watch->due = watch->calls - 1 + (watch->timed ? clock->period : 1);
    if (watch->state == WATCH_IDLE && clock->mark(watch->timer, false, stream))
        watch->state = WATCH_RUNNING;
}

void stopwatch_stop(struct stopwatch *watch, void *stream)
{
    if (watch->state == WATCH_RUNNING)
        watch->state = watch->clock->mark(watch->timer, true, stream) ? WATCH_UNREAD : WATCH_IDLE;
    if (watch->clock->pop_range)
        watch->clock->pop_range();
}

double stopwatch_take(struct stopwatch *watch)
{
    collect(watch, true);

    const double usual = watch->timed > 1 ? watch->seconds / (double)(watch->timed - 1) : watch->first;
    const double seconds = watch->first + usual * (double)(watch->calls - 1);
    watch->calls = watch->due = watch->timed = 0;
    watch->first = watch->seconds = 0;
    return seconds;
}
