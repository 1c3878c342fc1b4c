/* An adapter that misbehaves. For its scope, it is the only transport that new teams find, and "auto" takes
 * it. It passes on to a real transport whatever it does not spoil. */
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
    std::vector<std::string> ports; // to list in place of the real ones, which are used all the same
    int lanes = 0;                  // that exist

    explicit FaultyTransport(const pgas_net_ops &real);
    FaultyTransport(const FaultyTransport &) = delete;
    ~FaultyTransport();

    /** For pgas_network_open_among(); NULL outside such a scope. */
    static const pgas_net_transport *table();
};
