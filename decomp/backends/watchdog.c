#include "decomp/backends/watchdog.h"

#include "pgas/base/clock.h"
#include "pgas/base/thread.h"

#include <string.h>
#include <time.h>

enum { POLL_NANOSECONDS = 20000000 };

/* How long a failed group's kernels may go on, as those that still hear from their peers end by themselves.
 * An abort waits as long again for a call of the library, which may itself be waiting for those kernels. */
static const double grace_seconds = 1;

static penna_status check_deadline(const struct attachment *attachment)
{
    double timeout = 0;

    __atomic_load(&attachment->group->timeout, &timeout, __ATOMIC_RELAXED);
    if (timeout == 0 || pgas_now() - attachment->since < (attachment->is_on_trial ? timeout / 2 : timeout))
        return PENNA_OK;
    if (attachment->is_on_trial)
        return PGAS_FAIL(PENNA_SYSTEM_ERROR,
                         "%s's first transfer did not end within %g s (half of PENNA_TIMEOUT)",
                         attachment->name, timeout / 2);
    return PGAS_FAIL(PENNA_TIMED_OUT, "some rank did not join %s's transfer within %g s (PENNA_TIMEOUT)",
                     attachment->name, timeout);
}

/** Under the lock, as are the next two. */
static void note_failure(struct attachment *attachment, penna_status status)
{
    if (status == PENNA_OK || attachment->failure.status != PENNA_OK)
        return;
    pgas_error_keep(&attachment->failure, status);
    attachment->failed_at = pgas_now();
    if (!attachment->is_on_trial)
        pgas_group_fail_with(attachment->group, status, PGAS_UNKNOWN_RANK);
}

static void check_health(struct attachment *attachment)
{
    if (attachment->failure.status == PENNA_OK && !attachment->is_in_call)
        note_failure(attachment, attachment->health(attachment));
}

static bool should_abort(struct attachment *attachment)
{
    const uint64_t progress = __atomic_load_n(attachment->progress, __ATOMIC_RELAXED);

    /* NCCL connects its peers within the first call, and must not be aborted there merely for being slow. */
    if (progress != attachment->seen || (attachment->is_on_trial && attachment->is_in_call)) {
        attachment->seen = progress;
        attachment->since = pgas_now();
    }
    if (progress % 2 == 1) {
        note_failure(attachment, pgas_group_health(attachment->group));
        check_health(attachment);
        note_failure(attachment, check_deadline(attachment));
    }
    if (attachment->failure.status == PENNA_OK)
        return false;

    const int graces = !attachment->is_aborted + attachment->is_in_call;
    return attachment->is_stopping || pgas_now() - attachment->failed_at >= graces * grace_seconds;
}

static void *watch(void *owner)
{
    const struct timespec interval = {.tv_nsec = POLL_NANOSECONDS};
    struct attachment *attachment = owner;
    bool aborts = false;

    for (bool stops = false; !stops && !aborts;) {
        nanosleep(&interval, NULL);
        pthread_mutex_lock(&attachment->lock);
        stops = attachment->is_stopping;
        aborts = should_abort(attachment);
        attachment->is_aborted |= aborts;
        pthread_mutex_unlock(&attachment->lock);
    }
    if (aborts)
        attachment->abort(attachment);
    return NULL;
}

penna_status watchdog_start(struct attachment *attachment)
{
    pthread_mutex_init(&attachment->lock, NULL);

    const int error = pgas_spawn(&attachment->thread, watch, attachment);
    attachment->is_watched = error == 0;
    if (error == 0)
        return PENNA_OK;
    return PGAS_FAIL(PENNA_SYSTEM_ERROR, "starting the thread that watches %s: %s", attachment->name,
                     strerror(error));
}

bool watchdog_stop(struct attachment *attachment, bool failed)
{
    if (!attachment->is_watched)
        return attachment->is_aborted;
    if (failed)
        watchdog_abort(attachment, PENNA_SYSTEM_ERROR);
    pthread_mutex_lock(&attachment->lock);
    attachment->is_stopping = true;
    pthread_mutex_unlock(&attachment->lock);
    pthread_join(attachment->thread, NULL);
    attachment->is_watched = false;
    return attachment->is_aborted;
}

static penna_status failure_of(const struct attachment *attachment)
{
    const struct pgas_error *failure = &attachment->failure;

    return failure->status == PENNA_OK ? PENNA_OK : PGAS_FAIL(failure->status, "%s", failure->message);
}

penna_status watchdog_enter(struct attachment *attachment)
{
    pthread_mutex_lock(&attachment->lock);

    const penna_status status = failure_of(attachment);
    attachment->is_in_call = status == PENNA_OK;
    pthread_mutex_unlock(&attachment->lock);
    return status;
}

void watchdog_leave(struct attachment *attachment)
{
    pthread_mutex_lock(&attachment->lock);
    attachment->is_in_call = false;
    pthread_mutex_unlock(&attachment->lock);
}

penna_status watchdog_report(struct attachment *attachment, penna_status status)
{
    pthread_mutex_lock(&attachment->lock);
    note_failure(attachment, status);
    pthread_mutex_unlock(&attachment->lock);
    return status;
}

void watchdog_abort(struct attachment *attachment, penna_status status)
{
    pthread_mutex_lock(&attachment->lock);
    pgas_error_keep(&attachment->failure, status);
    attachment->failed_at = pgas_now();
    attachment->is_aborted = true;
    pthread_mutex_unlock(&attachment->lock);
}

void watchdog_begin_trial(struct attachment *attachment)
{
    pthread_mutex_lock(&attachment->lock);
    attachment->is_on_trial = true;
    pthread_mutex_unlock(&attachment->lock);
}

penna_status watchdog_end_trial(struct attachment *attachment)
{
    pthread_mutex_lock(&attachment->lock);
    attachment->is_on_trial = false;

    const penna_status status = failure_of(attachment);
    pthread_mutex_unlock(&attachment->lock);
    return status;
}

penna_status watchdog_wait(struct platform *platform, void *stream)
{
    for (struct attachment *attachment = platform->attachments; attachment; attachment = attachment->next) {
        if (!attachment->is_watched)
            continue;
        pthread_mutex_lock(&attachment->lock);
        check_health(attachment);
        pthread_mutex_unlock(&attachment->lock);
    }
    return platform->team.space->wait_for_stream(stream);
}
