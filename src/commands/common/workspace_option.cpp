#include "commands/common/workspace_option.hpp"

#include <algorithm>

#include "build/preview.hpp"
#include "build/preview_report.hpp"
#include "compat/causes.hpp"
#include "host/folders.hpp"
#include "remote/fetch.hpp"
#include "remote/local_paths.hpp"
#include "remote/sync.hpp"
#include "remote/sync_report.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::cli {
namespace {

/// All that is settled on this machine, before the target is troubled. Paths are local.
struct Shipment {
  remote::ProjectTree tree;
  /// What names the project.
  std::string path;
  /// Where the program runs, and so what --fetch is relative to.
  std::string run_directory;
  std::vector<std::string> fetch_patterns;
  ProjectConfig config;
};

Result<Shipment> plan_shipment(const HostReader& local, const ProjectTask& task,
                               const std::vector<std::string>& fetch) {
  const auto project = build::find_project(local, task.build.path, task.build.command);
  const auto settings = project.and_then(
      [&](const build::Project& found) { return load_project_settings(local, found.root); });
  auto tree =
      settings.and_then([&](const auto&) { return remote::find_project_tree(local, *project); });
  if (!tree) {
    return failure(tree.error());
  }
  const std::string typed = absolute_path(local.facts(), task.build.path);
  const bool runs_in_place = task.runs_in_place || (project->system == BuildSystem::source &&
                                                    project->run_command.empty());
  Shipment shipment{
      .tree = std::move(*tree),
      .path = typed == project->file ? typed : project->root,
      .run_directory = runs_in_place ? local.facts().working_directory : project->root,
      .config = settings->config};
  for (const std::string& text : fetch) {
    const auto pattern = remote::fetch_pattern(local.facts(), shipment.run_directory, text);
    if (!pattern) {
      return failure(pattern.error());
    }
    shipment.fetch_patterns.push_back(*pattern);
  }
  return shipment;
}

Result<Report> preview_shipment(const HostReader& local, const HostReader& machine,
                                const ProjectTask& task, const remote::ProjectTree& tree) {
  const remote::Mirror mirror(local.facts(), machine.facts(), tree.root);
  return remote::preview_sync(local, machine, tree, mirror).and_then([&](const SyncResult& sync) {
    return preview_build(local, machine, task.build, task.words).map([&](const auto& preview) {
      Report report = preview_report(preview);
      report.body.insert(0, render_sync_preview(sync, mirror.root()));
      report.fields["sync"] = sync_json(sync, mirror.root());
      return report;
    });
  });
}

Result<void> enter_mirror(remote::ShellHost& machine, const remote::Mirror& mirror,
                          const std::string& working_directory) {
  machine.change_directory(mirror.counterpart(working_directory));
  return path::is_within(mirror.local_root(), working_directory)
             ? Result<void>()
             : machine.make_directories(machine.facts().working_directory);
}

Result<WorkResult> work_in_mirror(const Workspace& workspace, remote::LocalPaths& paths,
                                  const WorkspaceOptions::Work& work) {
  auto done = work(workspace);
  if (!done) {
    return failure(done.error().kind, paths.localised(done.error().message));
  }
  std::vector<Finding>& findings = done->report.findings;
  for (Finding& finding : findings) {
    paths.localise(finding);
  }
  // A compiler that ran out of room may be blamed for something else.
  if (done->build && !done->build->succeeded && !findings.empty() &&
      !paths.full_disk_line().empty()) {
    findings.front().evidence.push_back(paths.localised(paths.full_disk_line()));
  }
  return done;
}

/// A failure is added to `report`, and fails a command that had succeeded.
void fetch_into(Report& report, Context& context, Host& machine, const remote::Mirror& mirror,
                const Shipment& shipment) {
  std::vector<std::string> fetched;
  for (const std::string& pattern : shipment.fetch_patterns) {
    auto files =
        remote::fetch_files(context.host, machine, mirror, shipment.run_directory, pattern);
    if (files) {
      context.console.progress("Fetched " + counted(files->size(), "file") + " for " + pattern);
      append(fetched, std::move(*files));
    } else {
      report.findings.push_back(make_finding("fetch-failed", {}, {files.error().message}));
      report.exit_status = std::max(1, exit_status_of(report));
    }
  }
  report.findings = ranked(report.findings);
  report.fields["fetched"] = fetched;
}

Result<Report> ship_and_work(Context& context, remote::ShellHost& machine, const ProjectTask& task,
                             const Shipment& shipment, const WorkspaceOptions::Work& work) {
  const HostFacts& local = context.host.facts();
  const remote::Mirror mirror(local, machine.facts(), shipment.tree.root);
  const auto sync =
      remote::sync_tree(context.host, machine, context.console, shipment.tree, mirror);
  if (auto entered = sync.and_then(
          [&](const auto&) { return enter_mirror(machine, mirror, local.working_directory); });
      !entered) {
    return failure(entered.error());
  }
  remote::LocalPaths paths(context.console, {mirror.root(), sync->real_root}, mirror.local_root(),
                           !task.words);
  const Workspace workspace{.machine = machine,
                            .console = paths,
                            .path = mirror.counterpart(shipment.path),
                            .toolchain = request_under(shipment.config, task.build.toolchain,
                                                       machine.facts().environment)};
  return work_in_mirror(workspace, paths, work).map([&](WorkResult done) {
    done.report.fields["sync"] = sync_json(*sync, mirror.root());
    if (!shipment.fetch_patterns.empty() && (!done.build || done.build->succeeded)) {
      fetch_into(done.report, context, machine, mirror, shipment);
    }
    return std::move(done.report);
  });
}

}  // namespace

void aim_at_project(Context& context, const BuildRequest& request) {
  context.subject.toolchain = request.toolchain;
  if (const auto project = build::find_project(context.host, request.path, request.command)) {
    context.subject.set_project(context.host.facts(), project->root);
  }
}

void WorkspaceOptions::declare(Options& options) {
  on_.declare(options);
  const auto read = [this](const std::string& text) -> Result<void> {
    fetch_.push_back(text);
    return {};
  };
  options.option("--fetch PATH", read, "With --on, bring back this file or directory afterwards");
}

void WorkspaceOptions::declare_dry_run(Options& options) {
  options.flag("--dry-run", dry_run_, "Only say what would be sent, built and run");
}

Result<Report> WorkspaceOptions::run(Context& context, const ProjectTask& task,
                                     const Work& work) const {
  aim_at_project(context, task.build);
  if (!on_.is_given()) {
    if (fetches()) {
      return failure(ErrorKind::usage, "--fetch has no meaning without --on");
    }
    return on_.run(context, [&](Host& here) {
      return dry_run_ ? preview_build(here, here, task.build, task.words).map(preview_report)
                      : work({here, context.console, task.build.path, task.build.toolchain})
                            .map([](WorkResult done) { return std::move(done.report); });
    });
  }
  return plan_shipment(context.host, task, fetch_).and_then([&](const Shipment& shipment) {
    return on_.run_remotely(context, [&](remote::ShellHost& machine) {
      return dry_run_ ? preview_shipment(context.host, machine, task, shipment.tree)
                      : ship_and_work(context, machine, task, shipment, work);
    });
  });
}

}  // namespace cuready::cli
