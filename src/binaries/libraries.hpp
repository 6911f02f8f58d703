#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "binaries/contents.hpp"
#include "model/finding.hpp"

// Which of NVIDIA's shared libraries a file would load, and from where.
namespace cuready::inspect {

/// Where the loader finds a library.
enum class LibrarySource : std::uint8_t {
  rpath,
  ld_library_path,
  runpath,
  /// ldconfig's cache or the default directories.
  system,
  /// The wheel brings it.
  wheel,
  /// It was looked for, and the loader would not find it.
  missing,
  /// It was not looked for, since the file is not for this machine.
  unchecked,
};

std::string_view name_of(LibrarySource source);

struct LibraryLoad {
  /// "libcudart.so.12".
  std::string name;
  /// The library that needs it, or "" for the file itself.
  std::string needed_by;
  LibrarySource source = LibrarySource::unchecked;
  /// What would load.
  std::string path;
  /// For a missing one: a copy where the loader does not look, and the other versions at hand.
  std::string unreached_copy;
  std::vector<std::string> other_versions;
};

/// The oldest CUDA that has a library of this name, if the name tells.
std::optional<Version> cuda_of_library(std::string_view name);

/// What the binaries name, not looked for anywhere but inside the wheel.
std::vector<LibraryLoad> list_needed_libraries(const Contents& contents);

std::vector<Finding> check_libraries(const Contents& contents, const std::string& file,
                                     const std::vector<LibraryLoad>& libraries);

}  // namespace cuready::inspect
