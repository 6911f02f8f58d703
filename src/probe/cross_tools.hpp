#pragma once

#include "compat/cross_choice.hpp"
#include "host/host.hpp"

namespace cuready {

/// This machine's toolkits, and each g++ for aarch64 on its PATH.
CrossTools probe_cross_tools(const HostReader& host);

}  // namespace cuready
