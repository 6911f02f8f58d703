#pragma once

#include <string>
#include <vector>

#include "commands/doctor/analysis/fleet.hpp"
#include "host/console.hpp"
#include "host/host.hpp"
#include "model/target.hpp"

namespace cuready::remote {

struct FleetRequest {
  std::vector<Target> targets;
  /// Whether a Slurm target stands for every node of its partition.
  bool all_nodes = false;
  ToolchainRequest toolchain;
  /// The directory of a project to judge each machine for, or "".
  std::string project;
};

/// Examines the machines side by side, and gives them in the order named. None is asked for a
/// password, and one that fails or is silent costs the others nothing. Only a project that
/// cannot be read is an error.
Result<std::vector<FleetMember>> examine_fleet(Host& local, Console& console,
                                               const FleetRequest& request);

}  // namespace cuready::remote
