#include "commands/new/new_project.hpp"

#include <fmt/format.h>

#include <array>

#include "apply/apply.hpp"
#include "commands/new/export_template.hpp"
#include "commands/new/ide_setup.hpp"
#include "host/folders.hpp"
#include "host/home.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

/// Nothing if the directory holds no project.
std::optional<scaffold::ProjectOutline> outline_on_disk(const HostReader& host,
                                                        const std::string& root) {
  constexpr std::size_t largest_tree = 100'000;
  constexpr std::array build_files = {"CMakeLists.txt", "Makefile", "setup.py", "cuready.toml"};
  std::vector<std::string> files;
  const auto tree =
      host.ask(ListTree{.root = root, .skipped = {".*", "build*"}, .limit = largest_tree});
  for (const FileInfo& file : tree.value_or(std::vector<FileInfo>())) {
    files.push_back(path::relative_to(file.path, root));
  }
  const auto marks_a_project = [&](const std::string& file) {
    return has(build_files, file) || path::extension(file) == ".cu";
  };
  const auto cmake_lists = host.ask(ReadFile{.path = path::join(root, "CMakeLists.txt")});
  if (!cmake_lists && std::ranges::none_of(files, marks_a_project)) {
    return std::nullopt;
  }
  return scaffold::outline_of_existing(std::string(path::file_name(root)), files,
                                       cmake_lists ? std::optional(*cmake_lists) : std::nullopt);
}

/// A template lies outside the root, and comes last.
std::string describe_conflicts(const std::string& root, const std::vector<std::string>& files) {
  return path::is_absolute(files.front())
             ? files.front() + " exists with other contents"
             : fmt::format("{} already has {}", root, join(files, ", "));
}

/// Takes out of the plan what is there already. A fresh clone's own README is no obstacle.
Result<std::vector<std::string>> drop_existing(const HostReader& host, Plan& plan) {
  std::vector<ReadFile> questions;
  for (const FileChange& change : plan.changes) {
    questions.push_back({.path = path::join(plan.root, change.path)});
  }
  const auto current = host.ask_each(questions);
  std::vector<std::string> kept;
  std::vector<std::string> conflicts;
  for (std::size_t index = 0; index < current.size(); ++index) {
    const FileChange& change = plan.changes[index];
    if (!current[index] && current[index].error().kind == ErrorKind::absent) {
      continue;
    }
    const bool may_differ = change.path == "README.md" || change.path == ".gitignore";
    const bool is_same = current[index] && *current[index] == change.after;
    (is_same || may_differ ? kept : conflicts).push_back(change.path);
  }
  if (!conflicts.empty()) {
    return failure(ErrorKind::usage,
                   fmt::format("{}, and `new` never overwrites; nothing was written",
                               describe_conflicts(plan.root, conflicts)));
  }
  std::erase_if(plan.changes, [&](const FileChange& change) { return has(kept, change.path); });
  return kept;
}

Result<void> check_new_request(const HostReader& host, const NewRequest& request,
                               const std::string& root) {
  if (!request.export_template && !request.template_folder.empty()) {
    return failure(ErrorKind::usage, "--template-folder goes with --export-template");
  }
  if (request.directory.empty() && (!request.export_template || !request.ides.empty())) {
    return failure(ErrorKind::usage, "DIR is required: name the project's directory");
  }
  for (const std::string& place : {root, absolute_path(host.facts(), request.template_folder)}) {
    if (const auto info = host.ask(StatFile{place}); info && info->kind != FileKind::directory) {
      return failure(ErrorKind::usage, place + " exists, and is not a directory");
    }
  }
  return {};
}

/// A project on its way: the files to write, and what to tell of them.
struct ProjectDraft {
  scaffold::ProjectOutline outline;
  Plan plan;
  NewProject result;
};

ProjectDraft draft_project(const HostReader& host, const NewRequest& request,
                           const std::string& root) {
  const bool may_exist = !request.directory.empty() && !request.kind &&
                         (!request.ides.empty() || request.export_template);
  if (auto outline = may_exist ? outline_on_disk(host, root) : std::nullopt) {
    return {.outline = std::move(*outline),
            .plan = {.summary = request.ides.empty() ? "export a template" : "add IDE files",
                     .root = root},
            .result = {.root = root, .existed = true}};
  }
  const std::string title(path::file_name(root));
  auto files = scaffold::project_files(request.kind.value_or(scaffold::Template::hello), title);
  return {.outline = scaffold::outline_of_new(title, files),
          .plan = {.summary = "create a project", .root = root, .changes = files},
          .result = {.root = root}};
}

/// With no directory named, the template is all that is written.
Result<void> add_template(const HostReader& host, const NewRequest& request, const IdeSetup& setup,
                          ProjectDraft& draft) {
  Plan& plan = draft.plan;
  const auto sources = template_sources(host, plan.root, draft.outline, plan.changes);
  if (!sources) {
    return failure(sources.error());
  }
  std::string folder = request.template_folder.empty()
                           ? template_folder(host, setup)
                           : absolute_path(host.facts(), request.template_folder);
  draft.result.template_is_installed = !folder.empty();
  folder = folder.empty() ? plan.root : folder;
  std::string title = draft.outline.title;
  if (request.directory.empty()) {
    title = fmt::format("CUDA {} {}", setup.toolkit.version.release().text(),
                        name_of(request.kind.value_or(scaffold::Template::hello)));
    const std::string home = home_of(host.facts());
    plan = {.summary = "export a template", .root = home.empty() ? folder : home};
  }
  draft.result.template_file = path::join(folder, title + ".zip");
  plan.changes.push_back(
      {.path = draft.result.template_file,
       .after = scaffold::visual_studio_template(title, *sources, setup.toolkit)});
  return {};
}

Result<void> add_ide_files(Host& host, const NewRequest& request, ProjectDraft& draft) {
  if (request.ides.empty() && !request.export_template) {
    return {};
  }
  const IdeNeeds needs = {.toolchain = request.toolchain,
                          .for_visual_studio = request.export_template ||
                                               has(request.ides, scaffold::Ide::visualstudio),
                          .may_write = !request.dry_run};
  return ide_setup(host, draft.plan.root, needs).and_then([&](const IdeSetup& setup) {
    draft.result.findings = setup.findings;
    if (needs.for_visual_studio && setup.toolkit.toolset) {
      draft.result.toolset = setup.toolkit.toolset->msvc;
    }
    draft.outline.target = request.target;
    for (const scaffold::Ide ide : request.ides) {
      append(draft.plan.changes, scaffold::ide_files(ide, draft.outline, setup.toolkit));
    }
    return request.export_template ? add_template(host, request, setup, draft) : Result<void>();
  });
}

}  // namespace

Result<NewProject> create_project(Host& host, const NewRequest& request) {
  const std::string root = absolute_path(host.facts(), request.directory);
  if (const auto valid = check_new_request(host, request, root); !valid) {
    return failure(valid.error());
  }
  ProjectDraft draft = draft_project(host, request, root);
  auto kept =
      add_ide_files(host, request, draft).and_then([&] { return drop_existing(host, draft.plan); });
  if (!kept) {
    return failure(kept.error());
  }
  NewProject& result = draft.result;
  result.kept = std::move(*kept);
  for (const FileChange& change : draft.plan.changes) {
    result.created.push_back(change.path);
  }
  if (request.dry_run) {
    return result;
  }
  return apply_plan(host, draft.plan).map([&](const JournalId& /*entry*/) { return result; });
}

}  // namespace cuready
