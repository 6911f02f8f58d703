#pragma once

#include <string>

#include "model/target.hpp"
#include "remote/jobs/job.hpp"
#include "remote/workspace.hpp"

namespace cuready::remote {

/// Starts `command` in `workspace`, so that it outlives the link: in a session of its own, or under
/// Slurm as a batch job with the target's options. The copy is the job's until it is collected.
Result<Job> start_job(Host& local, const Target& target, RemoteWorkspace& workspace,
                      const Command& command);

}  // namespace cuready::remote
