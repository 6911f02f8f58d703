#include "build/project.hpp"

#include <fmt/format.h>

#include <array>

#include "host/folders.hpp"
#include "host/typed_path.hpp"
#include "toolchain/prepare.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::build {
namespace {

struct BuildFileName {
  std::string_view name;
  BuildSystem system;
};

/// By precedence. The three Makefiles are in GNU Make's own order.
constexpr std::array build_files = {
    BuildFileName{"CMakeLists.txt", BuildSystem::cmake},
    BuildFileName{"GNUmakefile", BuildSystem::make},
    BuildFileName{"makefile", BuildSystem::make},
    BuildFileName{"Makefile", BuildSystem::make},
    BuildFileName{"setup.py", BuildSystem::setup_py},
};

std::vector<std::string> files_in(const HostReader& host, const std::string& directory) {
  std::vector<std::string> names;
  const auto files = host.ask(FindFiles{.directory = directory, .pattern = "*"});
  for (const FileInfo& file : files.value_or(std::vector<FileInfo>())) {
    if (file.kind == FileKind::regular) {
      names.emplace_back(path::file_name(file.path));
    }
  }
  return names;
}

bool is_for_msbuild(const HostFacts& facts, std::string_view file) {
  constexpr std::array<std::string_view, 3> extensions = {".sln", ".slnx", ".vcxproj"};
  return facts.is_windows && has(extensions, to_lower(path::extension(file)));
}

/// The only solution, or without one the only project.
std::optional<std::string> lone_msbuild_file(const HostFacts& facts,
                                             std::vector<std::string> names) {
  std::erase_if(names, [&](const std::string& name) { return !is_for_msbuild(facts, name); });
  if (names.size() > 1) {
    std::erase_if(names, [](const std::string& name) { return name.ends_with(".vcxproj"); });
  }
  return names.size() == 1 ? std::optional(names.front()) : std::nullopt;
}

std::optional<Project> project_with_build(const HostReader& host, const std::string& root,
                                          const ProjectConfig& config) {
  Project project{
      .root = root, .build_command = config.build_command, .run_command = config.run_command};
  if (!project.build_command.empty()) {
    return project;
  }
  const std::vector<std::string> names = files_in(host, root);
  const BuildFileName* found =
      find_first(build_files, [&](const BuildFileName& file) { return has(names, file.name); });
  // The Makefile beside a solution is for other systems, as in NVIDIA's samples.
  if (const auto solution = lone_msbuild_file(host.facts(), names);
      solution && (found == nullptr || found->system == BuildSystem::make)) {
    project.system = BuildSystem::msbuild;
    project.file = path::join(root, *solution);
    return project;
  }
  if (found == nullptr) {
    return std::nullopt;
  }
  project.system = found->system;
  project.file = path::join(root, found->name);
  return project;
}

Result<Project> lone_source_in(const HostReader& host, const std::string& root,
                               const ProjectConfig& config) {
  std::vector<std::string> sources = files_in(host, root);
  // macOS leaves a ._NAME beside each file that it copies.
  std::erase_if(sources, [](const std::string& name) {
    return path::extension(name) != ".cu" || name.starts_with('.');
  });
  if (sources.size() == 1) {
    return Project{.system = BuildSystem::source,
                   .root = root,
                   .file = path::join(root, sources.front()),
                   .run_command = config.run_command};
  }
  const std::string typed = typed_path(host.facts(), root);
  if (sources.empty()) {
    return failure(ErrorKind::usage,
                   fmt::format("found nothing to build in {}: no CMakeLists.txt, Makefile, "
                               "setup.py or .cu file; name the command with `cuready build {} -- "
                               "COMMAND`, or as [build] command in cuready.toml",
                               root, typed));
  }
  return failure(ErrorKind::usage,
                 fmt::format("{} has {} and no build file; name one, such as {}, or give the "
                             "command with `cuready build {} -- nvcc ...`",
                             root, counted(sources.size(), ".cu file"), sources.front(), typed));
}

Result<Project> project_of_directory(const HostReader& host, const std::string& root,
                                     const ProjectSettings& settings) {
  const std::string settings_root = path::parent(settings.path.value_or(""));
  const ProjectConfig own = settings_root == root ? settings.config : ProjectConfig();
  if (auto project = project_with_build(host, root, own)) {
    return std::move(*project);
  }
  if (settings.path && settings_root != root) {
    if (auto project = project_with_build(host, settings_root, settings.config)) {
      return std::move(*project);
    }
  }
  return lone_source_in(host, root, own);
}

Result<Project> project_of_file(const HostFacts& facts, const std::string& file,
                                const ProjectSettings& settings) {
  Project project{.system = BuildSystem::source, .root = path::parent(file), .file = file};
  if (path::extension(file) == ".cu") {
    return project;
  }
  const BuildFileName* known = find_first(
      build_files, [&](const BuildFileName& one) { return one.name == path::file_name(file); });
  if (known == nullptr && !is_for_msbuild(facts, file)) {
    return failure(ErrorKind::usage,
                   fmt::format("cannot build {}: it is not a .cu file, a directory, "
                               "CMakeLists.txt, a Makefile{} or setup.py",
                               file, facts.is_windows ? ", a solution" : ""));
  }
  project.system = known != nullptr ? known->system : BuildSystem::msbuild;
  if (settings.path && path::parent(*settings.path) == project.root) {
    project.run_command = settings.config.run_command;
  }
  return project;
}

}  // namespace

Result<Project> find_project(const HostReader& host, const std::string& path,
                             const std::vector<std::string>& command) {
  const std::string absolute = absolute_path(host.facts(), path);
  const auto info = host.ask(StatFile{.path = absolute});
  if (!info) {
    return failure(info.error());
  }
  const bool is_directory = info->kind == FileKind::directory;
  const std::string root = is_directory ? absolute : path::parent(absolute);
  if (!command.empty()) {
    return Project{.root = root, .build_command = command};
  }
  const auto settings = load_project_settings(host, root);
  if (!settings) {
    return failure(settings.error());
  }
  if (is_directory || path::file_name(absolute) == project_config_name) {
    return project_of_directory(host, root, *settings);
  }
  return project_of_file(host.facts(), absolute, *settings);
}

}  // namespace cuready::build
