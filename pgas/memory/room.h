/* How much host memory is left. */
#ifndef PGAS_MEMORY_ROOM_H
#define PGAS_MEMORY_ROOM_H

#include "pgas/base/status.h"

enum { PGAS_MOST_CONTROL_GROUPS = 16 };

/** The ranks that draw on this rank's memory: on the machine's, and on each of its control groups' limits. */
struct pgas_sharers {
    int ranks;
    uint64_t control_groups[PGAS_MOST_CONTROL_GROUPS]; /* the inodes of those that have a limit, then zeros */
    int members[PGAS_MOST_CONTROL_GROUPS];
};

/** Lists this process's control groups, with no rank counted yet. /proc and /sys are under @p root. */
void pgas_sharers_start(struct pgas_sharers *sharers, const char *root);

/** Counts a rank of the machine that is in those @p control_groups. */
void pgas_sharers_add(struct pgas_sharers *sharers, const uint64_t control_groups[PGAS_MOST_CONTROL_GROUPS]);

/** Whether there are @p bytes for each of the @p sharers, or for this rank alone if that is NULL. Linux
 * grants more than it has, and kills later. */
penna_status pgas_host_has_room(size_t bytes, const struct pgas_sharers *sharers);

/** Whether the node could hold @p bytes if it held nothing else. */
bool pgas_host_could_hold(int64_t bytes);

/** This rank's least share of the room in its control groups and those above them, of either version. Batch
 *  systems limit jobs and tasks so. */
int64_t pgas_room_in_control_groups(const char *root, const struct pgas_sharers *sharers);

#endif
