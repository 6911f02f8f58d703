#include "workflow/new_project.hpp"

#include <fmt/format.h>

#include <array>

#include "apply/apply.hpp"
#include "compat/architectures.hpp"
#include "compat/releases.hpp"
#include "host/folders.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"
#include "workflow/prepare.hpp"
#include "workflow/toolchain_environment.hpp"

namespace cuready {
namespace {

/// The newest in the tables that the request allows, for a machine without it.
Result<scaffold::IdeToolkit> toolkit_from_tables(const ToolchainRequest& request) {
  scaffold::IdeToolkit toolkit{.root = "/usr/local/cuda", .archs = request.archs};
  for (const CudaRelease& release : cuda_releases()) {
    if (!request.cuda || release.version.is_within(request.cuda->first(2))) {
      toolkit.version = release.version;
    }
  }
  if (toolkit.version.size() == 0) {
    return failure(ErrorKind::usage, "cuready knows no CUDA " + text_of(request.cuda));
  }
  if (toolkit.archs.empty()) {
    toolkit.archs = {archs_of_release(toolkit.version).front()};
  }
  return toolkit;
}

Result<scaffold::IdeToolkit> toolkit_for_ides(Host& host, const std::string& root,
                                              const NewRequest& request) {
  const auto preparation = prepare(host, root, request.toolchain);
  if (!preparation) {
    return failure(preparation.error());
  }
  const auto& toolchain = preparation->choice.toolchain;
  if (!toolchain) {
    if (!preparation->request.cuda && has(request.ides, scaffold::Ide::visualstudio)) {
      return failure(ErrorKind::usage,
                     "a Visual Studio project names its CUDA version, and no toolkit is installed "
                     "here; give it with --cuda");
    }
    return toolkit_from_tables(preparation->request);
  }
  scaffold::IdeToolkit toolkit{.root = toolchain->toolkit.root,
                               .version = toolchain->toolkit.version,
                               .archs = toolchain->archs};
  // A conda toolkit has no include/cuda_runtime.h under its root, but cuready's view of it has.
  if (!request.dry_run && !host.ask(StatFile{.path = toolkit.root + "/include/cuda_runtime.h"})) {
    auto environment = toolchain_environment(host, *toolchain).value_or(EnvironmentChanges());
    toolkit.root = environment["CUDA_HOME"].value_or(toolkit.root);
  }
  return toolkit;
}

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
                   fmt::format("{} already has {}, and `new` never overwrites; nothing was written",
                               plan.root, join(conflicts, ", ")));
  }
  std::erase_if(plan.changes, [&](const FileChange& change) { return has(kept, change.path); });
  return kept;
}

}  // namespace

Result<NewProject> create_project(Host& host, const NewRequest& request) {
  if (request.directory.empty()) {
    return failure(ErrorKind::usage, "the directory's name is empty");
  }
  const std::string root = absolute_path(host.facts(), request.directory);
  if (const auto info = host.ask(StatFile{.path = root});
      info && info->kind != FileKind::directory) {
    return failure(ErrorKind::usage, root + " exists, and is not a directory");
  }
  const std::string title(path::file_name(root));
  auto outline = request.kind || request.ides.empty() ? std::nullopt : outline_on_disk(host, root);
  NewProject result{.root = root, .existed = outline.has_value()};
  Plan plan{.summary = result.existed ? "add IDE files" : "create a project", .root = root};
  if (!outline) {
    plan.changes = scaffold::project_files(request.kind.value_or(scaffold::Template::hello), title);
    outline = scaffold::outline_of_new(title, plan.changes);
  }
  if (!request.ides.empty()) {
    const auto toolkit = toolkit_for_ides(host, root, request);
    if (!toolkit) {
      return failure(toolkit.error());
    }
    for (const scaffold::Ide ide : request.ides) {
      append(plan.changes, scaffold::ide_files(ide, *outline, *toolkit));
    }
  }
  auto kept = drop_existing(host, plan);
  if (!kept) {
    return failure(kept.error());
  }
  result.kept = std::move(*kept);
  for (const FileChange& change : plan.changes) {
    result.created.push_back(change.path);
  }
  if (request.dry_run) {
    return result;
  }
  return apply_plan(host, plan).map([&](const JournalId& /*entry*/) { return result; });
}

}  // namespace cuready
