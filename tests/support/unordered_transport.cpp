#include "tests/support/unordered_transport.h"

#include "tests/support/faulty_transport.h"
#include "tests/support/shapes.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <utility>

namespace
{

enum class Role { transfer, signal, flush };

/** An operation that the real transport has not been given yet. An atomic is a signal here. */
struct Held {
    Role role;
    std::function<penna_status()> send;
};

struct Lane {
    void *state; // of the transport that made it
    std::vector<Held> held;
};

constexpr size_t most_held = 256;
const pgas_net_ops *real = nullptr;
pgas_net_ops unordered;
bool broken = false;
std::mutex lock; // a proxy has a thread of its own
std::map<const pgas_lane *, Lane> lanes;
Dice dice(1);
std::atomic<long> overtakings;

bool may_pass(Role later, Role earlier)
{
    return later == Role::transfer || (broken && later == Role::signal && earlier == Role::transfer);
}

/** Any operation that may go before all those ahead of it. */
penna_status send_one(std::vector<Held> &held)
{
    auto chosen = held.begin() + dice.roll(0, int(held.size()) - 1);

    while (
        !std::all_of(held.begin(), chosen, [&](const Held &one) { return may_pass(chosen->role, one.role); }))
        chosen = held.begin() + dice.roll(0, int(chosen - held.begin()) - 1);
    overtakings += chosen != held.begin() ? 1 : 0;

    const penna_status status = chosen->send();
    held.erase(chosen);
    return status;
}

/** Transfers that nothing follows may wait for ever. */
bool is_due(const Lane &lane)
{
    return lane.held.size() >= most_held ||
           std::any_of(lane.held.begin(), lane.held.end(),
                       [](const Held &one) { return one.role != Role::transfer; });
}

penna_status progress(void *state, int *lost_rank)
{
    const std::lock_guard guard(lock);
    penna_status status = PENNA_OK;

    for (auto &[handle, lane] : lanes) {
        if (lane.state != state || dice.one_in(2))
            continue;
        for (int left = dice.roll(1, 32);
             left > 0 && status == PENNA_OK && is_due(lane) && real->has_room(handle); left--)
            status = send_one(lane.held);
    }
    return status == PENNA_OK ? real->progress(state, lost_rank) : status;
}

penna_status create_lane(void *state, int rank, pgas_lane **lane, void *address)
{
    const std::lock_guard guard(lock);
    const penna_status status = real->create_lane(state, rank, lane, address);

    if (*lane != nullptr)
        lanes[*lane] = {state, {}};
    return status;
}

void disconnect(pgas_lane *lane)
{
    const std::lock_guard guard(lock);

    lanes.erase(lane);
    real->disconnect(lane);
}

penna_status hold(const pgas_lane *lane, Role role, std::function<penna_status()> send)
{
    const std::lock_guard guard(lock);

    lanes.at(lane).held.push_back({role, std::move(send)});
    return PENNA_OK;
}

/** In two halves, each of which reads its source only when it goes. */
penna_status put(pgas_lane *lane, pgas_target target, const void *source, void *region, size_t bytes)
{
    for (const auto &[first, end] : {std::pair<size_t, size_t>(0, bytes / 2), {bytes / 2, bytes}}) {
        const pgas_target there = {target.address + first, target.key};
        const char *here = static_cast<const char *>(source) + first;
        const size_t part = end - first;

        if (part > 0)
            hold(lane, Role::transfer, [=] { return real->put(lane, there, here, region, part); });
    }
    return PENNA_OK;
}

penna_status get(pgas_lane *lane, pgas_target source, void *into, void *region, size_t bytes)
{
    return hold(lane, Role::transfer, [=] { return real->get(lane, source, into, region, bytes); });
}

penna_status fetch_add(pgas_lane *lane, pgas_target target, uint64_t value, uint64_t *old, void *region)
{
    return hold(lane, Role::signal, [=] { return real->fetch_add(lane, target, value, old, region); });
}

penna_status raise_flag(pgas_lane *lane, pgas_target target, uint64_t value)
{
    return hold(lane, Role::signal, [=] { return real->signal(lane, target, value); });
}

penna_status flush(pgas_lane *lane)
{
    return hold(lane, Role::flush, [=] { return real->flush(lane); });
}

bool is_idle(const pgas_lane *lane)
{
    const std::lock_guard guard(lock);

    return !is_due(lanes.at(lane)) && real->is_idle(lane);
}

bool has_room(const pgas_lane *lane)
{
    const std::lock_guard guard(lock);

    return lanes.at(lane).held.size() < most_held;
}

} // namespace

long reordered_operations()
{
    return overtakings;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
extern "C" {
penna_status __real_pgas_network_open(pgas_network *network, pgas_windows *windows,
                                      const pgas_settings *settings);

penna_status __wrap_pgas_network_open(pgas_network *network, pgas_windows *windows,
                                      const pgas_settings *settings)
{
    if (const pgas_net_transport *faulty = FaultyTransport::table())
        return pgas_network_open_among(network, windows, settings, faulty);

    const penna_status status = __real_pgas_network_open(network, windows, settings);
    const char *wanted = std::getenv("TEST_TRANSPORT");

    if (status != PENNA_OK || network->ops == nullptr || wanted == nullptr)
        return status;
    broken = std::string(wanted) == "broken";
    real = std::exchange(network->ops, &unordered);
    unordered = *real;
    unordered.progress = progress;
    unordered.create_lane = create_lane;
    unordered.disconnect = disconnect;
    unordered.put = put;
    unordered.get = get;
    unordered.fetch_add = fetch_add;
    unordered.signal = raise_flag;
    unordered.flush = flush;
    unordered.is_idle = is_idle;
    unordered.has_room = has_room;
    return PENNA_OK;
}
}
// NOLINTEND(bugprone-reserved-identifier)
