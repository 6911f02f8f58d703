#pragma once

#include <optional>

#include "host/console.hpp"
#include "host/host.hpp"
#include "model/finding.hpp"
#include "model/target.hpp"

namespace cuready::remote {

/// Makes the target's login host accept the key that ssh offers it first, making that key if the
/// user has none, and proves it with a login that may not prompt. ssh itself asks for the password.
/// Gives the finding that says why it could not.
std::optional<Finding> copy_key(Host& local, Console& console, const Target& target);

}  // namespace cuready::remote
