#pragma once

#include <span>
#include <vector>

#include "host/host.hpp"

namespace cuready::posix {

/// Runs the commands side by side, each until its deadline, and keeps their output.
std::vector<Outcome> run_captured(std::span<const Command> commands, const HostFacts& facts);

/// See Host::run.
Outcome run_attached(const Command& command, const Streams& streams, const HostFacts& facts);

}  // namespace cuready::posix
