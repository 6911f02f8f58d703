#include "remote/workspace.hpp"

#include <tuple>

#include "host/folders.hpp"
#include "remote/missed_files.hpp"
#include "remote/named_files.hpp"
#include "remote/sync.hpp"
#include "remote/sync_report.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"

namespace cuready::remote {
namespace {

/// The paths that the string literals of a lone source would mean to its program.
std::vector<std::string> paths_in_literals(const HostReader& local, const Upload& upload) {
  static const Regex literal(R"re("([^"\n%]+[./][^"\n%]+)")re");
  const std::string text = local.ask(ReadFile{.path = upload.project.file}).value_or("");
  std::vector<std::string> paths;
  for (const Match& match : literal.search_all(text)) {
    paths.push_back(path::normalise(path::join(upload.run_directory, match[1])));
  }
  return paths;
}

}  // namespace

Result<Upload> plan_upload(const HostReader& local, const ProjectTask& task,
                           const std::vector<std::string>& fetch) {
  const HostFacts& facts = local.facts();
  const auto project = build::find_project(local, task.build.path, task.build.command);
  const auto settings = project.and_then(
      [&](const build::Project& found) { return load_project_settings(local, found.root); });
  if (!settings) {
    return failure(settings.error());
  }
  const std::string typed = absolute_path(facts, task.build.path);
  const bool runs_in_place = task.runs_in_place || is_lone_source(*project);
  Upload upload{.project = *project,
                .path = typed == project->file ? typed : project->root,
                .run_directory = runs_in_place ? facts.working_directory : project->root,
                .runs_program = task.words.has_value(),
                .named = paths_named_by(facts, task.words.value_or(task.build.command),
                                        runs_in_place ? facts.working_directory : project->root),
                .config = settings->config};
  for (const std::string& text : fetch) {
    const auto pattern = fetch_pattern(facts, upload.run_directory, text);
    if (!pattern) {
      return failure(pattern.error());
    }
    upload.fetch_patterns.push_back(*pattern);
  }
  return find_project_tree(local, *project, upload.named).map([&](ProjectTree tree) {
    upload.tree = std::move(tree);
    return std::move(upload);
  });
}

Result<std::unique_ptr<RemoteWorkspace>> RemoteWorkspace::open(Host& local, ShellHost& machine,
                                                               Console& console,
                                                               const Upload& upload) {
  auto lease = lease_mirror(machine, console, Mirror(local.facts(), machine.facts(), upload.tree));
  auto sync = lease.and_then([&](const MirrorLease& held) {
    return sync_tree(local, machine, console, upload.tree, held.mirror);
  });
  if (!sync) {
    return failure(sync.error());
  }
  const std::string& here = local.facts().working_directory;
  const std::string there = lease->mirror.counterpart(here);
  const bool is_made = path::is_within(upload.tree.root, here) ||
                       upload.tree.entries.contains(path::relative_to(here, upload.tree.root));
  machine.change_directory(there);
  auto workspace = std::make_unique<RemoteWorkspace>(local, machine, console, upload,
                                                     std::move(*lease), std::move(*sync));
  return (is_made ? Result<void>() : machine.make_directories(there))
      .and_then([&] { return list_matches(machine, workspace->fetch_request()); })
      .map([&](Manifest matches) {
        workspace->earlier_ = std::move(matches);
        return std::move(workspace);
      });
}

RemoteWorkspace::RemoteWorkspace(Host& local, ShellHost& machine, Console& console,
                                 const Upload& upload, MirrorLease lease, SyncResult sync)
    : local_(&local),
      machine_(&machine),
      upload_(&upload),
      lease_(std::move(lease)),
      sync_(std::move(sync)),
      paths_(console, {sync_.root, sync_.real_root}, upload.tree.root, !upload.runs_program) {}

FetchRequest RemoteWorkspace::fetch_request() const {
  const std::string& directory = upload_->run_directory;
  const std::string& root = upload_->project.root;
  return {.copy = mirror().folder(),
          .directory = directory,
          .directory_there = mirror().counterpart(directory),
          .patterns = upload_->fetch_patterns,
          .undo_root = path::is_within(directory, root) ? root : directory,
          .follows_build = !upload_->runs_program};
}

void RemoteWorkspace::note_build_end() {
  // A lone source is built outside the copy.
  if (!std::exchange(is_build_noted_, true) && upload_->project.system != BuildSystem::source) {
    // It fails only if the link or the disk has, which is reported.
    std::ignore = note_rebuilt_files(*machine_, mirror());
  }
}

std::vector<Finding> RemoteWorkspace::findings(const std::optional<BuildResult>& build,
                                               bool has_failed) const {
  const Upload& upload = *upload_;
  const std::string& here = local_->facts().working_directory;
  Lookups lookups{.output = paths_.localised(machine_->recent_output()),
                  .directories = {here, upload.project.root, upload.tree.root}};
  if (has_failed) {
    lookups.paths = upload.named;
    if (is_lone_source(upload.project)) {
      append(lookups.paths, paths_in_literals(*local_, upload));
    }
  }
  std::vector<Finding> findings;
  if (auto missed = find_missed_files(*local_, *machine_, upload.tree, mirror(), lookups)) {
    const bool stopped_build = build && !build->succeeded;
    missed->severity = stopped_build ? Severity::error : Severity::warning;
    findings.push_back(std::move(*missed));
  }
  if (auto kept = kept_finding(sync_, upload.tree, here)) {
    findings.push_back(std::move(*kept));
  }
  return findings;
}

FetchResult RemoteWorkspace::fetch(const std::optional<BuildResult>& build) {
  const FetchRequest request = fetch_request();
  // What a build leaves as it is, it has found to be up to date.
  Manifest earlier = earlier_;
  std::erase_if(earlier, [&](const auto& entry) {
    const std::string file = path::join(request.copy.path, entry.first);
    return build && (has(build->programs, file) ||
                     (!upload_->runs_program && is_build_byproduct(entry.first)));
  });
  return fetch_results(*local_, *machine_, request, earlier);
}

}  // namespace cuready::remote
