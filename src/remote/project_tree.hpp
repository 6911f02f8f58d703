#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "build/project.hpp"
#include "host/host.hpp"
#include "remote/omission.hpp"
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
  /// What stays here, by path from `root`. A directory stands for all of it that is no entry.
  std::map<std::string, Omission, std::less<>> left_out;
  /// Whether it is a few files out of a larger project, whose own copy it must not disturb.
  bool is_excerpt = false;
};

struct TreeLimits {
  std::size_t entries = 100'000;
  std::uint64_t bytes = std::uint64_t{4} << 30U;
};

/// Directories that are never part of one.
const std::vector<std::string>& unsent_directories();

/// What a job on `project` needs. `named` are the absolute paths that its command line names.
///
/// A project takes the tree of its cuready.toml, else its Git work tree, else its own directory.
/// A lone source takes only what it includes and what is named. A command in a directory that is no
/// project takes the code there and what is named. Passing a limit is bad usage, and ends the
/// search at once.
Result<ProjectTree> find_project_tree(const HostReader& local, const build::Project& project,
                                      const std::vector<std::string>& named = {},
                                      const TreeLimits& limits = {});

/// Whether the project is one source file, with no command of its own that could need more.
bool is_lone_source(const build::Project& project);

}  // namespace cuready::remote
