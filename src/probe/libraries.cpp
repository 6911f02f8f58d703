#include "probe/libraries.hpp"

#include <algorithm>

#include "compat/library_names.hpp"
#include "probe/places.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

/// TensorRT counts here, as it too can be shadowed by another copy. A backup of a library does not.
bool is_listed_library(std::string_view name) {
  static const Regex shared_object(R"(lib(?:cu|n)[\w-]*\.so[.\d]*|\w+64_[\d_]+\.dll)");
  return shared_object.match(name) && (is_cuda_library(name) || name.starts_with("libnvinfer"));
}

void add_library(const FileInfo& file, bool on_loader_path, std::vector<SharedLibrary>& libraries) {
  const auto is_same = [&](const SharedLibrary& other) {
    return other.real_path == file.real_path &&
           path::file_name(other.path) == path::file_name(file.path);
  };
  if (is_listed_library(path::file_name(file.path)) && std::ranges::none_of(libraries, is_same)) {
    libraries.push_back(
        {.path = file.path, .real_path = file.real_path, .on_loader_path = on_loader_path});
  }
}

void search_libraries(Survey& survey, const std::string& directory, bool on_loader_path,
                      std::vector<SharedLibrary>& libraries) {
  const auto patterns = survey.facts().is_windows
                            ? std::vector{"cu*64_*.dll", "n*64_*.dll"}
                            : std::vector{"libcu*.so*", "libnv*.so*", "libnpp*.so*", "libnccl.so*"};
  for (const char* pattern : patterns) {
    survey.for_each({directory, pattern}, [&libraries, on_loader_path](const FileInfo& file) {
      add_library(file, on_loader_path, libraries);
    });
  }
}

/// The paths of CUDA's 64-bit libraries in lines such as
/// "libcuda.so.1 (libc6,x86-64) => /usr/lib/x86_64-linux-gnu/libcuda.so.1".
std::vector<std::string> parse_loader_cache(std::string_view text) {
  constexpr std::string_view marker = "64) => ";
  std::vector<std::string> paths;
  for (const std::string_view line : split_lines(text)) {
    const auto arrow = line.find(marker);
    if (arrow != std::string_view::npos && is_listed_library(path::file_name(line))) {
      paths.emplace_back(line.substr(arrow + marker.size()));
    }
  }
  return paths;
}

}  // namespace

void probe_loader_path(Survey& survey, std::vector<SharedLibrary>& libraries) {
  if (survey.facts().is_windows) {
    for (const std::string& directory : program_directories(survey.facts())) {
      search_libraries(survey, directory, true, libraries);
    }
    return;
  }
  for (const std::string& directory : path_list(survey.facts().environment, "LD_LIBRARY_PATH")) {
    search_libraries(survey, directory, true, libraries);
  }
  survey.ask(Command{.words = {"/sbin/ldconfig", "-p"}}, [&](const Outcome& answer) {
    for (const std::string& path : parse_loader_cache(answer.out)) {
      survey.ask(StatFile{path}, [&libraries](const StatFile::Answer& file) {
        if (file) {
          add_library(*file, true, libraries);
        }
      });
    }
  });
}

void probe_library_directory(Survey& survey, const std::string& directory,
                             std::vector<SharedLibrary>& libraries) {
  if (!directory.empty()) {
    search_libraries(survey, directory, false, libraries);
  }
}

}  // namespace cuready
