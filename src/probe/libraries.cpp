#include "probe/libraries.hpp"

#include <algorithm>

#include "probe/places.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

bool is_cuda_library(std::string_view name) {
  static const Regex known(
      R"(lib(?:cuda|cudart|cublas|cublasLt|cufftw?|cufile|curand|cusolver(?:Mg)?|cusparse(?:Lt)?|)"
      R"(cudnn\w*|cupti|cutensor|nccl|npp\w+|nvJitLink|nvfatbin|nvrtc|nvjpeg|nvToolsExt|nvinfer\w*|)"
      R"(nvidia-ml)\.so[.\d]*)");
  static const Regex known_dll(
      R"((?:cudart|cublas|cublasLt|cufftw?|curand|cusolver|cusparse|cudnn\w*|npp\w+|nvrtc|nvjpeg))"
      R"(64_[\d_]+\.dll)");
  if (name.ends_with(".dll")) {
    return known_dll.match(name).has_value();
  }
  return (name.starts_with("libcu") || name.starts_with("libn")) && known.match(name);
}

void add_library(const FileInfo& file, bool on_loader_path, std::vector<SharedLibrary>& libraries) {
  const auto is_same = [&](const SharedLibrary& other) {
    return other.real_path == file.real_path &&
           path::file_name(other.path) == path::file_name(file.path);
  };
  if (is_cuda_library(path::file_name(file.path)) && std::ranges::none_of(libraries, is_same)) {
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
    if (arrow != std::string_view::npos && is_cuda_library(path::file_name(line))) {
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
