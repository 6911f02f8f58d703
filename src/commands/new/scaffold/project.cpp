#include "commands/new/scaffold/project.hpp"

#include <fmt/format.h>

#include <array>

#include "commands/new/scaffold/expand.hpp"
#include "project/source_tree.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::scaffold {
namespace {

struct TemplateInfo {
  std::string_view name;
  std::string_view sources;
  std::string_view summary;
};

/// In the order of Template.
constexpr std::array templates = {
    TemplateInfo{"hello", "src/main.cu",
                 "A CUDA program that runs one kernel and checks its result."},
    TemplateInfo{"sort", "src/main.cpp src/sort_cpu.cpp src/sort_gpu.cu",
                 "Odd-even sort, timed on the CPU and on the GPU. Its argument is the number of "
                 "keys."},
};

}  // namespace

Result<Template> parse_template(std::string_view name) {
  for (std::size_t index = 0; index < templates.size(); ++index) {
    if (templates.at(index).name == to_lower(name)) {
      return static_cast<Template>(index);
    }
  }
  return failure(ErrorKind::usage, fmt::format("'{}' is not a template: hello or sort", name));
}

std::string_view name_of(Template kind) {
  return templates.at(static_cast<std::size_t>(kind)).name;
}

std::string program_name_for(std::string_view title) {
  static const Regex word("[A-Za-z0-9_]+");
  // CMake's own targets and files in a build directory, and Windows' devices.
  static const Regex reserved(
      R"(all|clean|depend|help|install|package|preinstall|test|testing|edit_cache|rebuild_cache|)"
      R"(package_source|list_install_components|all_build|zero_check|run_tests|makefile|)"
      R"(cmakefiles|con|prn|aux|nul|com\d|lpt\d)",
      Regex::Case::ignored);
  constexpr std::size_t longest = 64;
  std::vector<std::string> words;
  for (const Match& match : word.search_all(title.substr(0, longest))) {
    words.emplace_back(match[0]);
  }
  const std::string name = words.empty() ? "app" : join(words, "-");
  return reserved.match(name) ? name + "-app" : name;
}

std::vector<FileChange> project_files(Template kind, const std::string& title) {
  const TemplateInfo& info = templates.at(static_cast<std::size_t>(kind));
  const TemplateValues values = {{"NAME", program_name_for(title)},
                                 {"TITLE", title},
                                 {"SOURCES", std::string(info.sources)},
                                 {"SUMMARY", std::string(info.summary)}};
  std::vector<FileChange> files = expand_template("common", values);
  append(files, expand_template(info.name, values));
  return files;
}

ProjectOutline outline_of_new(const std::string& title, const std::vector<FileChange>& files) {
  std::vector<std::string> paths;
  std::optional<std::string> cmake_lists;
  for (const FileChange& file : files) {
    paths.push_back(file.path);
    if (file.path == "CMakeLists.txt") {
      cmake_lists = file.after;
    }
  }
  return outline_of_existing(title, paths, cmake_lists);
}

ProjectOutline outline_of_existing(const std::string& title, const std::vector<std::string>& files,
                                   const std::optional<std::string>& cmake_lists) {
  static const Regex target(R"(^[ \t]*(?:cuda_)?add_executable\s*\(\s*([\w.+-]+)\s)",
                            Regex::Case::ignored);
  ProjectOutline outline{.title = title, .uses_cmake = cmake_lists.has_value(), .sources = files};
  std::erase_if(outline.sources, [](const std::string& file) {
    return !project::is_code(project::classify_file(file, ""));
  });
  if (const auto match = cmake_lists ? target.search(*cmake_lists) : std::nullopt) {
    outline.program = path::join(ide_build_directory, (*match)[1]);
  }
  return outline;
}

}  // namespace cuready::scaffold
