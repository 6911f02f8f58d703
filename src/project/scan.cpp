#include "project/scan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "model/compiler.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

bool is_build_file(std::string_view path) {
  constexpr std::array extensions = {".cmake", ".mk", ".sh", ".vcxproj"};
  const std::string name = to_lower(path::file_name(path));
  // A copy of one of CMake's modules names every architecture that there has been.
  if (name.starts_with("findcuda") || name == "select_compute_arch.cmake") {
    return false;
  }
  return name == "cmakelists.txt" || name == "setup.py" || contains(name, "makefile") ||
         has(extensions, path::extension(name));
}

bool is_source_file(std::string_view path) {
  constexpr std::array extensions = {".cu", ".cuh", ".c", ".cc", ".cpp", ".cxx", ".h", ".hpp"};
  return has(extensions, path::extension(path));
}

template <class T>
void note_need(std::vector<Located<T>>& list, T value, const std::string& place) {
  const auto next = std::ranges::lower_bound(list, value, {}, &Located<T>::value);
  if (next == list.end() || next->value != value) {
    list.insert(next, {std::move(value), place});
  }
}

void scan_archs(std::string_view line, const std::string& place, ProjectNeeds& needs) {
  static const Regex named(R"(\b(?:sm|compute)_\d{2,3}[af]?\b)");
  static const Regex list(R"((?:CUDA_ARCHITECTURES|CUDAARCHS|TORCH_CUDA_ARCH_LIST)\W+(\d[^)]*))");
  static const Regex listed(R"(\b\d{1,2}\.?\d[af]?\b)");
  static const Regex forward(
      R"(code=\S{0,200}compute_|(?:-arch|--gpu-architecture)[= ]|\+PTX|<CodeGeneration>|\bnative\b|CUDA_ARCHITECTURES|CUDAARCHS)");
  auto matches = named.search_all(line);
  if (const auto values = list.search(line)) {
    append(matches, listed.search_all((*values)[1]));
  }
  for (const Match& match : matches) {
    if (const auto arch = Arch::parse(match[0])) {
      note_need(needs.archs, *arch, place);
    }
  }
  needs.runs_on_later_gpus = needs.runs_on_later_gpus || forward.search(line);
}

void scan_cmake_versions(std::string_view line, const std::string& place, ProjectNeeds& needs) {
  static const Regex range(
      R"(cmake_minimum_required\s*\(\s*VERSION\s+"?(\d+\.\d+)(?:\.\d+)*(?:\.\.\.(\d+\.\d+))?)",
      Regex::Case::ignored);
  const auto match = range.search(line);
  const auto minimum = match ? Version::parse((*match)[1]) : std::nullopt;
  if (!match || !minimum) {
    return;
  }
  const auto is_top = [](const std::string& at) { return at.starts_with("CMakeLists.txt:"); };
  if (const auto& known = needs.cmake_minimum;
      !known || is_top(place) || (!is_top(known->place) && *minimum < known->value)) {
    needs.cmake_minimum = {*minimum, place};
  }
  const Version policies = Version::parse((*match)[2]).value_or(*minimum);
  if (!needs.cmake_policies || policies < needs.cmake_policies->value) {
    needs.cmake_policies = {policies, place};
  }
}

void scan_build_line(std::string_view line, const std::string& place, ProjectNeeds& needs) {
  static const Regex standard(
      R"((?:-std[= ](?:c|gnu)\+\+|(?:CUDA|CXX)_STANDARD\s+"?|_std_)(\d\d))");
  static const Regex msbuild_import(R"(<Import\b[^>]*\bCUDA (\d+\.\d+)\.props)");
  scan_archs(line, place, needs);
  scan_cmake_versions(line, place, needs);
  const auto imported = msbuild_import.search(line);
  if (const auto release = imported ? Version::parse((*imported)[1]) : std::nullopt) {
    note_need(needs.msbuild_imports, *release, place);
  }
  if (const auto match = standard.search(line)) {
    const auto value = parse_standard((*match)[1]);
    if (value && (!needs.standard || *value > needs.standard->value)) {
      needs.standard = {*value, place};
    }
  }
}

void scan_source_line(std::string_view line, const std::string& place, ProjectNeeds& needs) {
  static const Regex include(R"(^\s*#\s*include\s*[<"](?:(thrust|cub)/|)"
                             R"((cublas|cudnn|cufft|curand|cusolver|cusparse|nccl|nvrtc)\w*\.h))");
  if (const auto match = include.search(line)) {
    note_need(needs.libraries, std::string((*match)[1].empty() ? (*match)[2] : (*match)[1]), place);
  }
}

bool may_hold_bindings(std::string_view path) {
  constexpr std::array extensions = {".lua", ".py", ".jl", ".rb", ".cs", ".java", ".go", ".rs"};
  return has(extensions, path::extension(path));
}

/// A file that tries several major versions is tied to none. Windows's names are read only where
/// there is no other, since they often lag behind.
void scan_bindings(std::string_view path, std::string_view text, ProjectNeeds& needs) {
  static const Regex for_linux(R"(["'](?:[^"'\s]*/)?libcudnn\.so\.(\d{1,2})[\d.]*["'])");
  static const Regex for_windows(R"(["']cudnn64_(\d{1,2})(?:\.dll)?["'])");
  static const Regex variable(
      R"((?:getenv|environ|ENV)[\w.]*[(\[]\s*["'](CUDNN_?(?:LIB\w*_)?PATH)["'])");
  std::vector<Match> names = for_linux.search_all(text);
  names = names.empty() ? for_windows.search_all(text) : names;
  const auto agrees = [&](const Match& name) { return name[1] == names.front()[1]; };
  if (names.empty() || !std::ranges::all_of(names, agrees)) {
    return;
  }
  const auto setting = variable.search(text);
  const auto line = std::ranges::count(text.substr(0, names.front().position), '\n') + 1;
  needs.cudnn_bindings.push_back({{.major = parse_integer(names.front()[1]).value_or(0),
                                   .variable = setting ? std::string((*setting)[1]) : ""},
                                  fmt::format("{}:{}", path, line)});
}

}  // namespace

bool tells_project_needs(std::string_view path) {
  return is_build_file(path) || is_source_file(path) || may_hold_bindings(path);
}

void scan_project_file(std::string_view path, std::string_view text, ProjectNeeds& needs) {
  const bool is_build = is_build_file(path);
  if (!is_build && contains(text, "cudnn")) {
    scan_bindings(path, text, needs);
  }
  if (!is_build && !is_source_file(path)) {
    return;
  }
  int number = 0;
  for (const std::string_view line : split_lines(without_bom(text))) {
    ++number;
    if (is_build) {
      scan_build_line(line.substr(0, line.find('#')), fmt::format("{}:{}", path, number), needs);
    } else if (contains(line, "include")) {
      scan_source_line(line, fmt::format("{}:{}", path, number), needs);
    }
  }
}

}  // namespace cuready
