/* A transport between nodes. It promises only that a signal or atomic follows earlier work on its lane. */
#ifndef PGAS_TRANSPORTS_NET_TRANSPORT_H
#define PGAS_TRANSPORTS_NET_TRANSPORT_H

#include "pgas/base/settings.h"
#include "pgas/device/view.h"
#include "pgas/memory/space.h"
#include "pgas/transports/adapters.h"

enum { PGAS_LANE_ADDRESS_BYTES = 4096, PGAS_KEY_BYTES = 504 };

/** Lanes to each peer. Nothing on one waits for, or is ordered with, what is on another. */
enum { PGAS_LANES = 2 };

/** A lane is one connection to a peer, such as a queue pair. The transport's struct begins so. */
struct pgas_lane {
    int rank;
    size_t largest_message; /* so far */
};

/** A place in a peer's registered memory. */
struct pgas_target {
    uint64_t address;
    void *key;
};

/** Every operation is local, and none waits for a peer. */
struct pgas_net_ops {
    const char *name;
    const char *not_auto; /* why "auto" never takes it, or NULL */

    /** Adds the ports that the settings allow, or fails if there is none. NULL if it chooses for itself. */
    penna_status (*list_ports)(const struct pgas_settings *settings, const struct pgas_device *device,
                               struct pgas_ports *ports);
    /** For a heap on that @p device. Says in @p detail what it found. `close` follows a failure too. */
    penna_status (*open)(const struct pgas_settings *settings, const struct pgas_device *device,
                         const struct pgas_port *port, void **state, char *detail, size_t bytes);
    void (*close)(void *state);
    /** Progresses every lane. A failure names the peer and the cause, and sets @p lost_rank. */
    penna_status (*progress)(void *state, int *lost_rank);

    /** The most file descriptors that new lanes to @p rank take. NULL for none. */
    int (*descriptors_for)(const void *state, int rank);
    /** Makes a lane, and its @p address for the peer. `disconnect` any lane, even after a failure. */
    penna_status (*create_lane)(void *state, int rank, struct pgas_lane **lane, void *address);
    penna_status (*connect)(struct pgas_lane *lane, const void *peers_address);
    void (*disconnect)(struct pgas_lane *lane);

    /** Registers host memory, and packs its remote @p key for the peers. */
    penna_status (*reg)(void *state, void *memory, size_t bytes, void **region, void *key);
    /** The same for GPU memory, with a dma-buf @p descriptor of it or -1. NULL if it takes none. */
    penna_status (*reg_device)(void *state, void *memory, size_t bytes, int descriptor, void **region,
                               void *key);
    void (*dereg)(void *state, void *region);
    penna_status (*unpack_key)(struct pgas_lane *lane, const void *packed, void **key);
    void (*drop_key)(void *key);

    /** @p source lies in @p region, and stays as it is until a later signal has been sent. */
    penna_status (*put)(struct pgas_lane *lane, struct pgas_target target, const void *source, void *region,
                        size_t bytes);
    /** @p into lies in @p region, and is filled by the time that a later flush has completed. */
    penna_status (*get)(struct pgas_lane *lane, struct pgas_target source, void *into, void *region,
                        size_t bytes);
    /** Follows what went before it, as a signal does. @p old lies in @p region, and may be written until the
     * lane is idle. PENNA_UNSUPPORTED, with nothing done, if either end has no atomics. */
    penna_status (*fetch_add)(struct pgas_lane *lane, struct pgas_target target, uint64_t value,
                              uint64_t *old, void *region);
    penna_status (*signal)(struct pgas_lane *lane, struct pgas_target target, uint64_t value);
    /** Does not wait: the lane is next idle only once everything on it has arrived. */
    penna_status (*flush)(struct pgas_lane *lane);
    /** Whether all its signals have been sent, so that they arrive with no more help from this rank. */
    bool (*is_idle)(const struct pgas_lane *lane);
    /** Whether it can take a few more operations, and still all those of an exchange, which does not ask. */
    bool (*has_room)(const struct pgas_lane *lane);
};

#endif
