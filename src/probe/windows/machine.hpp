#pragma once

#include "host/host.hpp"
#include "model/inventory.hpp"

// The forms of probe/machine.hpp for Windows.
namespace cuready {

Inventory probe_windows_machine(const HostReader& host);
Inventory probe_windows_gpus(const HostReader& host);

}  // namespace cuready
