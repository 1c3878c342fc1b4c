#include "decomp/backends/watchdog.h"

/* Penna's own kernels end by themselves, and so do another library's that still hear from their peers. */
static const double seconds_before_aborting = 2;

static void abort_all(const struct platform *platform)
{
    for (struct attachment *attachment = platform->attachments; attachment; attachment = attachment->next)
        attachment->abort(attachment);
}

static void check_health(struct platform *platform, struct pgas_backoff *since_failure)
{
    if (pgas_group_health(&platform->group) != PENNA_OK) {
        pgas_pause(&platform->group, since_failure);
        if (pgas_waited(since_failure) > seconds_before_aborting)
            abort_all(platform);
        return;
    }
    for (struct attachment *attachment = platform->attachments; attachment; attachment = attachment->next) {
        const penna_status status = attachment->health(attachment);

        if (status != PENNA_OK)
            pgas_group_fail_with(&platform->group, status, PGAS_UNKNOWN_RANK);
    }
}

static penna_status wait_for_event(struct platform *platform, void *event)
{
    struct pgas_backoff since_failure = {0};
    penna_status status = PENNA_OK;

    for (bool over = false; status == PENNA_OK && !over;) {
        check_health(platform, &since_failure);
        status = platform->team.space->test(event, &over);
    }
    return status;
}

penna_status watchdog_wait(struct platform *platform, void *stream)
{
    const struct pgas_space *space = platform->team.space;
    void *end = NULL;

    if (!platform->attachments)
        return space->wait_for_stream(stream);

    penna_status status = space->create_event(&end);
    if (status == PENNA_OK)
        status = space->record(end, stream);
    if (status == PENNA_OK)
        status = wait_for_event(platform, end);
    space->destroy_event(end);
    return status;
}

penna_status watchdog_wait_device(struct platform *platform, void *latest)
{
    if (platform->attachments)
        wait_for_event(platform, latest); /* its failure is the device's too */
    if (pgas_group_health(&platform->group) != PENNA_OK)
        abort_all(platform);
    return platform->team.space->wait_for_device();
}
