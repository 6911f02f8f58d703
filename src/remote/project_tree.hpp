#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "build/project.hpp"
#include "host/host.hpp"
#include "util/tar.hpp"

namespace cuready::remote {

struct TreeEntry {
  TarKind kind = TarKind::file;
  std::uint64_t size = 0;
  std::chrono::nanoseconds modified{};
  bool executable = false;
  /// For a link, which leads somewhere inside the tree: relative to its directory.
  std::string link_target;
};

/// The part of this machine's disk that a target gets a copy of.
struct ProjectTree {
  std::string root;
  /// By path from `root`, so that a directory comes before what it holds.
  std::map<std::string, TreeEntry, std::less<>> entries;
};

struct TreeLimits {
  std::size_t entries = 100'000;
  std::uint64_t bytes = std::uint64_t{4} << 30U;
};

/// Directories that are never part of one.
const std::vector<std::string>& unsent_directories();

/// The tree around `project`: that of its cuready.toml, else its Git work tree, else its own
/// directory. A home directory is never one: only a lone source may lie there, and it takes along
/// the sources and headers beside it. Passing a limit is bad usage, and ends the search at once.
Result<ProjectTree> find_project_tree(const HostReader& local, const build::Project& project,
                                      const TreeLimits& limits = {});

/// Whether a person writes such a file, as against a program.
bool is_source_name(std::string_view path);

}  // namespace cuready::remote
