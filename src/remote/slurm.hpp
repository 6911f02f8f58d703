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

/// Runs one of Slurm's commands where they are: here, or on the login host.
Outcome ask_cluster(Host& local, const Target& target, std::vector<std::string> words);

/// Queues `script`, which lies in `directory` on the cluster and runs there, with the target's
/// options. It gives Slurm's id for the job. The script's arguments are an srun command for those
/// options that only srun knows, if there are any.
Result<std::string> submit_batch_job(Host& local, const Target& target,
                                     const std::string& directory, const std::string& script);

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
