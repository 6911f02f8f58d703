#pragma once

#include "host/host.hpp"

namespace cuready::native {

/// Whether `host` came from open_local_host(), so that the system's calls reach its files.
bool is_local(const HostReader& host);

}  // namespace cuready::native
