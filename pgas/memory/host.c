#include "pgas/memory/huge_pages.h"
#include "pgas/memory/room.h"
#include "pgas/memory/space.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static penna_status host_probe(char *detail, size_t bytes)
{
    snprintf(detail, bytes, "%ld processors", sysconf(_SC_NPROCESSORS_ONLN));
    return PENNA_OK;
}

static penna_status host_open(struct pgas_device *device)
{
    device->space = &pgas_space_host;
    return host_probe(device->name, sizeof device->name);
}

static void host_close(struct pgas_device *device)
{
    (void)device;
}

static void host_activate(const struct pgas_device *device)
{
    (void)device;
}

static penna_status host_allocate(enum pgas_placement placement, size_t bytes, void **memory)
{
    const penna_status status = bytes > (1 << 20) ? pgas_host_has_room(bytes, NULL) : PENNA_OK;
    const bool large = bytes >= PGAS_HUGE_PAGE_BYTES;

    (void)placement;
    *memory = NULL;
    if (status != PENNA_OK)
        return status;
    if (posix_memalign(memory, large ? PGAS_HUGE_PAGE_BYTES : PGAS_ALIGNMENT, bytes ? bytes : 1) != 0)
        return PGAS_FAIL(PENNA_NO_MEMORY, "out of host memory for %zu bytes", bytes);
    if (large)
        pgas_ask_for_huge_pages(*memory, bytes);
    return PENNA_OK;
}

static void host_release(enum pgas_placement placement, void *memory)
{
    (void)placement;
    free(memory);
}

static penna_status host_check(const void *array, size_t bytes)
{
    (void)array;
    (void)bytes;
    return PENNA_OK;
}

static penna_status host_copy(void *to, const void *from, size_t bytes, void *stream)
{
    (void)stream;
    if (bytes > 0 && from)
        memcpy(to, from, bytes);
    else if (bytes > 0)
        memset(to, 0, bytes);
    return PENNA_OK;
}

static penna_status host_wait_for_stream(void *stream)
{
    (void)stream;
    return PENNA_OK;
}

static penna_status host_wait_for_device(void)
{
    return PENNA_OK;
}

static uint64_t host_capture(void *stream)
{
    (void)stream;
    return 0;
}

static penna_status host_create_event(void **event)
{
    *event = NULL;
    return PENNA_OK;
}

static void host_destroy_event(void *event)
{
    (void)event;
}

static penna_status host_in_order(void *earlier, void *later)
{
    (void)earlier;
    (void)later;
    return PENNA_OK;
}

static penna_status host_test(void *event, bool *happened)
{
    (void)event;
    *happened = true;
    return PENNA_OK;
}

const struct pgas_space pgas_space_host = {
    .name = "host",
    .probe = host_probe,
    .open = host_open,
    .close = host_close,
    .activate = host_activate,
    .allocate = host_allocate,
    .release = host_release,
    .check = host_check,
    .copy = host_copy,
    .wait_for_stream = host_wait_for_stream,
    .wait_for_device = host_wait_for_device,
    .capture = host_capture,
    .create_event = host_create_event,
    .destroy_event = host_destroy_event,
    .record = host_in_order,
    .wait_event = host_in_order,
    .test = host_test,
};
