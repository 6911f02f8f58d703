#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "host/console.hpp"
#include "host/remote/ssh.hpp"
#include "model/finding.hpp"
#include "model/target.hpp"

// A Slurm target is one shell that srun starts on a compute node, so a whole command is one job.
namespace cuready::remote {

/// Bad usage for an option that would start several shells, or take the shell's streams away.
Result<void> check_srun_options(std::span<const std::string> options);

/// It waits as long as the queue takes, and tells `console` why. `local` and `console` must
/// outlive it.
Result<Transport> slurm_transport(Host& local, Console& console, const Target& target,
                                  Prompts prompts, Sharing sharing);

/// What a fault means if Slurm is behind it. Nothing if it is ssh's or the machine's.
std::optional<Finding> slurm_finding_of(const LinkFault& fault, const Target& target);

struct SlurmNode {
  std::string name;
  /// Why Slurm starts no job there, as in "down: Not responding". "" if it does.
  std::string trouble;
};

/// The nodes of the target's partition, by sinfo. A fault is for finding_of().
tl::expected<std::vector<SlurmNode>, LinkFault> partition_nodes(Host& local, const Target& target);

}  // namespace cuready::remote
