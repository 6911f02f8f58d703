#include "commands/common/on_target.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/folders.hpp"
#include "host/remote/full_disk.hpp"
#include "remote/connect.hpp"
#include "remote/faults.hpp"
#include "remote/targets.hpp"
#include "util/lists.hpp"
#include "util/shell.hpp"

namespace cuready::cli {
namespace {

/// ssh may ask for a password, or about a new host key, only on a terminal.
remote::Connection reach(Context& context, const Target& target) {
  const Prompts prompts =
      context.console.is_terminal(Channel::err) ? Prompts::allowed : Prompts::never;
  return remote::connect(context.host, context.console, target, prompts);
}

/// A name that is not stored is taken for a host's, so a slip shows only as a host not reached.
Report unreached_report(Finding finding, const HostReader& local, const Target& target) {
  const auto nearest = finding.id == "target-unreachable"
                           ? remote::nearest_target(local, target.name)
                           : std::nullopt;
  if (nearest && *nearest != target.name) {
    finding.fixes.insert(
        finding.fixes.begin(),
        {.summary = fmt::format("No target has this name; did you mean '{}'?", *nearest)});
  }
  return failure_report(std::move(finding));
}

/// What shows that cuready's own writing there ran out of room, or "".
std::string refused_write(const Result<Report>& report) {
  if (!report) {
    return report.error().kind == ErrorKind::target_full ? report.error().message : "";
  }
  const Finding* full = find_first(
      report->findings, [](const Finding& finding) { return finding.id == "target-disk-full"; });
  return full == nullptr || full->evidence.empty() ? "" : full->evidence.front();
}

/// A program can tell of a full disk only in words, which the root cause then quotes.
std::string complaint_of_full_disk(const Result<Report>& report) {
  if (!report || !has_error(report->findings) || report->findings.front().id == "fetch-failed") {
    return "";
  }
  const std::string* line =
      find_first(report->findings.front().evidence, remote::tells_of_full_disk);
  return line == nullptr ? "" : *line;
}

/// When Slurm ends a job, the program's death can be reported before the link's. So after a failure
/// the link is tried once more, or the cause would go untold.
Result<Report> work_until_settled(const RemoteWork& work, remote::ShellHost& machine,
                                  const Target& target) {
  auto report = work(machine);
  if (target.kind == TargetKind::slurm && (!report || exit_status_of(*report) != 0)) {
    static_cast<void>(machine.ask(Command{.words = {"sleep", "0.3"}}));
  }
  return report;
}

/// `report`, unless the link failed or there is `full_disk` evidence.
Result<Report> blaming_target(Result<Report> report, const remote::ShellHost& machine,
                              const Target& target, const std::string& full_disk) {
  if (const auto& fault = machine.fault()) {
    return fault->kind == remote::LinkFault::Kind::abandoned
               ? Report{.exit_status = fault->status}
               : failure_report(remote::finding_of(*fault, target));
  }
  if (full_disk.empty()) {
    return report;
  }
  Report full = report ? std::move(*report) : Report{.remarks_to_stderr = true};
  full.findings = {
      remote::full_disk_finding(target, folders_of(machine.facts()).cache, {full_disk})};
  return full;
}

Result<Report> work_there(const RemoteWork& work, remote::ShellHost& machine,
                          const Target& target) {
  auto report = work_until_settled(work, machine, target);
  const std::string refused = refused_write(report);
  const std::string full_disk = refused.empty() ? complaint_of_full_disk(report) : refused;
  return blaming_target(std::move(report), machine, target, full_disk);
}

bool suggests_system_command(const Finding& finding) {
  return !finding.id.starts_with("target-") &&
         std::ranges::any_of(finding.fixes, [](const Fix& fix) {
           return !fix.command.empty() && !fix.command.starts_with("cuready ");
         });
}

}  // namespace

std::string on_words(const HostReader& local, const Target& target) {
  std::vector<std::string> words = {"--on", target.name};
  if (!target.ssh_config.empty() && remote::resolve_target(local, target.name) != target) {
    append(words, {"--ssh-config", target.ssh_config});
  }
  return shell_join(words);
}

Result<Report> work_with_target(Context& context, const Target& target, const RemoteWork& work) {
  const remote::Connection machine = reach(context, target);
  if (!machine) {
    return unreached_report(machine.error(), context.host, target);
  }
  auto report = work_until_settled(work, **machine, target);
  const std::string full_disk = refused_write(report);
  return blaming_target(std::move(report), **machine, target, full_disk);
}

Result<Report> work_on_target(Context& context, const Target& target, const RemoteWork& work) {
  // What follows says "this machine" of the target.
  if (context.console.is_terminal(Channel::err)) {
    context.console.progress(fmt::format("On {}:", target.name));
  }
  context.subject.on = on_words(context.host, target);
  const remote::Connection machine = reach(context, target);
  auto done = machine ? work_there(work, **machine, target)
                      : unreached_report(machine.error(), context.host, target);
  if (!done) {
    return done;
  }
  Report report = addressed_to(context.subject, std::move(*done));
  if (std::ranges::any_of(report.findings, suggests_system_command)) {
    report.closing += fmt::format("The system commands above are for {}.\n", target.name);
  }
  report.fields["target"].update(
      {{"name", target.name},
       {"address", address_of(target)},
       {"host_name", machine ? Json((*machine)->facts().host_name) : Json()},
       {"round_trips", machine ? (*machine)->round_trips() : 0}});
  return report;
}

}  // namespace cuready::cli
