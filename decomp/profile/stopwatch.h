/* Adding up the time of calls that may only enqueue their work, without ever waiting for one. */
#ifndef DECOMP_PROFILE_STOPWATCH_H
#define DECOMP_PROFILE_STOPWATCH_H

#include "pgas/memory/space.h"

/** How a memory space tells the time. A *timer* measures one span at a time, in the order of a stream. */
struct clock {
    const struct pgas_space *space;
    int period; /* one call in so many is timed, where timing each would slow it */

    penna_status (*create)(void **timer);
    void (*destroy)(void *timer);
    /** Marks the start of the span, or its @p end. False if it could not. */
    bool (*mark)(void *timer, bool end, void *stream);
    /** False if the span has not ended, unless it is to @p wait for that. */
    bool (*read)(void *timer, bool wait, double *seconds);

    /** A named range for a tracing tool, on the calling thread. NULL if there is none. */
    void (*push_range)(const char *name);
    void (*pop_range)(void);
};

struct stopwatch {
    const struct clock *clock;
    const char *name;
    void *timer;
    enum { WATCH_IDLE, WATCH_RUNNING, WATCH_UNREAD } state;
    int64_t calls;
    int64_t due;   /* the next call to be timed */
    int64_t timed; /* of the calls */
    double first; /* the seconds of the first of those, which is often far slower, and so stands for itself */
    double seconds; /* of the others */
};

/** @p name outlives the stopwatch. */
penna_status stopwatch_open(struct stopwatch *watch, const struct clock *clock, const char *name);

/** Waits for the span in hand, and gives up the timer. What has been counted stays. Takes a zeroed one. */
void stopwatch_close(struct stopwatch *watch);

/* Around each call. One that is being captured in a graph is counted, and not timed. */
void stopwatch_start(struct stopwatch *watch, void *stream);
void stopwatch_stop(struct stopwatch *watch, void *stream);

/** The time of all calls so far, judging by those that were timed. Counting then starts again. */
double stopwatch_take(struct stopwatch *watch);

#endif
