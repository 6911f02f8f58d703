#include "build/files_at_risk.hpp"

#include <algorithm>
#include <array>

#include "util/lists.hpp"
#include "util/path.hpp"

namespace cuready::build {
namespace {

/// Such a file is written anew by every build, and nobody edits it.
bool is_build_tools_note(const std::string& file, const PathSet& cmake_folders) {
  constexpr std::array<std::string_view, 9> extensions = {".d",  ".dep", ".deps",  ".lo",  ".la",
                                                          ".ii", ".mod", ".ninja", ".tlog"};
  constexpr std::array<std::string_view, 4> cmakes = {
      "Makefile", "cmake_install.cmake", "CTestTestfile.cmake", "compile_commands.json"};
  const std::string_view name = path::file_name(file);
  const auto starts_it = [&](const char* start) { return name.starts_with(start); };
  return has(extensions, path::extension(file)) ||
         std::ranges::any_of(std::array{"cuready-", ".ninja_", ".depend", ".sconsign"},
                             starts_it) ||
         (has(cmakes, name) && is_under_any(file, cmake_folders));
}

}  // namespace

std::vector<std::string> files_at_risk(const HostReader& host, const TreeListing& listing,
                                       const PathSet& generated, std::chrono::nanoseconds since) {
  const PathSet cmake_folders = cmake_build_folders(listing);
  std::vector<std::string> paths;
  for (const auto& [path, file] : listing) {
    // PTX is the one output that people also edit.
    const bool is_compiled =
        output_kind(file, host.facts()) != OutputKind::none && !path.ends_with(".ptx");
    if (file.modified >= since && file.size > 0 && !generated.contains(path) && !is_compiled &&
        !is_build_tools_note(path, cmake_folders)) {
      paths.push_back(path);
    }
  }
  return paths;
}

}  // namespace cuready::build
