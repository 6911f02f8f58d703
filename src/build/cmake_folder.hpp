#pragma once

#include <string>

#include "host/host.hpp"

// The folder in which cuready has CMake build. Programs that are run there leave their results in
// it, so it is never removed.
namespace cuready::build {

/// Fails if the folder holds files and cuready did not make it.
Result<void> claim_cmake_folder(const HostReader& host, const std::string& directory);

/// Removes what CMake remembers of the toolchain, as `cmake --fresh` does, and the objects with it.
/// It does the same for the projects that FetchContent and ExternalProject build inside the folder.
Result<void> clear_cmake_state(Host& host, const std::string& directory, const std::string& key);

}  // namespace cuready::build
