/* How much host memory is left. */
#ifndef PGAS_MEMORY_ROOM_H
#define PGAS_MEMORY_ROOM_H

#include "pgas/base/status.h"

/** Whether this node has @p bytes for each of @p ranks. Linux grants more than it has, and kills later. */
penna_status pgas_host_has_room(size_t bytes, int ranks);

/** Whether the node could hold @p bytes if it held nothing else. */
bool pgas_host_could_hold(int64_t bytes);

/** The least room in this process's control groups and those above them, of either version. Batch systems
 *  limit jobs so. /proc and /sys are under @p root. */
int64_t pgas_room_in_control_groups(const char *root);

#endif
