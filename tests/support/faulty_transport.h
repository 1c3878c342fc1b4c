/* An adapter that misbehaves. For its scope, it is the only transport that new teams find, and "auto" takes
 * it. It passes on whatever it does not spoil to a real transport that has no ports of its own. */
#pragma once

#include "tests/support/internal.h"

#include <string>
#include <vector>

struct FaultyTransport {
    enum class Fault {
        none,
        drops_puts,        // which complete, and whose signals arrive
        drops_device_puts, // only those from memory that was registered as a GPU's
        drops_signals,
        never_completes
    };

    Fault fault = Fault::none;      // of this rank's operations
    std::vector<std::string> ports; // that it lists
    int lanes = 0;                  // that exist

    explicit FaultyTransport(const pgas_net_ops &real);
    FaultyTransport(const FaultyTransport &) = delete;
    ~FaultyTransport();

    /** For pgas_network_open_among(); NULL outside such a scope. */
    static const pgas_net_transport *table();
};
