#include "pgas/network/probe.h"

#include "pgas/base/agree.h"
#include "pgas/base/arithmetic.h"

#include <string.h>

/** The segment has one of these for each rank to write, and a last one that this rank's puts read. */
struct slot {
    uint64_t data[PGAS_LANES];
    uint64_t signals[PGAS_LANES];
};

static pgas_address slot_address(const struct pgas_network *network, int rank)
{
    return network->probe.address + (size_t)rank * sizeof(struct slot);
}

static char *slot_memory(const struct pgas_network *network, int rank)
{
    return pgas_window_at(network->windows, network->probe.address)->base +
           (size_t)rank * sizeof(struct slot);
}

/** What @p rank writes. Like any flag's value, it only rises from one probe to the next. */
static struct slot pattern_of(const struct pgas_network *network, int rank)
{
    const uint64_t word = ((uint64_t)network->probe.count << 32) + (uint32_t)rank;
    struct slot slot;

    for (int lane = 0; lane < PGAS_LANES; lane++) {
        slot.signals[lane] = word + (uint64_t)lane;
        slot.data[lane] = ~slot.signals[lane];
    }
    return slot;
}

penna_status pgas_lane_probe_open(struct pgas_network *network)
{
    struct pgas_windows *windows = network->windows;
    const int64_t used = (windows->group->size + 1) * (int64_t)sizeof(struct slot);
    const int64_t bytes = round_up(used, (int64_t)windows->transport->granularity(windows->device));
    int window = 0;
    const penna_status status =
        (windows->must_pin ? pgas_window_pin : pgas_window_create)(windows, (size_t)bytes, &window);

    if (status != PENNA_OK)
        return status;
    network->probe.address = pgas_window_address(window, 0);
    return pgas_agree(windows->group,
                      pgas_transfer(windows->device, slot_memory(network, 0), NULL, (size_t)used));
}

void pgas_lane_probe_close(struct pgas_network *network)
{
    if (network->probe.address != 0)
        pgas_window_close(network->windows, (int)(network->probe.address >> PGAS_OFFSET_BITS));
    network->probe.address = 0;
}

/** Polls once. False once the probe's deadline is past, or the group has failed. */
static bool pause_for(const struct pgas_network *network, struct pgas_backoff *backoff, int rank)
{
    struct pgas_group *group = network->windows->group;

    if (!pgas_pause(group, backoff))
        pgas_group_fail(group, rank);
    return pgas_group_health(group) == PENNA_OK &&
           (network->probe.seconds == 0 || pgas_waited(backoff) < network->probe.seconds);
}

static penna_status await_completions(struct pgas_network *network)
{
    for (const struct pgas_peer *peer = network->peers; peer && peer->is_new; peer = peer->next) {
        struct pgas_backoff backoff = {0};

        while (!pgas_peer_is_idle(network, peer) && network->first_error.status == PENNA_OK)
            if (!pause_for(network, &backoff, peer->rank))
                return PGAS_FAIL(PENNA_SYSTEM_ERROR,
                                 "a write to rank %d got no answer within %g s (PENNA_PROBE_TIMEOUT)",
                                 peer->rank, network->probe.seconds);
    }
    return pgas_error_take(&network->first_error);
}

static penna_status write_patterns(struct pgas_network *network)
{
    const struct pgas_group *group = network->windows->group;
    const struct slot pattern = pattern_of(network, group->rank);
    const pgas_address target = slot_address(network, group->rank);
    const penna_status status =
        pgas_transfer(network->windows->device, slot_memory(network, group->size), &pattern, sizeof pattern);

    if (status != PENNA_OK)
        return status;
    for (struct pgas_peer *peer = network->peers; peer && peer->is_new; peer = peer->next) {
        for (int lane = 0; lane < PGAS_LANES; lane++) {
            const size_t word = (size_t)lane * sizeof(uint64_t);

            pgas_network_put(network, peer, lane, target + word,
                             pgas_network_local(network, slot_address(network, group->size) + word),
                             sizeof(uint64_t));
            pgas_network_signal(network, peer, lane, target + offsetof(struct slot, signals) + word,
                                pattern.signals[lane]);
            pgas_network_flush(network, peer, lane);
        }
    }
    return await_completions(network);
}

/** The sender's adapter has been answered, but the write may still be crossing PCIe here. */
static penna_status await_pattern(const struct pgas_network *network, int rank)
{
    const struct slot expected = pattern_of(network, rank);
    struct pgas_backoff backoff = {0};
    struct slot found;

    do {
        const penna_status status =
            pgas_transfer(network->windows->device, &found, slot_memory(network, rank), sizeof found);

        if (status != PENNA_OK || memcmp(&found, &expected, sizeof found) == 0)
            return status;
    } while (pause_for(network, &backoff, rank));
    return PGAS_FAIL(PENNA_SYSTEM_ERROR, "a write from rank %d was acknowledged, and did not arrive", rank);
}

static penna_status check_patterns(const struct pgas_network *network)
{
    penna_status status = PENNA_OK;

    for (const struct pgas_peer *peer = network->peers; peer && peer->is_new && status == PENNA_OK;
         peer = peer->next)
        status = await_pattern(network, peer->rank);
    return status;
}

/** Collective. A failed group's own message comes first. */
static penna_status agree_on_outcome(const struct pgas_network *network, penna_status status)
{
    struct pgas_group *group = network->windows->group;

    if (status == PENNA_SYSTEM_ERROR && *network->port.adapter)
        status = PGAS_FAIL(status, "on %s, %s", network->port.adapter, pgas_message());
    return pgas_agree(group, pgas_group_health(group) == PENNA_OK ? status : pgas_group_health(group));
}

penna_status pgas_lane_probe_run(struct pgas_network *network)
{
    struct pgas_group *group = network->windows->group;
    const double timeout = group->timeout;

    network->probe.count++;
    if (timeout > 0) /* a rank that waits out the probe's deadline is not silent */
        group->timeout += network->probe.seconds;

    penna_status status = agree_on_outcome(network, write_patterns(network));
    if (status == PENNA_OK)
        status = agree_on_outcome(network, check_patterns(network));
    group->timeout = timeout;
    return status;
}
