#pragma once

#include <functional>
#include <map>
#include <string>

#include "host/host.hpp"
#include "remote/manifest.hpp"

namespace cuready::remote {

/// Where a target keeps its copy of a local tree, and builds it: a folder in cuready's cache, for
/// that tree of that machine alone.
class Mirror {
 public:
  Mirror(const HostFacts& local, const HostFacts& target, std::string local_root);

  [[nodiscard]] const std::string& local_root() const { return local_root_; }
  [[nodiscard]] const std::string& folder() const { return folder_; }
  [[nodiscard]] std::string root() const { return counterpart(local_root_); }
  [[nodiscard]] std::string manifest_file() const { return folder_ + "/sent"; }

  /// The place there that stands for an absolute `local` path. The directories above the root
  /// have one too, so that a relative path means there what it means here.
  [[nodiscard]] std::string counterpart(const std::string& local) const;

 private:
  std::string local_root_;
  bool is_from_windows_;
  std::string folder_;
};

/// What a mirror holds.
struct MirrorState {
  Manifest sent;
  /// All that is no directory, the build's files too, by path from the root.
  std::map<std::string, FileInfo, std::less<>> files;
  /// The root with its links resolved, or "" if it is not there yet.
  std::string real_root;

  /// Whether the file `name` is there, and is still the one that was sent.
  [[nodiscard]] bool is_as_sent(std::string_view name) const;
};

/// One round trip.
Result<MirrorState> read_mirror(const HostReader& target, const Mirror& mirror);

}  // namespace cuready::remote
