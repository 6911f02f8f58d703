#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/host.hpp"
#include "remote/mirror.hpp"

// A job is a program that `run --detach` has left running on a target.
namespace cuready::remote {

/// The places in a job's directory, which lies in its copy and is named by its number. The scripts
/// in data/remote/job/ keep further files there.
struct JobFolder {
  std::string path;

  [[nodiscard]] CopyFolder copy() const;
  [[nodiscard]] std::string record() const { return path + "/record"; }
  [[nodiscard]] std::string out() const { return path + "/stdout"; }
  [[nodiscard]] std::string err() const { return path + "/stderr"; }
  /// The Manifest of what the patterns of --fetch matched before the job.
  [[nodiscard]] std::string earlier_matches() const { return path + "/earlier"; }
  /// It exists once `job wait` has seen the job's end and fetched its results.
  [[nodiscard]] std::string collected() const { return path + "/collected"; }
};

enum class JobPhase : std::uint8_t {
  queued,
  running,
  /// The program ended by itself.
  ended,
  /// It was cancelled, or Slurm or the system ended it.
  stopped,
  /// It is gone without a word, as after a power cut.
  lost,
  /// Slurm does not answer, or the job runs on another machine that shares this disk.
  unknown,
};

std::string_view name_of(JobPhase phase);
bool is_over(JobPhase phase);

struct JobState {
  JobPhase phase = JobPhase::unknown;
  /// As a shell reports it, if it is known. It is 0 only for a job that has ended by itself.
  std::optional<int> exit_status;
  /// Slurm's own words for why the job waits or was stopped, or "".
  std::string reason;
};

struct Job {
  int number = 0;
  JobFolder folder;
  /// The project's directory on the machine that started it.
  std::string origin;
  /// As it was typed.
  std::string command;
  /// Names what that machine has stored of the job.
  std::string token;
  JobState state;
};

std::string format_job_record(const Job& job);

JobState ask_job_state(const HostReader& target, const JobFolder& folder);
/// The jobs of all copies, the oldest first.
std::vector<Job> list_jobs(const HostReader& target);
/// The job of that number, or for "" the latest. Bad usage if there is none.
Result<Job> find_job(const HostReader& target, const std::string& number);

/// Stops it with all that it started, and waits for that. Its files stay.
Result<JobState> cancel_job(const HostReader& target, const Job& job);

}  // namespace cuready::remote
