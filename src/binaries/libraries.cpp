#include "binaries/libraries.hpp"

#include <algorithm>
#include <array>

#include "compat/causes.hpp"
#include "compat/library_names.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::inspect {
namespace {

bool is_driver_library(const std::string& name) {
  const std::string library = read_library_name(name).library;
  return library == "cuda" || library == "nvidia-ml";
}

/// Python has usually loaded PyTorch's CUDA libraries by the time that it loads an extension.
bool is_python_extension(const Binary& binary, const std::string& file) {
  const auto is_python_library = [](const std::string& name) {
    return name.starts_with("libtorch") || name.starts_with("libc10");
  };
  return binary.format == Format::elf_shared_library &&
         (contains(file, ".cpython-") || contains(file, ".abi3.") ||
          std::ranges::any_of(binary.linkage.needed, is_python_library));
}

Finding missing_library(const LibraryLoad& load) {
  const std::vector<std::string> evidence = {load.needed_by.empty() ? ""
                                                                    : load.needed_by + " needs it"};
  if (is_driver_library(load.name)) {
    return make_finding("no-driver-present", {}, {"the loader does not find " + load.name});
  }
  if (!load.unreached_copy.empty()) {
    return make_finding("cuda-library-not-on-loader-path",
                        {{"name", load.name}, {"directory", path::parent(load.unreached_copy)}},
                        evidence);
  }
  const LibraryName name = read_library_name(load.name);
  if (name.library.starts_with("cudnn") && load.other_versions.empty()) {
    return make_finding("cudnn-not-installed", {{"cudnn", name.version}},
                        {"the loader does not find " + load.name, evidence.front()});
  }
  const auto cuda = cuda_of_library(load.name);
  return make_finding("cuda-soname-other-version",
                      {{"name", load.name},
                       {"cuda", name.cuda},
                       {"cuda_major", cuda ? cuda->first(1).text() : ""},
                       {"present", join(load.other_versions, ", ")}},
                      evidence);
}

}  // namespace

std::string_view name_of(LibrarySource source) {
  constexpr std::array<std::string_view, 7> names = {
      "rpath", "ld-library-path", "runpath", "system", "wheel", "missing", "unchecked"};
  return names.at(static_cast<std::size_t>(source));
}

std::optional<Version> cuda_of_library(std::string_view name) {
  if (!is_cuda_library(name) || is_driver_library(std::string(name))) {
    return std::nullopt;
  }
  const std::string releases = read_library_name(path::file_name(name)).cuda;
  const auto cuda = Version::parse(releases.substr(0, releases.find(' ')));
  // Smaller numbers are a library's own, as NCCL's 2 is.
  return cuda && cuda->part(0) >= 5 && cuda->part(0) < 100 ? cuda : std::nullopt;
}

std::vector<LibraryLoad> list_needed_libraries(const Contents& contents) {
  constexpr std::size_t most_listed = 256;
  std::vector<LibraryLoad> loads;
  for (const Binary& binary : contents.binaries) {
    for (const std::string& name : binary.linkage.needed) {
      if (loads.size() == most_listed || !is_cuda_library(name) ||
          std::ranges::count(loads, name, &LibraryLoad::name) > 0) {
        continue;
      }
      const Binary* own = find_first(contents.binaries, [&](const Binary& member) {
        return path::file_name(member.name) == name;
      });
      loads.push_back({.name = name,
                       .source = own != nullptr ? LibrarySource::wheel : LibrarySource::unchecked,
                       .path = own != nullptr ? own->name : ""});
    }
  }
  return loads;
}

std::vector<Finding> check_libraries(const Contents& contents, const std::string& file,
                                     const std::vector<LibraryLoad>& libraries) {
  std::vector<Finding> findings;
  for (const LibraryLoad& load : libraries) {
    if (load.source == LibrarySource::missing) {
      Finding finding = missing_library(load);
      if (is_python_extension(contents.binaries.front(), file)) {
        finding.severity = Severity::warning;
        finding.evidence.emplace_back("no harm is done if Python has loaded it before this file");
      }
      findings.push_back(std::move(finding));
    } else if (path::file_name(path::parent(load.path)) == "stubs") {
      findings.push_back(make_finding("stub-libcuda-loaded", {{"library", load.path}}));
    }
  }
  return findings;
}

}  // namespace cuready::inspect
