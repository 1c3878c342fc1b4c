/* A team: the ranks of a communicator, with a symmetric heap in one memory space. */
#ifndef PGAS_TEAM_H
#define PGAS_TEAM_H

#include "pgas/base/agree.h"
#include "pgas/base/settings.h"
#include "pgas/network/proxy.h"
#include "pgas/transports/host_wait.h"

/** Its members point to each other, so a team is never moved. */
struct pgas_team {
    struct pgas_group *group;
    const struct pgas_transport *transport;
    const struct pgas_space *space;
    struct pgas_device device;
    struct pgas_node node;
    struct pgas_windows windows;
    struct pgas_heap heap;
    struct pgas_network network;
    struct pgas_proxy proxy; /* runs if the heap is on a GPU and there is a network */
    struct pgas_view view;
    void *host_failure;                 /* pinned memory for the view's, if the heap is on a GPU */
    char isolation[PGAS_MESSAGE_BYTES]; /* why some ranks on one machine do not map each other, or empty */
    char no_fabric[PGAS_MESSAGE_BYTES]; /* why those on different machines do not, likewise */
};

/** Collective over @p group, which outlives the team. Close the team even after a failure. */
penna_status pgas_team_open(struct pgas_team *team, struct pgas_group *group,
                            const struct pgas_transport *transport, const struct pgas_settings *settings);

/** Gives every wait from now on a deadline, unless @p seconds is 0. */
void pgas_team_set_timeout(struct pgas_team *team, double seconds);

/** Local. Closes the network, after which nothing more lands in the heap from other nodes. */
void pgas_team_disconnect(struct pgas_team *team);

/** Local, once no rank can still be using the heap. Takes a zeroed team too. */
void pgas_team_close(struct pgas_team *team);

/** Checks that @p bytes at @p array can be used, and gives their address, or 0 if peers cannot reach them.
 *  The message of a failure follows the array's name. */
penna_status pgas_team_locate(const struct pgas_team *team, const void *array, size_t bytes,
                              pgas_address *address);

/** As pgas_pause(), in the host's wait for that @p rank. */
bool pgas_team_pause(struct pgas_team *team, struct pgas_wait_state *wait, int rank);

/** Fails the team from the host, unless it has failed already, and has the peers blame @p silent_rank. */
penna_status pgas_team_fail(struct pgas_team *team, int silent_rank);

#endif
