#include <fmt/format.h>

#include <array>

#include "commands/new/scaffold/expand.hpp"
#include "commands/new/scaffold/project.hpp"
#include "commands/new/scaffold/visual_studio.hpp"
#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready::scaffold {
namespace {

std::vector<FileChange> vscode_files(const ProjectOutline& project, TemplateValues values) {
  values["PROGRAM"] = project.program.empty() ? "${input:program}" : project.program;
  values["TARGET"] = project.target.name.empty() ? "${input:target}" : project.target.name;
  values["TARGET_LABEL"] = project.target.name.empty() ? "a target" : project.target.name;
  values["SSH_CONFIG"] = project.target.ssh_config;
  values["DATABASE"] = project.uses_cmake ? ide_build_directory : "Ancestors";
  std::vector<FileChange> files = expand_template("vscode", values);
  append(files, expand_template(project.uses_cmake ? "vscode-cmake" : "vscode-other", values));
  return files;
}

/// One word of a launch configuration's arguments.
std::string eclipse_argument(std::string_view word) {
  return '"' + replace_all(word, "\"", "\\\"") + '"';
}

std::vector<FileChange> eclipse_files(const ProjectOutline& project, TemplateValues values) {
  values["PROGRAM"] = project.program;
  values["TARGET"] = project.target.name.empty() ? "${string_prompt:target}" : project.target.name;
  if (!project.target.ssh_config.empty()) {
    values["TARGET"] += " --ssh-config " + eclipse_argument(project.target.ssh_config);
  }
  // In the form that CMake 3.10 takes, as on a Jetson Nano.
  values["BUILD_LINE"] = project.uses_cmake
                             ? fmt::format(
                                   "mkdir -p {0} && cd {0} && cmake "
                                   "-DCMAKE_BUILD_TYPE=Debug ../.. && cmake --build .",
                                   ide_build_directory)
                             : "cuready build";
  return expand_template("eclipse", values);
}

}  // namespace

Result<Ide> parse_ide(std::string_view name) {
  constexpr std::array names = {"vscode", "eclipse", "visualstudio"};
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (names.at(index) == to_lower(name)) {
      return static_cast<Ide>(index);
    }
  }
  return failure(ErrorKind::usage,
                 fmt::format("'{}' is not an IDE: vscode, eclipse or visualstudio", name));
}

std::vector<FileChange> ide_files(Ide ide, const ProjectOutline& project,
                                  const IdeToolkit& toolkit) {
  if (ide == Ide::visualstudio) {
    return visual_studio_files(project, toolkit);
  }
  const TemplateValues values = {{"NAME", program_name_for(project.title)},
                                 {"TITLE", project.title},
                                 {"CUDA_ROOT", toolkit.root}};
  return ide == Ide::vscode ? vscode_files(project, values) : eclipse_files(project, values);
}

}  // namespace cuready::scaffold
