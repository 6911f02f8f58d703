#include "build/overwrite_guard.hpp"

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
  return has(extensions, path::extension(file)) || name.starts_with('.') ||
         name.starts_with("cuready-") || (has(cmakes, name) && is_under_any(file, cmake_folders));
}

}  // namespace

void OverwriteGuard::remember(const HostReader& host, const TreeListing& listing,
                              const PathSet& generated, std::chrono::nanoseconds since) {
  const PathSet cmake_folders = cmake_build_folders(listing);
  std::vector<const FileInfo*> files;
  for (const auto& [path, file] : listing) {
    // PTX is the one output that people also edit.
    const bool is_compiled =
        output_kind(file, host.facts()) != OutputKind::none && !path.ends_with(".ptx");
    if (file.modified >= since && file.size > 0 && !generated.contains(path) &&
        !files_.contains(path) && !is_compiled && !is_build_tools_note(path, cmake_folders)) {
      files.push_back(&file);
    }
  }
  std::ranges::sort(files, {}, &FileInfo::size);
  // From a distant machine the bytes cross the network.
  std::uint64_t room = std::uint64_t{host.facts().self.empty() ? 32U : 512U} << 20U;
  std::vector<ReadFile> questions;
  for (const FileInfo* file : files) {
    if (file->size <= room) {
      room -= file->size;
      questions.push_back({.path = file->path, .limit = file->size});
    }
  }
  auto contents = host.ask_each(questions);
  for (std::size_t index = 0; index < contents.size(); ++index) {
    if (contents[index]) {
      files_[files[index]->path] = {files[index]->modified, std::move(*contents[index])};
    }
  }
}

void OverwriteGuard::keep_replaced(Host& host, const TreeListing& listing) {
  for (const auto& [path, old] : std::exchange(files_, {})) {
    const auto now = listing.find(path);
    if (now != listing.end() && (now->second.modified == old.modified ||
                                 host.ask(ReadFile{path, old.bytes.size()}) == old.bytes)) {
      continue;
    }
    if (const auto copy = keep_beside(host, path, old.bytes)) {
      kept_.push_back({.path = path, .other = *copy});
    } else {
      error_ = copy.error();
    }
  }
}

Result<std::vector<Finding>> OverwriteGuard::outcome() const {
  if (error_) {
    return failure(*error_);
  }
  return kept_.empty() ? std::vector<Finding>() : std::vector{both_kept_finding(kept_)};
}

}  // namespace cuready::build
