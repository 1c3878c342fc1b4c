/* The heap, as ranks on other nodes reach it: which transport, which peers, and the keys to their segments.
 *
 * Where there is a proxy, it alone makes the calls that send. Setting up and polling take the lock. */
#ifndef PGAS_NETWORK_NETWORK_H
#define PGAS_NETWORK_NETWORK_H

#include "pgas/heap/windows.h"
#include "pgas/transports/wire.h"

#include <pthread.h>

enum { PGAS_WIRES = 2 };

/** To each peer. Nothing on one lane waits for, or is ordered with, what is on another. */
enum { PGAS_LANES = 2 };

/** A transport between nodes. `wire` is NULL if it was not built. */
struct pgas_wire_row {
    const char *name;
    const struct pgas_wire *wire;
};

/** In the order that "auto" tries them. */
extern const struct pgas_wire_row pgas_wires[PGAS_WIRES];

/** What a peer needs to reach a segment. */
struct pgas_deed {
    uint64_t base;
    char key[PGAS_KEY_BYTES];
};

/** A segment of this rank's, once it is registered. */
struct pgas_enrolment {
    void *region;
    struct pgas_deed deed;
};

/** A peer's segment. A transport may tie a key to its lane. */
struct pgas_far_segment {
    uint64_t base;
    void *keys[PGAS_LANES];
    int key_count;
};

struct pgas_peer {
    struct pgas_peer *next;
    struct pgas_lane *lanes[PGAS_LANES];
    int rank;
    bool fresh;                         /* while it is being connected */
    struct pgas_far_segment segments[]; /* by window */
};

/** Memory of this rank's that the transport has registered. */
struct pgas_local {
    char *memory;
    void *region;
};

enum { PGAS_BOUNCE_BYTES = 1 << 20 };

/** Is called after every poll, under the lock, and says whether it has work in hand. */
struct pgas_servant {
    bool (*serve)(void *owner);
    void *owner;
};

/** What the peers have been told. */
struct pgas_herald {
    uint64_t alarm;
    uint64_t pulse;
};

struct pgas_network {
    struct pgas_windows *windows;
    const struct pgas_wire *wire; /* NULL if there is none */
    void *state;
    char notes[PGAS_WIRES][PGAS_MESSAGE_BYTES]; /* what each transport found, or why it is not in use */
    struct pgas_peer *peers;
    struct pgas_enrolment **enrolments; /* by window */
    pgas_address notices;               /* the failure word, the doormat and the pulses that peers write */
    struct pgas_herald herald;
    struct pgas_servant servant;
    pthread_mutex_t lock;          /* recursive, since the waits of set-up poll too */
    struct pgas_local bounce;      /* for memory that is not on the heap */
    struct pgas_error trouble;     /* the transport's first failure */
    struct pgas_error unreachable; /* why connecting failed, so that not every plan tries again */
    bool connecting;               /* so that it is no failure of the group yet */
};

/** Collective. Opens the transport that the settings name or, for "auto", the first that all ranks can.
 *  Close the network even after a failure. */
penna_status pgas_network_open(struct pgas_network *network, struct pgas_windows *windows,
                               const struct pgas_settings *settings);

/** Local, before the windows are closed. Takes a zeroed network too. */
void pgas_network_close(struct pgas_network *network);

/** Collective. Connects to those of the @p ranks that are not peers yet, each of which names this rank too.
 *  If one cannot be reached, all ranks get PENNA_UNSUPPORTED, and keep the peers that they had. */
penna_status pgas_network_connect(struct pgas_network *network, const int ranks[], size_t count);

/** NULL if it is not a peer. */
struct pgas_peer *pgas_network_peer(const struct pgas_network *network, int rank);

/** Moves everything on, unless another thread is at it. Says whether the servant has work in hand. */
bool pgas_network_poll(struct pgas_network *network);

/** Whether the window of that @p address is one that peers have keys to. */
bool pgas_network_reaches(const struct pgas_network *network, pgas_address address);

/** The place at @p address in this rank's heap. The rank has a peer. */
struct pgas_local pgas_network_local(const struct pgas_network *network, pgas_address address);

/** Local. Registers the `bounce` buffer, unless that has been done. */
penna_status pgas_network_open_bounce(struct pgas_network *network);
void pgas_network_close_bounce(struct pgas_network *network);

/* These never wait. One that fails breaks the group, which every wait then reports. */

/** @p source stays as it is until the peer has seen a later signal on the lane, or the lane is idle after
 *  one. */
void pgas_network_put(struct pgas_network *network, struct pgas_peer *peer, int lane, pgas_address target,
                      struct pgas_local source, size_t bytes);
/** @p into has been filled once the lane is idle after a flush. */
void pgas_network_get(struct pgas_network *network, struct pgas_peer *peer, int lane, struct pgas_local into,
                      pgas_address source, size_t bytes);
void pgas_network_signal(struct pgas_network *network, struct pgas_peer *peer, int lane, pgas_address flag,
                         uint64_t value);

/** Follows what went before it, as a signal does. @p old may be written until the lane is idle.
 *  PENNA_UNSUPPORTED, which breaks nothing, if the lane has no atomics. */
penna_status pgas_network_atomic(struct pgas_network *network, struct pgas_peer *peer, int lane,
                                 pgas_address word, struct pgas_atomic atomic, struct pgas_local old);

/** Keeps the lane busy until all that is on it has arrived. */
void pgas_network_flush(struct pgas_network *network, struct pgas_peer *peer, int lane);

static inline bool pgas_network_is_idle(const struct pgas_network *network, const struct pgas_peer *peer,
                                        int lane)
{
    return network->wire->is_idle(peer->lanes[lane]);
}

/** Waits until all that this rank has sent or left with the servant has arrived.
 *  The peers must be waiting in some call too. */
penna_status pgas_network_quiet(struct pgas_network *network);

#endif
