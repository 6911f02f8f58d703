#include "commands/common/workspace_option.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "build/preview.hpp"
#include "build/preview_report.hpp"
#include "host/typed_path.hpp"
#include "remote/sync.hpp"
#include "remote/sync_report.hpp"
#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready::cli {
namespace {

Result<Report> preview_upload(const HostReader& local, const HostReader& machine,
                              const ProjectTask& task, const remote::ProjectTree& tree) {
  const remote::Mirror mirror(local.facts(), machine.facts(), tree);
  return remote::preview_sync(local, machine, tree, mirror).and_then([&](const auto& sync) {
    return preview_build(local, machine, task.build, task.words).map([&](const auto& preview) {
      Report report = preview_report(preview);
      report.body.insert(0, remote::render_sync_preview(sync, tree));
      report.fields["sync"] = remote::sync_json(sync, tree);
      return report;
    });
  });
}

Report completed_report(WorkResult done, Context& context, remote::RemoteWorkspace& copy,
                        const remote::Upload& upload) {
  Report& report = done.report;
  const bool is_built = !done.build || done.build->succeeded;
  if (!upload.runs_program || !is_built) {
    copy.note_build_end();
  }
  for (Finding& finding : report.findings) {
    copy.console().localise(finding);
  }
  std::vector<Finding> findings = copy.findings(done.build, exit_status_of(report) != 0);
  append(findings, std::move(report.findings));
  report.findings = ranked(findings);
  report.fields["sync"] = remote::sync_json(copy.sync(), upload.tree);
  if (!upload.fetch_patterns.empty() && is_built && !done.is_detached) {
    add_fetched(report, context, copy.fetch(done.build));
  }
  return std::move(report);
}

Result<Report> work_in_copy(Context& context, remote::ShellHost& machine, const ProjectTask& task,
                            const remote::Upload& upload, const WorkspaceOptions::Work& work) {
  const auto opened = remote::RemoteWorkspace::open(context.host, machine, context.console, upload);
  if (!opened) {
    return failure(opened.error());
  }
  remote::RemoteWorkspace& copy = **opened;
  auto done = work(
      {.machine = machine,
       .console = copy.console(),
       .path = copy.mirror().counterpart(upload.path),
       .toolchain = request_under(upload.config, task.build.toolchain, machine.facts().environment),
       .remote = &copy});
  if (done) {
    return completed_report(std::move(*done), context, copy, upload);
  }
  // An error has no findings, and what became of the files must not go untold.
  context.console.write(
      Channel::err,
      render_remarks(addressed_to(context.subject, {.findings = copy.findings(std::nullopt, true)}),
                     context.style));
  return failure(done.error().kind, copy.console().localised(done.error().message));
}

}  // namespace

void Workspace::note_build_end() const {
  if (remote != nullptr) {
    remote->note_build_end();
  }
}

void aim_at_project(Context& context, const BuildRequest& request) {
  context.subject.toolchain = request.toolchain;
  if (const auto project = build::find_project(context.host, request.path, request.command)) {
    context.subject.set_project(context.host.facts(), project->root);
  }
}

void add_fetched(Report& report, Context& context, remote::FetchResult result) {
  if (!result.fetched.empty()) {
    context.console.progress("Fetched " + counted(result.fetched.size(), "file"));
  }
  if (!result.replaced.empty()) {
    context.console.progress(fmt::format(
        "The target's version has replaced yours of {}; `cuready undo {}` brings it back",
        remote::some_names(result.replaced), typed_path(context.host.facts(), result.undo_root)));
  }
  if (has_error(result.findings)) {
    report.exit_status = std::max(1, exit_status_of(report));
  }
  append(report.findings, std::move(result.findings));
  report.findings = ranked(report.findings);
  report.fields["fetched"] = result.fetched;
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
    return run_here(context, task, work);
  }
  return remote::plan_upload(context.host, task, fetch_).and_then([&](const auto& upload) {
    return on_.run_remotely(context, [&](remote::ShellHost& machine) {
      return dry_run_ ? preview_upload(context.host, machine, task, upload.tree)
                      : work_in_copy(context, machine, task, upload, work);
    });
  });
}

Result<Report> WorkspaceOptions::run_here(Context& context, const ProjectTask& task,
                                          const Work& work) const {
  if (fetches()) {
    return failure(ErrorKind::usage, "--fetch has no meaning without --on");
  }
  return on_.run(context, [&](Host& here) {
    if (dry_run_) {
      return preview_build(here, here, task.build, task.words).map(preview_report);
    }
    return work({here, context.console, task.build.path, task.build.toolchain})
        .map([](WorkResult done) { return std::move(done.report); });
  });
}

}  // namespace cuready::cli
