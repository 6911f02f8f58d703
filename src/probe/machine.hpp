#pragma once

#include "host/host.hpp"
#include "model/inventory.hpp"

namespace cuready {

/// Runs every probe. It cannot fail: what is missing or broken is recorded as such.
Inventory probe_machine(const HostReader& host);

/// The system, the PCI bus, the driver and its libraries alone.
Inventory probe_gpus(const HostReader& host);

}  // namespace cuready
