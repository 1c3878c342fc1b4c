#include "decomp/io/background.h"

#include "decomp/io/precision.h"
#include "decomp/io/raw.h"
#include "pgas/base/arithmetic.h"
#include "pgas/base/thread.h"
#include "pgas/memory/space.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

struct pending {
    struct pending *next;
    void *memory;
    char *cells; /* in that, as far into a page as the offset is */
    int64_t bytes;
    int64_t offset;
};

struct background {
    int descriptor;
    int direct; /* the same file with O_DIRECT, or -1 */
    int64_t most_bytes;
    pthread_t thread;
    bool is_running;

    pthread_mutex_t lock; /* of the rest */
    pthread_cond_t changed;
    struct pending *first; /* which stays in the list while it is written */
    struct pending **end;
    int64_t bytes;
    bool is_dirty; /* something has been written since the last flush */
    bool stops;
    struct pgas_error error;
};

/** Whole pages go past the page cache, since copying them there would take the solver's core for longer than
 * the copy aside did. No page is written both ways. */
static penna_status write_pending(const struct background *background, const struct pending *pending)
{
    const int64_t page = getpagesize();
    const int64_t head = min64(pending->bytes, round_up(pending->offset, page) - pending->offset);
    int64_t pages = (pending->bytes - head) / page * page;

    if (raw_transfer(background->direct, true, pending->cells + head, pages, pending->offset + head) !=
        PENNA_OK)
        pages = 0; /* not every file system can, and a real failure is met again */

    const int64_t done = head + pages;
    const penna_status status =
        raw_transfer(background->descriptor, true, pending->cells, head, pending->offset);
    return status == PENNA_OK ? raw_transfer(background->descriptor, true, pending->cells + done,
                                             pending->bytes - done, pending->offset + done)
                              : status;
}

/** Under the lock, which it gives up while it waits for the disk. */
static void write_first(struct background *background)
{
    struct pending *pending = background->first;
    const bool is_wanted = !background->stops && background->error.status == PENNA_OK;

    pthread_mutex_unlock(&background->lock);

    const penna_status status = is_wanted ? write_pending(background, pending) : PENNA_OK;
    pgas_space_host.release(PGAS_ON_HOST, pending->memory);
    pthread_mutex_lock(&background->lock);
    pgas_error_keep(&background->error, status);
    background->is_dirty = true;
    background->bytes -= pending->bytes;
    background->first = pending->next;
    if (!background->first)
        background->end = &background->first;
    free(pending);
}

/** Likewise. */
static void flush(struct background *background)
{
    pthread_mutex_unlock(&background->lock);

    const penna_status status = fdatasync(background->descriptor) == 0 ? PENNA_OK : raw_failure();
    pthread_mutex_lock(&background->lock);
    pgas_error_keep(&background->error, status);
    background->is_dirty = false;
}

static void *run(void *own)
{
    struct background *background = own;

    pthread_mutex_lock(&background->lock);
    while (background->first || !background->stops) {
        if (background->first)
            write_first(background);
        else if (background->is_dirty)
            flush(background);
        else
            pthread_cond_wait(&background->changed, &background->lock);
        pthread_cond_broadcast(&background->changed);
    }
    pthread_mutex_unlock(&background->lock);
    return NULL;
}

penna_status background_start(const char *path, int64_t most_bytes, struct background **background)
{
    struct background *made = *background = pgas_calloc(1, sizeof *made);

    if (!made)
        return PENNA_NO_MEMORY;
    *made = (struct background){.direct = -1,
                                .descriptor = open(path, O_WRONLY | O_CLOEXEC),
                                .most_bytes = most_bytes,
                                .lock = PTHREAD_MUTEX_INITIALIZER,
                                .changed = PTHREAD_COND_INITIALIZER,
                                .end = &made->first};
    if (made->descriptor < 0)
        return raw_failure();
    made->direct = open(path, O_WRONLY | O_CLOEXEC | O_DIRECT);
    errno = pgas_spawn(&made->thread, run, made);
    made->is_running = errno == 0;
    return made->is_running ? PENNA_OK : pgas_errno("starting a thread");
}

/** Waits until no more than so many @p bytes are waiting, and perhaps until the rest @p is_flushed. */
static penna_status await(struct background *background, int64_t bytes, bool is_flushed)
{
    pthread_mutex_lock(&background->lock);
    while ((background->first && background->bytes > bytes) || (is_flushed && background->is_dirty))
        pthread_cond_wait(&background->changed, &background->lock);

    struct pgas_error error = background->error;
    pthread_mutex_unlock(&background->lock);
    return pgas_error_take(&error);
}

/** Memory that has run out may be only what is waiting. */
static penna_status allocate(struct background *background, struct pending *pending)
{
    const size_t page = (size_t)getpagesize();
    const size_t bytes = (size_t)pending->bytes + page;
    penna_status status = await(background, background->most_bytes - pending->bytes, false);

    if (status == PENNA_OK && pgas_space_host.allocate(PGAS_ON_HOST, bytes, &pending->memory) != PENNA_OK) {
        status = await(background, 0, false);
        if (status == PENNA_OK)
            status = pgas_space_host.allocate(PGAS_ON_HOST, bytes, &pending->memory);
    }
    if (status == PENNA_OK)
        pending->cells =
            (char *)pending->memory + ((size_t)pending->offset - (uintptr_t)pending->memory) % page;
    return status;
}

penna_status background_write(struct background *background, int64_t offset, penna_type stored,
                              const void *cells, penna_type type, int64_t count)
{
    struct pending *pending = pgas_calloc(1, sizeof *pending);

    if (!pending)
        return PENNA_NO_MEMORY;
    *pending = (struct pending){.bytes = count * (int64_t)penna_type_size(stored), .offset = offset};

    penna_status status = allocate(background, pending);
    if (status == PENNA_OK)
        status = copy_in_precision(pending->cells, stored, cells, type, count);
    if (status != PENNA_OK) {
        pgas_space_host.release(PGAS_ON_HOST, pending->memory);
        free(pending);
        return status;
    }
    pthread_mutex_lock(&background->lock);
    *background->end = pending;
    background->end = &pending->next;
    background->bytes += pending->bytes;
    pthread_cond_broadcast(&background->changed);
    pthread_mutex_unlock(&background->lock);
    return PENNA_OK;
}

penna_status background_wait(struct background *background)
{
    return background ? await(background, 0, true) : PENNA_OK;
}

void background_stop(struct background *background)
{
    if (!background)
        return;
    pthread_mutex_lock(&background->lock);
    background->stops = true;
    pthread_cond_broadcast(&background->changed);
    pthread_mutex_unlock(&background->lock);
    if (background->is_running)
        pthread_join(background->thread, NULL);
    if (background->descriptor >= 0)
        close(background->descriptor);
    if (background->direct >= 0)
        close(background->direct);
    free(background);
}
