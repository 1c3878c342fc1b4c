#include "pgas/memory/host.h"

#include "pgas/base/arithmetic.h"
#include "pgas/memory/space.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysinfo.h>
#include <unistd.h>

/** The number after @p key at the start of a line of the file, or -1. */
static int64_t read_number(const char *path, const char *key)
{
    FILE *file = fopen(path, "re");
    char line[256];
    int64_t number = -1;

    while (file && number < 0 && fgets(line, sizeof line, file)) {
        char *end = NULL;

        if (strncmp(line, key, strlen(key)) != 0)
            continue;
        number = strtoll(line + strlen(key), &end, 10);
        if (end == line + strlen(key))
            number = -1;
    }
    if (file)
        fclose(file);
    return number;
}

/** What the control group at @p folder can still give, counting its file cache as free. */
static int64_t room_in_control_group(const char *folder)
{
    static const char *const files[] = {"max", "stat", "stat"};
    static const char *const keys[] = {"", "anon ", "shmem "};
    int64_t numbers[3];

    for (int i = 0; i < 3; i++) {
        char path[600];

        snprintf(path, sizeof path, "/sys/fs/cgroup%s/memory.%s", folder, files[i]);
        numbers[i] = read_number(path, keys[i]);
    }
    return numbers[0] < 0 ? INT64_MAX : max64(0, numbers[0] - max64(0, numbers[1]) - max64(0, numbers[2]));
}

/** The least room in this process's control group and those above it. Batch systems limit jobs so. */
static int64_t room_in_control_groups(void)
{
    FILE *file = fopen("/proc/self/cgroup", "re");
    char line[512] = "";
    int64_t room = INT64_MAX;

    while (file && fgets(line, sizeof line, file)) {
        if (strncmp(line, "0::", 3) != 0)
            continue;
        for (char *end = strchr(line, '\n'); end; end = strrchr(line, '/')) {
            *end = '\0';
            room = min64(room, room_in_control_group(line + 3));
        }
    }
    if (file)
        fclose(file);
    return room;
}

penna_status pgas_host_has_room(size_t bytes, int ranks)
{
    const int64_t available = read_number("/proc/meminfo", "MemAvailable:");
    const int64_t swap = max64(0, read_number("/proc/meminfo", "SwapFree:"));
    const int64_t room =
        min64(available < 0 ? INT64_MAX : 1024 * (available + swap), room_in_control_groups());

    if (bytes <= (size_t)(room / ranks))
        return PENNA_OK;
    return PGAS_FAIL(
        PENNA_NO_MEMORY,
        "out of host memory: %zu bytes are needed on each of %d ranks, and the node has %lld free", bytes,
        ranks, (long long)room);
}

bool pgas_host_could_hold(int64_t bytes)
{
    struct sysinfo node;

    return sysinfo(&node) != 0 || (uint64_t)bytes / node.mem_unit <= node.totalram + node.totalswap;
}

static penna_status host_probe(char *detail, size_t bytes)
{
    snprintf(detail, bytes, "%ld processors", sysconf(_SC_NPROCESSORS_ONLN));
    return PENNA_OK;
}

static penna_status host_open(struct pgas_device *device)
{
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
    const penna_status status = bytes > (1 << 20) ? pgas_host_has_room(bytes, 1) : PENNA_OK;

    (void)placement;
    *memory = NULL;
    if (status == PENNA_OK && posix_memalign(memory, PGAS_ALIGNMENT, bytes ? bytes : 1) != 0)
        return PGAS_FAIL(PENNA_NO_MEMORY, "out of host memory for %zu bytes", bytes);
    return status;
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

static penna_status host_transfer(const struct pgas_device *device, void *to, const void *from, size_t bytes)
{
    (void)device;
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
    .transfer = host_transfer,
    .wait_for_stream = host_wait_for_stream,
    .wait_for_device = host_wait_for_device,
    .capture = host_capture,
    .create_event = host_create_event,
    .destroy_event = host_destroy_event,
    .record = host_in_order,
    .follow = host_in_order,
    .test = host_test,
};
