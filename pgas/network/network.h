/* The heap, as remote ranks reach it: which transport, which peers, and the remote keys of their segments.
 * Where there is a proxy thread, it alone makes the calls that send. Setting up and polling take the lock. */
#ifndef PGAS_NETWORK_NETWORK_H
#define PGAS_NETWORK_NETWORK_H

#include "pgas/heap/windows.h"
#include "pgas/transports/net_transport.h"

#include <pthread.h>

enum { PGAS_NET_TRANSPORTS = 3 };

/** A transport between nodes. `ops` is NULL if it was not built. */
struct pgas_net_transport {
    const char *name;
    const struct pgas_net_ops *ops;
};

/** In the order that "auto" tries them. */
extern const struct pgas_net_transport pgas_net_transports[PGAS_NET_TRANSPORTS];

/** What a peer needs to reach a segment: its base address and its packed remote key. */
struct pgas_rkey {
    uint64_t base;
    char key[PGAS_KEY_BYTES];
};

/** A segment of this rank's, once it is registered. */
struct pgas_registration {
    void *region;
    struct pgas_rkey rkey;
};

/** A peer's segment. A transport may tie a key to its lane. */
struct pgas_peer_segment {
    uint64_t base;
    void *keys[PGAS_LANES];
    int key_count;
};

struct pgas_peer {
    struct pgas_peer *next;
    struct pgas_lane *lanes[PGAS_LANES];
    int rank;
    int users;                           /* see pgas_network_retain() */
    bool is_new;                         /* while it is being connected */
    struct pgas_peer_segment segments[]; /* by window */
};

/** Memory of this rank's that the transport has registered. */
struct pgas_local {
    char *memory;
    void *region;
};

enum { PGAS_BOUNCE_BYTES = 1 << 20 };

/** Is called after every poll, under the lock, and returns whether it has work pending. The proxy sets it. */
struct pgas_poll_hook {
    bool (*progress)(void *owner);
    void *owner;
};

/** The failure word and the heartbeat that were last sent to the peers. */
struct pgas_last_broadcast {
    uint64_t failure;
    uint64_t heartbeat;
};

/** The state of probe.h. */
struct pgas_lane_probe {
    pgas_address address; /* of its segment; 0 for none */
    double seconds;       /* its deadline; 0 for none */
    uint32_t count;       /* of the probes so far */
};

struct pgas_network {
    struct pgas_windows *windows;
    const struct pgas_net_ops *ops; /* NULL if there is none */
    void *state;
    struct pgas_port port; /* this rank's; its name is empty if there is none, or the transport chooses */
    char notes[PGAS_NET_TRANSPORTS]
              [PGAS_MESSAGE_BYTES]; /* what each transport found, or why it is not in use */
    char *note;                     /* that of the transport in use */
    struct pgas_lane_probe probe;
    struct pgas_peer *peers;
    struct pgas_peer **peer_of_rank;          /* NULL until it has had a peer */
    struct pgas_registration **registrations; /* by window */
    pgas_address control;                     /* the control words (view.h) that remote peers write */
    struct pgas_last_broadcast broadcast;
    struct pgas_poll_hook hook;
    pthread_mutex_t lock;          /* recursive, since the waits of set-up poll too */
    struct pgas_local bounce;      /* for memory that is not on the heap */
    struct pgas_error first_error; /* the transport's first failure */
    struct pgas_error unreachable; /* why connecting failed, so that not every plan tries again */
    bool connecting;               /* meanwhile, a transport's error does not fail the group */
    bool has_warned;               /* that an adapter could not be used, or peers not connected */
};

/** Collective. Opens the transport that the settings name or, for "auto", the first that all ranks can.
 *  Close the network even after a failure. */
penna_status pgas_network_open(struct pgas_network *network, struct pgas_windows *windows,
                               const struct pgas_settings *settings);

/** The same, among other @p transports than those that were built. */
penna_status pgas_network_open_among(struct pgas_network *network, struct pgas_windows *windows,
                                     const struct pgas_settings *settings,
                                     const struct pgas_net_transport transports[PGAS_NET_TRANSPORTS]);

/** Local, before the windows are closed. Takes a zeroed network too. */
void pgas_network_close(struct pgas_network *network);

/** Collective. Connects to those of the @p ranks that are not peers yet, each of which names this rank too.
 *  If one cannot be reached, all ranks get PENNA_UNSUPPORTED and keep the peers that they had, and the first
 *  time rank 0 warns. */
penna_status pgas_network_connect(struct pgas_network *network, const int ranks[], size_t count);

/** Local, at both ends. These add and remove a user of the lanes to @p rank, if it is a peer. */
void pgas_network_retain(struct pgas_network *network, int rank);
void pgas_network_release(struct pgas_network *network, int rank);

/** Collective. Disconnects the peers that have no user. Takes a network with no transport too. */
penna_status pgas_network_disconnect_unused(struct pgas_network *network);

/** NULL if it is not a peer. */
struct pgas_peer *pgas_network_peer(const struct pgas_network *network, int rank);

/** Progresses the transport and runs the hook, unless another thread is doing so. True if work is pending. */
bool pgas_network_poll(struct pgas_network *network);

/** Whether the window of that @p address is one that peers have keys to. */
bool pgas_network_reaches(const struct pgas_network *network, pgas_address address);

/** The place at @p address in this rank's heap. The rank has a peer. */
struct pgas_local pgas_network_local(const struct pgas_network *network, pgas_address address);

/** Local. Registers the `bounce` buffer, unless that has been done. */
penna_status pgas_network_open_bounce(struct pgas_network *network);
void pgas_network_close_bounce(struct pgas_network *network);

/* These never wait. One that fails marks the group as failed, which every wait then reports. */

/** @p source must not change until the peer has seen a later signal on the lane, or it is idle after one. */
void pgas_network_put(struct pgas_network *network, struct pgas_peer *peer, int lane, pgas_address target,
                      struct pgas_local source, size_t bytes);
/** @p into has been filled once the lane is idle after a flush. */
void pgas_network_get(struct pgas_network *network, struct pgas_peer *peer, int lane, struct pgas_local into,
                      pgas_address source, size_t bytes);
void pgas_network_signal(struct pgas_network *network, struct pgas_peer *peer, int lane, pgas_address flag,
                         uint64_t value);

/** Follows earlier work on the lane, as a signal does. @p old may be written until the lane is idle.
 *  PENNA_UNSUPPORTED, which does not fail the group, if the lane has no atomics. */
penna_status pgas_network_fetch_add(struct pgas_network *network, struct pgas_peer *peer, int lane,
                                    pgas_address word, uint64_t value, struct pgas_local old);

/** Does not wait: the lane is next idle only once everything on it has arrived. */
void pgas_network_flush(struct pgas_network *network, struct pgas_peer *peer, int lane);

static inline bool pgas_network_is_idle(const struct pgas_network *network, const struct pgas_peer *peer,
                                        int lane)
{
    return network->ops->is_idle(peer->lanes[lane]);
}

bool pgas_peer_is_idle(const struct pgas_network *network, const struct pgas_peer *peer);

/** Waits until all that this rank has sent, or posted to the proxy, has arrived. The peers must be waiting in
 *  some call too. */
penna_status pgas_network_quiet(struct pgas_network *network);

#endif
