#pragma once

#include <string>

#include "host/host.hpp"

namespace cuready::porting {

/// It is bad usage if `root` is no single project but someone's home, a folder above the homes, or
/// part of an installed toolkit.
Result<void> check_is_a_project(const HostReader& host, const std::string& root);

}  // namespace cuready::porting
