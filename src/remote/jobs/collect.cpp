#include "remote/jobs/collect.hpp"

#include <algorithm>
#include <tuple>

#include "host/folders.hpp"
#include "remote/copies.hpp"
#include "util/byte_range.hpp"
#include "util/fingerprint.hpp"
#include "util/text.hpp"

// What is remembered of a fetch is a list of fields, each ended by a NUL: the heading, the local
// directory, its counterpart, the root for `undo`, and the patterns.
namespace cuready::remote {
namespace {

constexpr std::string_view fetch_heading = "cuready-job-fetch 1";

std::string remembered_file(const HostFacts& local, const Job& job) {
  return folders_of(local).state + "/jobs/" + Fingerprint().add(job.token).text();
}

std::optional<FetchRequest> remembered_fetch(const HostReader& local, const Job& job) {
  const std::string text =
      local.ask(ReadFile{.path = remembered_file(local.facts(), job)}).value_or("");
  const auto fields = split(text, '\0');
  if (fields.size() < 6 || fields[0] != fetch_heading) {
    return std::nullopt;
  }
  return FetchRequest{.copy = job.folder.copy(),
                      .directory = std::string(fields[1]),
                      .directory_there = std::string(fields[2]),
                      .patterns = {fields.begin() + 4, fields.end() - 1},
                      .undo_root = std::string(fields[3])};
}

}  // namespace

Result<void> remember_fetch(Host& local, const Job& job, const FetchRequest& request) {
  if (request.patterns.empty()) {
    return {};
  }
  std::vector<std::string> fields = {std::string(fetch_heading), request.directory,
                                     request.directory_there, request.undo_root};
  fields.insert(fields.end(), request.patterns.begin(), request.patterns.end());
  const std::string end(1, '\0');
  return local.write_file(remembered_file(local.facts(), job), join(fields, end) + end);
}

Result<void> JobOutput::show_new() {
  return show_from(folder_.out(), out_offset_, out_).and_then([&] {
    return show_from(folder_.err(), err_offset_, Channel::err);
  });
}

Result<void> JobOutput::show_from(const std::string& file, std::uint64_t& offset, Channel channel) {
  constexpr std::uint64_t piece_size = 4U << 20U;
  const auto info = target_->ask(StatFile{file});
  // A job that has not started has no output yet.
  if (!info || info->size <= offset) {
    return {};
  }
  const auto bytes = target_->open_seekable(file);
  if (!bytes) {
    return failure(bytes.error());
  }
  while (offset < (*bytes)->size()) {
    const auto piece = read_up_to(**bytes, offset, piece_size);
    if (!piece) {
      return failure(piece.error());
    }
    console_->write(channel, *piece);
    offset += piece->size();
  }
  return {};
}

Result<JobState> follow_job(ShellHost& target, const Job& job, JobOutput& output) {
  // Slurm's controller is not to be asked often, and may fail to answer now and then.
  constexpr int longest_pause_tenths = 100;
  constexpr int most_unanswered = 10;
  JobState state = job.state;
  for (int tenths = 1, unanswered = 0;; tenths = std::min(2 * tenths, longest_pause_tenths)) {
    unanswered = state.phase == JobPhase::unknown ? unanswered + 1 : 0;
    const auto shown = output.show_new();
    if (!shown || is_over(state.phase) || unanswered > most_unanswered || target.fault()) {
      return shown.map([&] { return state; });
    }
    std::ignore = target.ask(Command{.words = {"sleep", std::to_string(tenths) + "e-1"},
                                     .deadline = std::chrono::minutes(1)});
    state = ask_job_state(target, job.folder);
  }
}

FetchResult collect_job(Host& local, Host& target, const Job& job) {
  const CopyFolder copy = job.folder.copy();
  // Once another run may have used the copy, its files are no longer this job's.
  if (target.ask(ReadFile{.path = copy.reservation()}) != std::to_string(job.number)) {
    return {};
  }
  FetchResult result;
  if (const auto request = remembered_fetch(local, job)) {
    const auto earlier = target.ask(ReadFile{.path = job.folder.earlier_matches()});
    result = earlier ? fetch_results(local, target, *request, parse_manifest(*earlier))
                     : FetchResult{.findings = {failed_fetch(earlier.error())}};
  }
  if (has_error(result.findings)) {
    return result;
  }
  // If any of this fails, the copy only stays reserved.
  std::ignore = local.remove(remembered_file(local.facts(), job));
  std::ignore = target.write_file(job.folder.collected(), "");
  if (const auto left = examine_copy(target, copy); left && left->unfetched.empty()) {
    std::ignore = target.remove(copy.reservation());
  }
  return result;
}

}  // namespace cuready::remote
