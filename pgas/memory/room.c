#include "pgas/memory/room.h"

#include "pgas/base/arithmetic.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysinfo.h>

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

/** Where a version of control groups keeps its numbers. */
struct hierarchy {
    const char *mark; /* before the folder, in /proc/self/cgroup */
    const char *mount;
    const char *limit;
    const char *held[2]; /* in memory.stat: what cannot be dropped, as the file cache can */
};

static const struct hierarchy hierarchies[] = {
    {"::", "", "max", {"anon ", "shmem "}},
    {":memory:", "/memory", "limit_in_bytes", {"total_rss ", "total_shmem "}},
};

static int64_t room_in_control_group(const char *root, const struct hierarchy *hierarchy, const char *folder)
{
    int64_t numbers[3];

    for (int i = 0; i < 3; i++) {
        char path[1024];

        snprintf(path, sizeof path, "%s/sys/fs/cgroup%s%s/memory.%s", root, hierarchy->mount, folder,
                 i == 0 ? hierarchy->limit : "stat");
        numbers[i] = read_number(path, i == 0 ? "" : hierarchy->held[i - 1]);
    }
    return numbers[0] < 0 ? INT64_MAX : max64(0, numbers[0] - max64(0, numbers[1]) - max64(0, numbers[2]));
}

int64_t pgas_room_in_control_groups(const char *root)
{
    char line[512] = "";
    int64_t room = INT64_MAX;

    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);

    FILE *file = fopen(line, "re");
    while (file && fgets(line, sizeof line, file)) {
        const char *mark = line + strspn(line, "0123456789");

        for (size_t i = 0; i < sizeof hierarchies / sizeof *hierarchies; i++) {
            const size_t length = strlen(hierarchies[i].mark);

            if (strncmp(mark, hierarchies[i].mark, length) != 0)
                continue;
            for (char *end = strchr(line, '\n'); end; end = strrchr(line, '/')) {
                *end = '\0';
                room = min64(room, room_in_control_group(root, &hierarchies[i], mark + length));
            }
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
        min64(available < 0 ? INT64_MAX : 1024 * (available + swap), pgas_room_in_control_groups(""));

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
