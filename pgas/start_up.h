/* Settling who maps whom: the ranks of each machine that can, and then the machines of an NVLink domain. */
#ifndef PGAS_START_UP_H
#define PGAS_START_UP_H

#include "pgas/team.h"

/** Collective. Opens the team's node, says in `isolation` and `no_fabric` why it is no larger, and warns if
 *  a machine's ranks are divided. PENNA_TIMED_OUT as for pgas_probe_node(). */
penna_status pgas_team_find_node(struct pgas_team *team, const struct pgas_settings *settings);

#endif
