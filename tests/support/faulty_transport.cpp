#include "tests/support/faulty_transport.h"

#include <array>
#include <set>

namespace faulty
{
namespace
{

using Fault = FaultyTransport::Fault;

FaultyTransport *current = nullptr;
const pgas_net_ops *real = nullptr;
pgas_net_ops ops;
std::array<pgas_net_transport, PGAS_NET_TRANSPORTS> rows;
std::set<void *> device_regions;

penna_status list_ports(const pgas_settings * /*settings*/, const pgas_device * /*device*/, pgas_ports *ports)
{
    for (const std::string &name : current->ports)
        name.copy(ports->list[ports->count++].adapter, sizeof ports->list->adapter - 1);
    return PENNA_OK;
}

penna_status create_lane(void *state, int rank, pgas_lane **lane, void *address)
{
    current->lanes++;
    return real->create_lane(state, rank, lane, address);
}

void disconnect(pgas_lane *lane)
{
    current->lanes--;
    real->disconnect(lane);
}

penna_status reg_device(void *state, void *memory, size_t bytes, int /*descriptor*/, void **region, void *key)
{
    const penna_status status = real->reg(state, memory, bytes, region, key);

    device_regions.insert(*region);
    return status;
}

void dereg(void *state, void *region)
{
    device_regions.erase(region);
    real->dereg(state, region);
}

penna_status put(pgas_lane *lane, pgas_target target, const void *source, void *region, size_t bytes)
{
    const bool drops = current->fault == Fault::drops_puts || current->fault == Fault::never_completes ||
                       (current->fault == Fault::drops_device_puts && device_regions.count(region) > 0);

    return drops ? PENNA_OK : real->put(lane, target, source, region, bytes);
}

penna_status signal(pgas_lane *lane, pgas_target target, uint64_t value)
{
    const bool drops = current->fault == Fault::drops_signals || current->fault == Fault::never_completes;

    return drops ? PENNA_OK : real->signal(lane, target, value);
}

bool is_idle(const pgas_lane *lane)
{
    return current->fault != Fault::never_completes && real->is_idle(lane);
}

void install(FaultyTransport *transport, const pgas_net_ops &working)
{
    current = transport;
    real = &working;
    ops = working;
    ops.not_auto = nullptr;
    ops.list_ports = list_ports;
    ops.create_lane = create_lane;
    ops.disconnect = disconnect;
    ops.reg_device = reg_device;
    ops.dereg = dereg;
    ops.put = put;
    ops.signal = signal;
    ops.is_idle = is_idle;
    for (size_t i = 0; i < rows.size(); i++)
        rows[i] = {pgas_net_transports[i].name, pgas_net_transports[i].ops == real ? &ops : nullptr};
}

} // namespace
} // namespace faulty

FaultyTransport::FaultyTransport(const pgas_net_ops &real) : ports{"faulty_0"}
{
    faulty::install(this, real);
}

FaultyTransport::~FaultyTransport()
{
    faulty::current = nullptr;
}

const pgas_net_transport *FaultyTransport::table()
{
    return faulty::current != nullptr ? faulty::rows.data() : nullptr;
}
