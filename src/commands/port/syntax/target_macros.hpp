#pragma once

#include <optional>
#include <vector>

#include "commands/port/engine/target.hpp"
#include "commands/port/syntax/condition.hpp"

namespace cuready::port {

/// The version and architecture macros in the host pass, and then in each device pass.
std::vector<KnownMacros> compiler_passes(const PortTarget& target);

/// The target's cuDNN, or else the oldest that its toolkit works with; nothing before CUDA 11.
std::optional<Version> likely_cudnn(const PortTarget& target);

}  // namespace cuready::port
