#include "build/files_at_risk.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "project/source_tree.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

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

std::string text_of_build_files(const HostReader& host, const TreeListing& listing) {
  std::vector<ReadFile> questions;
  for (const auto& entry : listing) {
    const project::SourceKind kind = project::classify_file(entry.first, "");
    if (kind != project::SourceKind::other && !project::is_code(kind)) {
      questions.push_back({entry.first});
    }
  }
  std::string text;
  for (const auto& file : host.ask_each(questions)) {
    text += file.value_or("");
  }
  return text;
}

}  // namespace

std::vector<std::string> files_at_risk(const HostReader& host, const TreeListing& listing,
                                       const PathSet& generated, std::chrono::nanoseconds since) {
  const PathSet cmake_folders = cmake_build_folders(listing);
  std::vector<const FileInfo*> files;
  for (const auto& [path, file] : listing) {
    // PTX is the one output that people also edit.
    const bool is_compiled =
        output_kind(file, host.facts()) != OutputKind::none && !path.ends_with(".ptx");
    if (file.modified >= since && file.size > 0 && !generated.contains(path) && !is_compiled &&
        !is_build_tools_note(path, cmake_folders)) {
      files.push_back(&file);
    }
  }
  std::ranges::sort(files, {}, &FileInfo::size);
  std::uint64_t room = std::uint64_t{256} << 20U;
  std::optional<std::string> rules;
  std::vector<std::string> paths;
  for (const FileInfo* file : files) {
    if (file->size > room && !rules) {
      rules = text_of_build_files(host, listing);
    }
    if (!rules || contains(*rules, path::file_name(file->path)) ||
        contains(*rules, "%" + std::string(path::extension(file->path)) + ":")) {
      room -= std::min(room, file->size);
      paths.push_back(file->path);
    }
  }
  return paths;
}

}  // namespace cuready::build
