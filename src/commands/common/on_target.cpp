#include "commands/common/on_target.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "remote/faults.hpp"
#include "remote/targets.hpp"
#include "util/lists.hpp"
#include "util/shell.hpp"
#include "util/text.hpp"

namespace cuready::cli {
namespace {

struct TargetReport {
  Result<Report> report;
  /// Whether its findings are about the link or the disk, and so have fixes that are run here.
  bool is_about_access = false;
};

/// The report of `work`, unless the link or the target's disk failed under it.
TargetReport work_over(const remote::Connection& connection, const Target& target,
                       const RemoteWork& work) {
  if (!connection) {
    return {failure_report(connection.error()), true};
  }
  remote::ShellHost& machine = **connection;
  auto report = work(machine);
  if (!report || exit_status_of(*report) != 0) {
    remote::settle_link(machine, target);
  }
  if (const auto& fault = machine.fault()) {
    return {fault->kind == remote::LinkFault::Kind::abandoned
                ? Report{.exit_status = fault->status}
                : failure_report(remote::finding_of(*fault, target)),
            true};
  }
  const bool has_failed =
      report ? has_error(report->findings) : report.error().kind != ErrorKind::usage;
  auto full_disk = has_failed ? remote::find_full_disk(machine, target) : std::nullopt;
  if (!full_disk) {
    return {std::move(report)};
  }
  if (!report) {
    full_disk->evidence = {report.error().message};
    return {failure_report(std::move(*full_disk)), true};
  }
  // A compiler that ran out of room may have been blamed for something else.
  std::erase_if(report->findings, [](const auto& one) { return one.severity == Severity::error; });
  report->findings.insert(report->findings.begin(), std::move(*full_disk));
  return {std::move(report), true};
}

bool suggests_system_command(const Finding& finding) {
  return std::ranges::any_of(finding.fixes, [](const Fix& fix) {
    const auto words = split_words(fix.command);
    return !words.empty() && words.front() != "cuready";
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
  return work_over(remote::reach(context.host, context.console, target), target, work).report;
}

Result<Report> work_on_target(Context& context, const Target& target, const RemoteWork& work,
                              remote::ClusterNode node) {
  // What follows says "this machine" of the target.
  if (context.console.is_terminal(Channel::err)) {
    context.console.progress(fmt::format("On {}:", target.name));
  }
  context.subject.on = on_words(context.host, target);
  const Target reached =
      node == remote::ClusterNode::login ? remote::login_host_of(target) : target;
  const remote::Connection machine = remote::reach(context.host, context.console, reached);
  TargetReport done = work_over(machine, reached, work);
  if (!done.report) {
    return std::move(done.report);
  }
  Report report = addressed_to(context.subject, std::move(*done.report));
  if (!done.is_about_access && std::ranges::any_of(report.findings, suggests_system_command)) {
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
