#include "verification/sanitizer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "compat/causes.hpp"
#include "host/conventions.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "verification/analysis/sanitizer_log.hpp"

namespace cuready::verification {
namespace {

Result<SanitizerLog> run_sanitizer_tool(Runner& runner, const Runnable& runnable,
                                        const SanitizerTask& task, const std::string& tool) {
  Host& host = runner.host();
  const std::string file = runner.scratch() + "/sanitizer.log";
  const RunSettings settings{
      .deadline = task.deadline,
      .tool = {task.program, "--tool", tool, "--target-processes", "all", "--report-api-errors",
               "no", "--show-backtrace", "no", "--print-limit", "100", "--log-file",
               native_path(host.facts(), file)}};
  return host.remove(file)
      .and_then([&] { return runner.run(runnable, settings); })
      .map([&](const RunRecord& run) {
        SanitizerLog log = read_sanitizer_log(host.ask(ReadFile{file}).value_or(""));
        if (run.ending == RunEnding::timed_out) {
          log.is_complete = false;
          log.problem = fmt::format("it was stopped after {} s", task.deadline.count());
        } else if (!log.is_complete && log.problem.empty()) {
          log.problem = run.last_lines.empty() ? "it wrote no report" : run.last_lines.back();
        }
        return log;
      });
}

/// Libraries order their threads in ways that racecheck cannot follow.
bool is_worth_telling(const SanitizerFault& fault, const SanitizerTask& task,
                      const KernelSources& sources) {
  return fault.kind == SanitizerFaultKind::memory ||
         (sources.is_named_in(fault.lines.front()) &&
          (fault.kind != SanitizerFaultKind::race_in_warp || !task.has_old_scheduling));
}

Finding sanitizer_finding(const SanitizerFault& fault, const SanitizerLog& old) {
  const bool is_in_warp = fault.kind == SanitizerFaultKind::race_in_warp;
  Finding finding = make_finding(
      fault.kind == SanitizerFaultKind::memory ? "sanitizer-memory-error" : "sanitizer-race",
      {{"warp", is_in_warp ? "yes" : ""}}, fault.lines);
  // Lockstep ordered the lanes of the old code, so there its race was none.
  if (!is_in_warp &&
      std::ranges::any_of(old.faults, [&](const auto& one) { return one.kind == fault.kind; })) {
    finding.severity = Severity::warning;
    finding.evidence.emplace_back("the reference has such a fault too");
  }
  return finding;
}

}  // namespace

std::optional<std::string> find_sanitizer(const HostReader& host, const Inventory& inventory) {
  std::vector<Toolkit> toolkits = inventory.toolkits;
  std::ranges::stable_sort(toolkits, std::greater{}, &Toolkit::version);
  std::vector<std::string> folders;
  for (const Toolkit& toolkit : toolkits) {
    append(folders, {toolkit.root + "/compute-sanitizer", toolkit.root + "/bin"});
  }
  append(folders, path_list_variable(host.facts(), "PATH"));
  std::vector<StatFile> places;
  for (const std::string& folder : folders) {
    places.push_back({path::join(folder, program_file(host.facts(), "compute-sanitizer"))});
  }
  for (const auto& file : host.ask_each(places)) {
    if (file && file->kind == FileKind::regular && file->executable) {
      return file->path;
    }
  }
  return std::nullopt;
}

Result<void> sanitize(Runner& runner, const Runnable& subject, const SanitizerTask& task,
                      Verification& verification) {
  std::vector<std::string> problems;
  for (const std::string tool : {"memcheck", "racecheck"}) {
    auto log = run_sanitizer_tool(runner, subject, task, tool);
    if (!log) {
      return failure(log.error());
    }
    if (!log->problem.empty()) {
      problems.push_back(tool + ": " + log->problem);
    }
    std::erase_if(log->faults, [&](const SanitizerFault& fault) {
      return !is_worth_telling(fault, task, verification.sources);
    });
    const auto old = task.reference != nullptr && !log->faults.empty()
                         ? run_sanitizer_tool(runner, *task.reference, task, tool)
                         : SanitizerLog{};
    if (!old) {
      return failure(old.error());
    }
    std::vector<SanitizerFaultKind> told;
    for (const SanitizerFault& fault : log->faults) {
      if (!has(told, fault.kind)) {
        told.push_back(fault.kind);
        verification.findings.push_back(sanitizer_finding(fault, *old));
        verification.sanitizer_found_faults = true;
      }
    }
  }
  verification.sanitizer = problems.empty() ? SanitizerState::complete : SanitizerState::partial;
  if (!problems.empty()) {
    verification.findings.push_back(make_finding("sanitizer-incomplete", {}, std::move(problems)));
  }
  return {};
}

}  // namespace cuready::verification
