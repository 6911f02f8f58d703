#include "cli/on_option.hpp"

#include <fmt/format.h>

#include "host/folders.hpp"
#include "util/lists.hpp"
#include "util/regex.hpp"
#include "util/shell.hpp"
#include "util/suggest.hpp"
#include "util/text.hpp"
#include "workflow/prepare.hpp"
#include "workflow/remote/connect.hpp"
#include "workflow/remote/targets.hpp"

namespace cuready::cli {
namespace {

/// Nothing can be said of a target but `finding`.
Report unreached_report(Finding finding) {
  const bool is_input = finding.id == "bad-usage" || finding.id == "unreadable-input";
  return {
      .findings = {std::move(finding)}, .exit_status = is_input ? 2 : 1, .remarks_to_stderr = true};
}

/// A failure for want of room there, whichever step met it. Of cuready's own writes, those outside
/// its `folders` there are results on this machine.
std::optional<std::string> full_disk_evidence(const Result<Report>& report,
                                              const Folders& folders) {
  const auto is_evidence = [&](const std::string& line) {
    const bool is_own_write = line.starts_with("cannot write") || line.starts_with("cannot create");
    return remote::tells_of_full_disk(line) &&
           (!is_own_write || contains(line, folders.cache) || contains(line, folders.data) ||
            contains(line, folders.temporary + "/cuready-"));
  };
  std::vector<std::string> lines;
  if (!report) {
    lines = {report.error().message};
  } else if (!report->findings.empty() && report->findings.front().severity == Severity::error) {
    lines = report->findings.front().evidence;
    lines.push_back(report->findings.front().summary);
  }
  const std::string* found = find_first(lines, is_evidence);
  return found == nullptr ? std::nullopt : std::optional(*found);
}

Result<Report> judged(Result<Report> report, const remote::ShellHost& machine,
                      const Target& target) {
  if (const auto& fault = machine.fault()) {
    if (fault->kind == remote::LinkFault::Kind::abandoned) {
      return Report{.exit_status = fault->status};
    }
    return unreached_report(remote::finding_of(*fault, target));
  }
  if (auto evidence = full_disk_evidence(report, folders_of(machine.facts()))) {
    Report full = report ? std::move(*report) : Report{.remarks_to_stderr = true};
    full.findings = {remote::full_disk_finding(target, folders_of(machine.facts()).cache,
                                               {std::move(*evidence)})};
    return full;
  }
  return report;
}

/// How a later command can name `target`.
std::string on_words(const HostReader& local, const Target& target) {
  std::vector<std::string> words = {"--on", target.name};
  if (!target.ssh_config.empty() && remote::resolve_target(local, target.name) != target) {
    append(words, {"--ssh-config", target.ssh_config});
  }
  return shell_join(words);
}

/// The fixes were written for the machine that the user types on.
void aim_fixes(Report& report, const HostReader& local, const Target& target) {
  static const Regex takes_on(
      R"(cuready (?:bench|build|check|devices|run|doctor|toolchain (?:install|list))\b)");
  bool is_any_for_its_shell = false;
  for (Finding& finding : report.findings) {
    // These two change the environment of a machine that has cuready.
    std::erase_if(finding.fixes, [](const Fix& fix) {
      return contains(fix.command, "cuready env") || contains(fix.command, "cuready doctor --fix");
    });
    for (Fix& fix : finding.fixes) {
      if (const auto start = takes_on.search(fix.command); start && start->position == 0) {
        fix.command.insert((*start)[0].size(), " " + on_words(local, target));
      } else if (!fix.command.empty() && !finding.id.starts_with("target-")) {
        is_any_for_its_shell = is_any_for_its_shell || !fix.command.starts_with("cuready ");
      }
    }
  }
  report.closing = replace_all(report.closing, "`cuready check`",
                               fmt::format("`cuready check {}`", on_words(local, target)));
  if (is_any_for_its_shell) {
    report.closing += fmt::format("The system commands above are for {}.\n", target.name);
  }
}

/// A name that is not stored is taken for a host's, so a slip shows only as a host not reached.
Finding with_likely_target(Finding finding, const HostReader& local, const Target& target) {
  std::vector<std::string> names;
  for (const Result<Target>& stored : remote::list_targets(local)) {
    if (stored) {
      names.push_back(stored->name);
    }
  }
  const auto nearest = nearest_word(target.name, names);
  if (finding.id == "target-unreachable" && nearest && *nearest != target.name) {
    finding.fixes.insert(
        finding.fixes.begin(),
        {.summary = fmt::format("No target has this name; did you mean '{}'?", *nearest)});
  }
  return finding;
}

/// When Slurm ends a job, the program's death can be reported before the link's. So after a failure
/// the link is tried once more, or the cause would go untold.
Result<Report> work_until_settled(const OnOption::RemoteWork& work, remote::ShellHost& machine,
                                  const Target& target) {
  auto report = work(machine);
  if (target.kind == TargetKind::slurm && (!report || exit_status_of(*report) != 0)) {
    static_cast<void>(machine.ask(Command{.words = {"sleep", "0.3"}}));
  }
  return report;
}

}  // namespace

void ssh_config_option(Options& options, std::string& file) {
  options.text_option("--ssh-config FILE", file, "The SSH configuration, in place of your own");
}

Result<Target> with_ssh_config(const HostReader& local, Target target, const std::string& file) {
  if (file.empty()) {
    return target;
  }
  target.ssh_config = absolute_path(local.facts(), file);
  return local.ask(StatFile{target.ssh_config}).map([&](const FileInfo&) { return target; });
}

Prompts prompts_of(const Context& context) {
  return context.console.is_terminal(Channel::err) ? Prompts::allowed : Prompts::never;
}

void OnOption::declare(Options& options) {
  const auto read = [this](const std::string& text) -> Result<void> {
    if (text.empty()) {
      return failure(ErrorKind::usage, "the target's name is empty");
    }
    text_ = text;
    return {};
  };
  options.option("--on TARGET", read,
                 "Work on another machine: a name, an address or an SSH alias");
  ssh_config_option(options, ssh_config_);
}

Result<Target> OnOption::resolve(const HostReader& local, const std::string& text) const {
  return remote::resolve_target(local, text).and_then([&](Target target) {
    return with_ssh_config(local, std::move(target), ssh_config_);
  });
}

Result<Report> OnOption::run(Context& context, const Work& work) const {
  if (is_given()) {
    return run_remotely(context, work);
  }
  if (!ssh_config_.empty()) {
    return failure(ErrorKind::usage, "--ssh-config has no meaning without --on");
  }
  return work(context.host);
}

Result<Report> OnOption::run_remotely(Context& context, const RemoteWork& work) const {
  return resolve(context.host, text_).and_then([&](const Target& target) {
    return run_on_target(context, target, work);
  });
}

Result<Report> OnOption::run(Context& context, const ToolchainRequest& options,
                             const PreparingWork& work) const {
  const auto project =
      is_given() ? load_project_settings(context.host, context.host.facts().working_directory)
                 : ProjectSettings();
  if (!project) {
    return failure(project.error());
  }
  return run(context, [&](Host& machine) {
    return work(machine, request_under(project->config, options, machine.facts().environment));
  });
}

bool has_lost_link(const HostReader& machine) {
  const auto* const distant = dynamic_cast<const remote::ShellHost*>(&machine);
  return distant != nullptr && distant->fault();
}

Result<Report> run_on_target(Context& context, const Target& target,
                             const OnOption::RemoteWork& work) {
  // What follows says "this machine" of the target.
  if (context.console.is_terminal(Channel::err)) {
    context.console.progress(fmt::format("On {}:", target.name));
  }
  const auto machine = remote::connect(context.host, context.console, target, prompts_of(context));
  auto report = machine
                    ? judged(work_until_settled(work, **machine, target), **machine, target)
                    : unreached_report(with_likely_target(machine.error(), context.host, target));
  if (report) {
    aim_fixes(*report, context.host, target);
    Json& field = report->fields["target"];
    field["name"] = target.name;
    field["address"] = address_of(target);
    field["host_name"] = machine ? Json((*machine)->facts().host_name) : Json();
    field["round_trips"] = machine ? (*machine)->round_trips() : 0;
  }
  return report;
}

}  // namespace cuready::cli
