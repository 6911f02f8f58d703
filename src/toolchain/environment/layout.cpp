#include "toolchain/environment/layout.hpp"

#include <algorithm>
#include <array>

#include "host/folders.hpp"
#include "host/survey.hpp"
#include "toolchain/environment/view.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

/// Named one by one, because a toolkit may share its bin with a whole system or conda environment.
constexpr std::array toolkit_programs = {
    "bin2c",     "compute-sanitizer", "cu++filt", "cuda-gdb", "cuda-memcheck", "cudafe++",
    "cuobjdump", "fatbinary",         "ncu",      "nsys",     "nvdisasm",      "nvlink",
    "nvprof",    "nvprune",           "ptxas"};
constexpr std::array toolkit_extras = {"extras",  "nvvm",         "samples",
                                       "targets", "version.json", "version.txt"};
constexpr std::array binutils_programs = {"ar",      "ld",     "nm",      "objcopy",
                                          "objdump", "ranlib", "readelf", "strip"};

void if_present(Survey& survey, std::string file, std::function<void(const FileInfo&)> handler) {
  survey.ask(StatFile{std::move(file)}, [handler = std::move(handler)](Result<FileInfo> info) {
    if (info) {
      handler(*info);
    }
  });
}

void collect_named(Survey& survey, const std::string& prefix, std::span<const char* const> names,
                   std::vector<NamedFile>& found) {
  for (const char* name : names) {
    if_present(survey, prefix + name, [name, &found](const FileInfo& info) {
      found.push_back({.name = name, .path = info.path});
    });
  }
}

void survey_default_compiler(Survey& survey, ToolchainLayout& layout) {
  if_present(survey, layout.cxx, [&](const FileInfo& chosen) {
    const auto is_decided = std::make_shared<bool>(false);
    // People link a compiler into a toolkit's bin, and that will lead PATH.
    std::vector<std::string> directories = {path::parent(layout.nvcc)};
    append(directories, path_list(survey.facts().environment, "PATH"));
    for (const std::string& directory : directories) {
      if (is_in_view(survey.facts(), directory)) {
        continue;
      }
      if_present(survey, directory + "/g++", [&layout, chosen, is_decided](const FileInfo& found) {
        if (!std::exchange(*is_decided, true)) {
          layout.compiler_is_default = found.real_path == chosen.real_path;
        }
      });
    }
  });
}

void survey_compiler(Survey& survey, ToolchainLayout& layout) {
  if_present(survey, c_compiler_beside(layout.cxx),
             [&](const FileInfo& info) { layout.cc = info.path; });
  if (contains(path::file_name(layout.cxx), "-conda-")) {
    const std::string prefix = layout.cxx.substr(0, layout.cxx.rfind('-') + 1);
    collect_named(survey, prefix, binutils_programs, layout.programs);
  }
  survey_default_compiler(survey, layout);
}

void survey_search_directories(Survey& survey, const Toolkit& toolkit, ToolchainLayout& layout) {
  if (!toolkit.include_directory.empty() && toolkit.include_directory != "/usr/include") {
    layout.include_directories.push_back(toolkit.include_directory);
    // CUDA 13 moved Thrust and CUB here, where only nvcc looks.
    if_present(survey, toolkit.include_directory + "/cccl",
               [&](const FileInfo& info) { layout.include_directories.push_back(info.path); });
  }
  const std::string& libraries = toolkit.library_directory;
  if (!matches_wildcard("/usr/lib/*-linux-gnu", libraries) && libraries != "/usr/lib64") {
    layout.libraries = libraries;
  }
  if_present(survey, libraries + "/stubs/libcuda.so",
             [&](const FileInfo& info) { layout.stubs = path::parent(info.path); });
}

void survey_conventions(Survey& survey, const Toolkit& toolkit, ToolchainLayout& layout) {
  if_present(survey, toolkit.root + "/include/cuda_runtime.h", [&](const FileInfo&) {
    if_present(survey, toolkit.root + "/lib64", [&](const FileInfo&) {
      layout.is_conventional = toolkit.root != "/usr" && layout.nvcc == toolkit.root + "/bin/nvcc";
    });
  });
}

/// The one installed last, because an older CMake is sometimes what a project needs.
void survey_own_cmake(Survey& survey, ToolchainLayout& layout) {
  const FindFiles search{.directory = folders_of(survey.facts()).toolchains(),
                         .pattern = "cmake-*/" + std::string(toolchain_record_name)};
  survey.ask(search, [&](const Result<std::vector<FileInfo>>& records) {
    if (records && !records->empty()) {
      static constexpr std::array programs = {"cmake", "cpack", "ctest"};
      const FileInfo newest = std::ranges::max(*records, {}, &FileInfo::modified);
      collect_named(survey, path::parent(newest.path) + "/bin/", programs, layout.cmake);
    }
  });
}

}  // namespace

std::string c_compiler_beside(const std::string& cxx) {
  const std::string_view name = path::file_name(cxx);
  for (const auto& [from, to] : {std::pair{"clang++", "clang"}, {"g++", "gcc"}, {"c++", "cc"}}) {
    if (contains(name, from)) {
      return path::join(path::parent(cxx), replace_all(name, from, to));
    }
  }
  return "";
}

ToolchainLayout survey_layout(const HostReader& host, const Toolchain& toolchain) {
  const Toolkit& toolkit = toolchain.toolkit;
  ToolchainLayout layout{.nvcc = program_behind(host, toolkit.nvcc),
                         .cxx = program_behind(host, toolchain.compiler.path)};
  Survey survey(host);
  survey_compiler(survey, layout);
  const std::string bin = path::parent(layout.nvcc);
  collect_named(survey, bin + "/", toolkit_programs, layout.programs);
  collect_named(survey, path::parent(bin) + "/", toolkit_extras, layout.extras);
  survey_search_directories(survey, toolkit, layout);
  survey_conventions(survey, toolkit, layout);
  survey_own_cmake(survey, layout);
  survey.finish();
  return layout;
}

}  // namespace cuready
