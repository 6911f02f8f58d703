#pragma once

#include "commands/doctor/analysis/redaction.hpp"
#include "host/host.hpp"
#include "model/inventory.hpp"

namespace cuready {

/// The names of `machine` and of those of its users that `inventory` may mention.
Identity identity_of(const HostReader& machine, const Inventory& inventory);

}  // namespace cuready
