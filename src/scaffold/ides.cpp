#include <fmt/format.h>

#include <array>

#include "compat/compiler_rules.hpp"
#include "compat/releases.hpp"
#include "scaffold/expand.hpp"
#include "scaffold/project.hpp"
#include "util/fingerprint.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::scaffold {
namespace {

std::vector<FileChange> vscode_files(const ProjectOutline& project, TemplateValues values) {
  values["PROGRAM"] = project.program.empty() ? "${input:program}" : project.program;
  values["DATABASE"] = project.uses_cmake ? ide_build_directory : "Ancestors";
  std::vector<FileChange> files = expand_template("vscode", values);
  append(files, expand_template(project.uses_cmake ? "vscode-cmake" : "vscode-other", values));
  return files;
}

std::vector<FileChange> eclipse_files(const ProjectOutline& project, TemplateValues values) {
  values["PROGRAM"] = project.program;
  // In the form that CMake 3.10 takes, as on a Jetson Nano.
  values["BUILD_LINE"] = project.uses_cmake
                             ? fmt::format(
                                   "mkdir -p {0} && cd {0} && cmake "
                                   "-DCMAKE_BUILD_TYPE=Debug ../.. && cmake --build .",
                                   ide_build_directory)
                             : "cuready build";
  return expand_template("eclipse", values);
}

/// The platform toolsets that a CUDA release accepts in every update of theirs, oldest first.
std::vector<std::string> toolsets_for(const Version& cuda) {
  struct Toolset {
    const char* name;
    int last_msvc;
  };
  constexpr std::array toolsets = {Toolset{"v141", 16}, Toolset{"v142", 29}, Toolset{"v143", 44},
                                   Toolset{"v145", 50}};
  const bool is_beyond_tables = cuda.release() > cuda_releases().back().version;
  const Toolkit toolkit =
      toolkit_of_release(is_beyond_tables ? cuda_releases().back().version : cuda);
  const auto newest = newest_msvc(toolkit);
  std::vector<std::string> names;
  for (const Toolset& toolset : toolsets) {
    const Version msvc = {19, toolset.last_msvc};
    if ((!newest || msvc <= *newest) && toolkit.limits.msvc_min <= msvc) {
      names.emplace_back(toolset.name);
    }
  }
  return names.empty() ? std::vector<std::string>{"v140"} : names;
}

/// The same for the same name, so that a second run makes the same files.
std::string project_guid(const std::string& title) {
  const std::string digits =
      to_upper(Fingerprint().add(title).text() + Fingerprint().add("guid").add(title).text());
  return fmt::format("{{{}-{}-{}-{}-{}}}", digits.substr(0, 8), digits.substr(8, 4),
                     digits.substr(12, 4), digits.substr(16, 4), digits.substr(20));
}

TemplateValues msbuild_item(const std::string& source) {
  constexpr std::string_view special = "%$@;'?*";
  std::string file;
  for (const char letter : source) {
    const bool is_special = special.find(letter) != std::string_view::npos;
    file += is_special ? fmt::format("%{:02X}", int{letter}) : std::string(1, letter);
  }
  const std::string_view type = path::extension(source);
  const bool is_header = contains(type, "h");
  const char* compiled_by = type == ".cu" ? "CudaCompile" : "ClCompile";
  return {{"FILE", replace_all(file, "/", "\\")},
          {"ITEM", is_header ? "ClInclude" : compiled_by},
          {"FILTER", is_header ? "Header Files" : "Source Files"}};
}

std::vector<FileChange> visual_studio_files(const ProjectOutline& project,
                                            const IdeToolkit& toolkit, TemplateValues values) {
  const std::vector<std::string> toolsets = toolsets_for(toolkit.version);
  std::vector<std::string> targets;
  for (const Arch& arch : toolkit.archs) {
    targets.push_back(arch.compute() + "," + arch.sm());
  }
  values["GUID"] = project_guid(project.title);
  values["CUDA"] = toolkit.version.release().text();
  values["CUDA_VARIABLE"] = "CUDA_PATH_V" + replace_all(values["CUDA"], ".", "_");
  values["TOOLSETS"] = join(toolsets, " ");
  values["NEWEST_TOOLSET"] = toolsets.back();
  values["CODE_GENERATION"] = join(targets, ";");
  std::vector<TemplateValues> items;
  for (const std::string& source : project.sources) {
    items.push_back(msbuild_item(source));
  }
  std::vector<FileChange> files = expand_template("visualstudio", values, items);
  for (FileChange& file : files) {
    file.after = "\xEF\xBB\xBF" + replace_all(*file.after, "\n", "\r\n");
  }
  return files;
}

}  // namespace

Result<Ide> parse_ide(std::string_view name) {
  constexpr std::array names = {"vscode", "eclipse", "visualstudio"};
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (names.at(index) == name) {
      return static_cast<Ide>(index);
    }
  }
  return failure(ErrorKind::usage,
                 fmt::format("'{}' is not an IDE: vscode, eclipse or visualstudio", name));
}

std::vector<FileChange> ide_files(Ide ide, const ProjectOutline& project,
                                  const IdeToolkit& toolkit) {
  const TemplateValues values = {{"NAME", program_name_for(project.title)},
                                 {"TITLE", project.title},
                                 {"CUDA_ROOT", toolkit.root}};
  if (ide == Ide::visualstudio) {
    return visual_studio_files(project, toolkit, values);
  }
  return ide == Ide::vscode ? vscode_files(project, values) : eclipse_files(project, values);
}

}  // namespace cuready::scaffold
