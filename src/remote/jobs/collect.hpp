#pragma once

#include <cstdint>
#include <optional>

#include "host/remote/shell_host.hpp"
#include "remote/fetch.hpp"
#include "remote/jobs/job.hpp"

// Getting a detached job's output and results.
namespace cuready::remote {

/// Stores on this machine what --fetch is to bring back when the job has ended. The target is not
/// trusted with where files land here.
Result<void> remember_fetch(Host& local, const Job& job, const FetchRequest& request);

/// Passes a job's two output files on, each byte once.
class JobOutput {
 public:
  /// The job's standard output goes to the channel `out`.
  JobOutput(const HostReader& target, Console& console, JobFolder folder, Channel out)
      : target_(&target), console_(&console), folder_(std::move(folder)), out_(out) {}

  /// Shows what has been written since the last call.
  Result<void> show_new();

 private:
  Result<void> show_from(const std::string& file, std::uint64_t& offset, Channel channel);

  const HostReader* target_;
  Console* console_;
  JobFolder folder_;
  Channel out_;
  std::uint64_t out_offset_ = 0;
  std::uint64_t err_offset_ = 0;
};

/// Shows the output as it comes, until the job is over or its state cannot be learnt.
Result<JobState> follow_job(ShellHost& target, const Job& job, JobOutput& output);

/// For a job that is over: fetches what `run --fetch` named, once. Then the copy is free for other
/// runs, unless it still holds a result that a later program could overwrite.
FetchResult collect_job(Host& local, Host& target, const Job& job);

}  // namespace cuready::remote
