#include "verification/request.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "host/folders.hpp"
#include "project/source_tree.hpp"
#include "util/embedded.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "verification/before_port.hpp"
#include "verification/copy_plan.hpp"

namespace cuready::verification {
namespace {

/// A larger file is data, and is taken to be the same in both trees if its size is.
constexpr std::uint64_t largest_compared_file = std::uint64_t{16} << 20U;

using FilesByPath = std::map<std::string, FileInfo>;

/// The files of a tree and of the neighbours that it names, by their paths from its root.
Result<FilesByPath> files_around(const HostReader& host, const std::string& root) {
  return plan_copy(host, root, {.directory = root}).map([&](const CopyPlan& plan) {
    FilesByPath files;
    for (const FileInfo& file : plan.files) {
      if (file.kind == FileKind::regular && path::extension(file.path) != ".o") {
        files.emplace(path_between(root, file.path), file);
      }
    }
    return files;
  });
}

bool is_part_of_build(const std::string& name) {
  return project::classify_file(name, "") != project::SourceKind::other ||
         path::extension(name) == ".py" || path::file_name(name) == project_config_name;
}

Result<std::optional<FileChange>> change_towards(const HostReader& host, const std::string& name,
                                                 const FileInfo& old, const FileInfo* current) {
  if (current != nullptr && (current->real_path == old.real_path ||
                             (current->size == old.size && old.size > largest_compared_file))) {
    return std::nullopt;
  }
  return host.ask(ReadFile{old.path, old.size}).map([&](std::string bytes) {
    FileChange change{.path = name, .after = std::move(bytes), .executable = old.executable};
    if (current != nullptr) {
      change.before = host.ask(ReadFile{current->path}).value_or("");
    }
    return change.before != change.after ? std::optional(std::move(change)) : std::nullopt;
  });
}

Result<std::vector<FileChange>> changes_towards_tree(const HostReader& host,
                                                     const std::string& root,
                                                     const std::string& old_root,
                                                     const std::vector<std::string>& words) {
  const auto current = files_around(host, root);
  const auto old = current.and_then([&](const auto&) { return files_around(host, old_root); });
  if (!old) {
    return failure(old.error());
  }
  std::vector<std::string> inputs;
  for (const std::string& named : paths_named_in(words)) {
    inputs.push_back(path::normalise(path::join(root, named)));
  }
  std::vector<FileChange> changes;
  for (const auto& [name, file] : *old) {
    const auto counterpart = current->find(name);
    const FileInfo* own = counterpart != current->end() ? &counterpart->second : nullptr;
    if (own != nullptr && !own->executable && !is_part_of_build(name) && has(inputs, own->path)) {
      continue;
    }
    auto change = change_towards(host, name, file, own);
    if (!change) {
      return failure(change.error());
    }
    if (*change) {
      changes.push_back(std::move(**change));
    }
  }
  for (const auto& [name, file] : *current) {
    const bool is_own = !name.starts_with("../") && !path::is_within(file.path, old_root);
    if (is_own && !old->contains(name) && is_part_of_build(name) && !has(inputs, file.path)) {
      changes.push_back({.path = name, .before = host.ask(ReadFile{file.path}).value_or("")});
    }
  }
  return changes;
}

Result<std::vector<FileChange>> changes_towards_file(const HostReader& host,
                                                     const build::Project& project,
                                                     const FileInfo& old) {
  const auto current = host.ask(StatFile{project.file});
  return current
      .and_then([&](const FileInfo& file) {
        return change_towards(host, std::string(path::file_name(project.file)), old, &file);
      })
      .map([](const auto& change) {
        return change ? std::vector{*change} : std::vector<FileChange>();
      });
}

Result<OldVersion> old_version_at(const HostReader& host, const VerifyRequest& request,
                                  const build::Project& project, const FileInfo& old) {
  const bool is_source =
      path::extension(old.path) == ".cu" && project.system == BuildSystem::source;
  if (old.kind == FileKind::regular && old.executable && !is_source) {
    return OldVersion{.kind = OldVersionKind::program, .path = old.path};
  }
  if (old.kind != FileKind::directory && !is_source) {
    return failure(
        ErrorKind::usage,
        fmt::format("--against takes a folder, a program, or for a lone .cu file another; "
                    "{} is none of these",
                    old.path));
  }
  const auto own = host.ask(StatFile{is_source ? project.file : project.root});
  if (own && own->real_path == old.real_path) {
    return failure(ErrorKind::usage,
                   "--against names the project itself, which would prove nothing");
  }
  auto changes = is_source ? changes_towards_file(host, project, old)
                           : changes_towards_tree(host, project.root, old.path, request.words);
  return changes.map([&](std::vector<FileChange>& found) {
    return OldVersion{.kind = OldVersionKind::tree, .path = old.path, .changes = std::move(found)};
  });
}

}  // namespace

Result<std::optional<OldVersion>> find_old_version(const HostReader& host,
                                                   const VerifyRequest& request,
                                                   const std::string& against) {
  // A folder with nothing to build may still hold scripts.
  const build::Project project =
      build::find_project(host, request.build.path, request.build.command)
          .value_or(build::Project{.root = absolute_path(host.facts(), request.build.path)});
  if (against.empty()) {
    return version_before_port(host, project.root);
  }
  return host.ask(StatFile{absolute_path(host.facts(), against)})
      .and_then([&](const FileInfo& old) { return old_version_at(host, request, project, old); })
      .map([](OldVersion old) { return std::optional(std::move(old)); });
}

std::string read_piped_input(Host& host, const Console& console) {
  std::string input;
  if (!host.facts().is_windows && !console.is_terminal(Channel::in)) {
    const std::string script(embedded_file("data/verification/read_input.sh"));
    host.run({.words = {"sh", "-c", script}},
             {.out = [&input](std::string_view bytes) { input += bytes; }, .input = true});
  }
  return input;
}

}  // namespace cuready::verification
