#pragma once

#include <string>

#include "host/host.hpp"

// The user's own folders.
namespace cuready {

/// HOME, or on Windows USERPROFILE. It is "" if that is not set.
std::string home_of(const HostFacts& facts);

/// Windows' Documents folder, which OneDrive or a domain may have moved out of the home.
std::string documents_of(const HostReader& host);

}  // namespace cuready
