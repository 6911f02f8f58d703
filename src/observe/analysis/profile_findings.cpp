#include "observe/analysis/profile_findings.hpp"

#include <fmt/format.h>

#include "compat/causes.hpp"
#include "observe/analysis/failed_calls.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"

namespace cuready {
namespace {

/// A note if following the calls may have taken a tenth of the wall time.
void add_overhead_note(const Profile& profile, std::vector<Finding>& findings) {
  // Roughly what a launch was slowed by on an H100: see docs/profile.md.
  constexpr Nanoseconds cost_of_a_call = std::chrono::microseconds(2);
  std::uint64_t calls = 0;
  for (const TimeTotal& total : profile.calls) {
    calls += total.count;
  }
  if (static_cast<double>(calls) * share_of(cost_of_a_call, profile.wall) > 0.1) {
    findings.push_back(make_finding("profile-overhead", {{"calls", with_commas(calls)}}));
  }
}

}  // namespace

std::vector<Finding> gaps_in(const Profile& profile) {
  std::vector<Finding> findings;
  std::vector<std::string> problems;
  std::vector<std::string> gaps;
  std::uint64_t unfinished = 0;
  for (const ProcessProfile& process : profile.processes) {
    const std::string name =
        fmt::format("{} (process {})", path::file_name(process.program), process.id);
    if (!process.problem.empty()) {
      problems.push_back(fmt::format("{}: {}", name, process.problem));
    } else if (!process.is_complete) {
      gaps.push_back(name +
                     " was killed, left by _exit or still runs: its last moments are missing");
    }
    if (process.dropped != 0) {
      gaps.push_back(fmt::format("CUPTI had no room to record {} of {}",
                                 count_of(process.dropped, "kernel or copy", "kernels and copies"),
                                 name));
    }
    // A kernel that died never finishes, and some rejected launches leave a record as well.
    unfinished += explain_failed_calls(process.failures).empty() ? process.unfinished : 0;
  }
  if (!problems.empty()) {
    findings.push_back(make_finding("profiler-cannot-attach", {}, std::move(problems)));
  }
  if (unfinished != 0) {
    const std::string work = count_of(unfinished, "kernel or copy", "kernels or copies");
    findings.push_back(make_finding("gpu-work-unfinished", {{"work", work}}));
  }
  if (!gaps.empty()) {
    findings.push_back(make_finding("profile-incomplete", {}, std::move(gaps)));
  }
  return findings;
}

std::vector<Finding> findings_of(const Profile& profile) {
  std::vector<Finding> findings = explain_failed_calls(profile.failures);
  append(findings, gaps_in(profile));
  add_overhead_note(profile, findings);
  return ranked(findings);
}

}  // namespace cuready
