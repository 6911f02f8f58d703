#include "commands/new/scaffold/visual_studio.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "commands/new/scaffold/expand.hpp"
#include "compat/compiler_rules.hpp"
#include "compat/msbuild.hpp"
#include "compat/releases.hpp"
#include "util/embedded.hpp"
#include "util/fingerprint.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"
#include "util/zip_writer.hpp"

namespace cuready::scaffold {
namespace {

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

/// With backslashes, and with nothing that MSBuild would expand or split.
std::string msbuild_path(std::string_view source) {
  constexpr std::string_view special = "%$@;'?*";
  std::string text;
  for (const char letter : path::to_windows(source)) {
    const bool is_special = special.find(letter) != std::string_view::npos;
    text += is_special ? fmt::format("%{:02X}", int{letter}) : std::string(1, letter);
  }
  return text;
}

TemplateValues msbuild_item(const std::string& source) {
  const std::string_view type = path::extension(source);
  const bool is_header = contains(type, "h");
  const char* compiled_by = type == ".cu" ? "CudaCompile" : "ClCompile";
  return {{"FILE", msbuild_path(source)},
          {"ITEM", is_header ? "ClInclude" : compiled_by},
          {"FILTER", is_header ? "Header Files" : "Source Files"}};
}

TemplateValues toolset_values(const IdeToolkit& toolkit) {
  const std::vector<std::string> accepted = toolsets_for(toolkit.version);
  if (!toolkit.toolset) {
    return {{"TOOLSET", accepted.back()}, {"TOOLSETS", join(accepted, " ")}, {"TOOLS_VERSION", ""}};
  }
  const MsvcToolset& msvc = toolkit.toolset->msvc;
  // Where an update of the platform toolset would be refused, the version is named too.
  const bool must_pin = toolkit.toolset->has_siblings || !has(accepted, msvc.platform_toolset());
  return {{"TOOLSET", msvc.platform_toolset()},
          {"TOOLSETS", ""},
          {"TOOLS_VERSION", must_pin && msvc.version.size() > 2 ? msvc.version.text() : ""}};
}

/// All but the project's name and GUID.
TemplateValues msbuild_values(const IdeToolkit& toolkit) {
  std::vector<std::string> targets;
  for (const Arch& arch : toolkit.archs) {
    targets.push_back(arch.compute() + "," + arch.sm());
  }
  const int release = toolkit.visual_studio.part(0);
  TemplateValues values = toolset_values(toolkit);
  values["CUDA"] = toolkit.version.release().text();
  values["CUDA_VARIABLE"] = cuda_path_variable(toolkit.version);
  values["CUDA_ROOT"] = toolkit.is_on_windows ? msbuild_path(toolkit.root) : "";
  values["CODE_GENERATION"] = join(targets, ";");
  // By this line, Windows picks the Visual Studio that opens a solution.
  values["OPENED_BY"] = release > 15 ? fmt::format("Version {}", release) : "15";
  return values;
}

std::vector<FileChange> expand_for_windows(std::string_view folder, const TemplateValues& values,
                                           const std::vector<TemplateValues>& rows) {
  std::vector<FileChange> files = expand_template(folder, values, rows);
  for (FileChange& file : files) {
    file.after = "\xEF\xBB\xBF" + replace_all(*file.after, "\n", "\r\n");
  }
  return files;
}

/// A template's archive is flat and holds ASCII names alone; its manifest gives the real paths.
std::string member_name(const std::string& source, const std::vector<ZipEntry>& taken) {
  static const Regex plain(R"(\w[\w.-]*)");
  std::string name(path::file_name(source));
  const auto is_taken = [&] {
    return std::ranges::count(taken, to_lower(name),
                              [](const ZipEntry& entry) { return to_lower(entry.name); }) > 0;
  };
  for (int number = 1; !plain.match(name) || is_taken(); ++number) {
    name = fmt::format("source{}", number);
  }
  return name;
}

}  // namespace

std::vector<FileChange> visual_studio_files(const ProjectOutline& project,
                                            const IdeToolkit& toolkit) {
  TemplateValues values = msbuild_values(toolkit);
  values["NAME"] = values["NAMESPACE"] = program_name_for(project.title);
  values["GUID"] = project_guid(project.title);
  std::vector<TemplateValues> items;
  std::ranges::transform(project.sources, std::back_inserter(items), msbuild_item);
  return expand_for_windows("visualstudio", values, items);
}

std::string visual_studio_template(const std::string& title, const std::vector<SourceText>& sources,
                                   const IdeToolkit& toolkit) {
  TemplateValues values = msbuild_values(toolkit);
  values["NAME"] = program_name_for(title);
  values["TITLE"] = title;
  values["NAMESPACE"] = "$safeprojectname$";
  values["GUID"] = "{$guid1$}";
  std::vector<ZipEntry> entries = {
      {.name = "icon.png", .bytes = std::string(embedded_file("data/template_icon.png"))}};
  std::vector<TemplateValues> items;
  std::vector<TemplateValues> members;
  for (const SourceText& source : sources) {
    entries.push_back({.name = member_name(source.path, entries), .bytes = source.bytes});
    items.push_back(msbuild_item(source.path));
    members.push_back({{"FILE", path::to_windows(source.path)}, {"MEMBER", entries.back().name}});
  }
  std::vector<FileChange> files = expand_for_windows("visualstudio", values, items);
  append(files, expand_for_windows("visualstudio-template", values, members));
  for (const FileChange& file : files) {
    if (path::extension(file.path) != ".sln") {
      entries.push_back({.name = file.path, .bytes = *file.after});
    }
  }
  return make_zip(entries);
}

}  // namespace cuready::scaffold
