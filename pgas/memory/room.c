#include "pgas/memory/room.h"

#include "pgas/base/arithmetic.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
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

/** Is given a control group that has a limit: its inode, which no namespace hides, and the room left in it.
 */
typedef void visitor(void *data, uint64_t inode, int64_t room);

static void visit_control_group(const char *root, const struct hierarchy *hierarchy, const char *folder,
                                visitor *visit, void *data)
{
    char path[1024];
    struct stat file;

    snprintf(path, sizeof path, "%s/sys/fs/cgroup%s%s/memory.%s", root, hierarchy->mount, folder,
             hierarchy->limit);

    int64_t room = read_number(path, "");
    if (room < 0 || stat(path, &file) != 0)
        return;
    snprintf(path, sizeof path, "%s/sys/fs/cgroup%s%s/memory.stat", root, hierarchy->mount, folder);
    for (int i = 0; i < PGAS_COUNT(hierarchy->held); i++)
        room -= max64(0, read_number(path, hierarchy->held[i]));
    visit(data, file.st_ino, max64(0, room));
}

static void visit_control_groups(const char *root, visitor *visit, void *data)
{
    char line[512] = "";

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
                visit_control_group(root, &hierarchies[i], mark + length, visit, data);
            }
        }
    }
    if (file)
        fclose(file);
}

/** The place of @p inode in a list of control groups, or -1. That of 0 is the first free one. */
static int find_control_group(const uint64_t control_groups[], uint64_t inode)
{
    for (int i = 0; i < PGAS_MOST_CONTROL_GROUPS; i++)
        if (control_groups[i] == inode)
            return i;
    return -1;
}

static void list_control_group(void *data, uint64_t inode, int64_t room)
{
    uint64_t *control_groups = data;
    const int place = find_control_group(control_groups, 0);

    (void)room;
    if (place >= 0)
        control_groups[place] = inode;
}

void pgas_sharers_start(struct pgas_sharers *sharers, const char *root)
{
    *sharers = (struct pgas_sharers){0};
    visit_control_groups(root, list_control_group, sharers->control_groups);
}

void pgas_sharers_add(struct pgas_sharers *sharers, const uint64_t control_groups[PGAS_MOST_CONTROL_GROUPS])
{
    sharers->ranks++;
    for (int i = 0; i < PGAS_MOST_CONTROL_GROUPS; i++)
        sharers->members[i] += find_control_group(control_groups, sharers->control_groups[i]) >= 0;
}

struct least_share {
    const struct pgas_sharers *sharers;
    int64_t bytes;
};

/** A limit that has been set since the ranks were counted is taken to be for all of them. */
static void keep_least_share(void *data, uint64_t inode, int64_t room)
{
    struct least_share *least = data;
    const struct pgas_sharers *sharers = least->sharers;

    if (sharers) {
        const int place = find_control_group(sharers->control_groups, inode);

        room /= place < 0 ? sharers->ranks : sharers->members[place];
    }
    least->bytes = min64(least->bytes, room);
}

int64_t pgas_room_in_control_groups(const char *root, const struct pgas_sharers *sharers)
{
    struct least_share least = {sharers, INT64_MAX};

    visit_control_groups(root, keep_least_share, &least);
    return least.bytes;
}

penna_status pgas_host_has_room(size_t bytes, const struct pgas_sharers *sharers)
{
    const int ranks = sharers ? sharers->ranks : 1;
    const int64_t available = read_number("/proc/meminfo", "MemAvailable:");
    const int64_t swap = max64(0, read_number("/proc/meminfo", "SwapFree:"));
    const int64_t room = available < 0 ? INT64_MAX : 1024 * (available + swap);
    const int64_t share = pgas_room_in_control_groups("", sharers);

    if (bytes > (size_t)(room / ranks))
        return PGAS_FAIL(
            PENNA_NO_MEMORY,
            "out of host memory: %zu bytes are needed on each of %d ranks, and the node has %lld free", bytes,
            ranks, (long long)room);
    if (bytes > (size_t)share)
        return PGAS_FAIL(PENNA_NO_MEMORY,
                         "out of host memory: %zu bytes are needed on each rank, and the job's control group "
                         "leaves each %lld: ask the batch system for more (--mem)",
                         bytes, (long long)share);
    return PENNA_OK;
}

bool pgas_host_could_hold(int64_t bytes)
{
    struct sysinfo node;

    return sysinfo(&node) != 0 || (uint64_t)bytes / node.mem_unit <= node.totalram + node.totalswap;
}
