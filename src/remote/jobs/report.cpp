#include "remote/jobs/report.hpp"

#include <fmt/format.h>

#include "compat/causes.hpp"
#include "util/text.hpp"

namespace cuready::remote {
namespace {

std::string state_words(const JobState& state) {
  switch (state.phase) {
    case JobPhase::queued:
      return state.reason.empty() ? "is in the queue"
                                  : fmt::format("is in the queue ({})", state.reason);
    case JobPhase::running:
      return "is running";
    case JobPhase::ended:
      return fmt::format("ended with status {}", state.exit_status.value_or(1));
    case JobPhase::stopped:
      return "was stopped before its end";
    case JobPhase::lost:
      return "is gone, and left no exit status";
    case JobPhase::unknown:
      break;
  }
  return "may or may not be running";
}

std::vector<Finding> job_findings(const Job& job) {
  const JobState& state = job.state;
  const bool is_unknown = state.phase == JobPhase::unknown;
  if (!is_unknown && (!is_over(state.phase) || state.exit_status == 0)) {
    return {};
  }
  return {
      make_finding(is_unknown ? "job-state-unknown" : "job-failed",
                   {{"job", std::to_string(job.number)}, {"ending", state_words(state)}},
                   state.reason.empty() ? std::vector<std::string>() : std::vector{state.reason})};
}

}  // namespace

Json job_json(const Job& job) {
  return {{"number", job.number},
          {"state", name_of(job.state.phase)},
          {"exit_status", job.state.exit_status ? Json(*job.state.exit_status) : Json()},
          {"command", job.command},
          {"project", job.origin},
          {"directory", job.folder.path}};
}

std::string job_sentence(const Job& job) {
  return printable(fmt::format("Job {} {}.\n", job.number, state_words(job.state)));
}

Report job_list_report(std::span<const Job> jobs) {
  Report report{.fields = {{"jobs", Json::array()}}};
  std::vector<std::vector<std::string>> rows = {{"Job", "State", "Status", "Project", "Command"}};
  for (const Job& job : jobs) {
    const auto& status = job.state.exit_status;
    rows.push_back({std::to_string(job.number), std::string(name_of(job.state.phase)),
                    status ? std::to_string(*status) : "", printable(job.origin),
                    replace_all(printable(job.command), "\n", " ")});
    report.fields["jobs"].push_back(job_json(job));
  }
  report.body = jobs.empty() ? "No jobs. `cuready run --detach` starts one.\n" : format_table(rows);
  return report;
}

Report job_status_report(const Job& job) {
  Report report{.findings = job_findings(job), .fields = {{"job", job_json(job)}}};
  if (report.findings.empty()) {
    report.closing = job_sentence(job);
  }
  return report;
}

Report job_end_report(const Job& job) {
  Report report = job_status_report(job);
  for (Finding& finding : report.findings) {
    // Its fix is to see the output, which has just been shown.
    if (is_over(job.state.phase)) {
      finding.fixes.clear();
    }
  }
  report.exit_status = job.state.exit_status.value_or(1);
  report.remarks_to_stderr = true;
  return report;
}

}  // namespace cuready::remote
