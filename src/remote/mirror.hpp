#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "host/console.hpp"
#include "host/host.hpp"
#include "remote/manifest.hpp"
#include "remote/project_tree.hpp"

namespace cuready::remote {

/// Holds one folder for each copy of a project.
std::string copies_directory(const HostFacts& target);

/// The places in the folder of one copy.
struct CopyFolder {
  std::string path;

  /// Stands for the root of the sending machine's file system.
  [[nodiscard]] std::string tree() const { return path + "/tree"; }
  /// Each directory in here is laid out like tree(), and holds what one sync moved out of its way.
  [[nodiscard]] std::string kept() const { return path + "/kept"; }
  [[nodiscard]] std::string jobs() const { return path + "/jobs"; }
  /// The Manifest of what was sent, by path from the project's root.
  [[nodiscard]] std::string sent_record() const { return path + "/sent"; }
  /// The Manifest of the sent files that a build has rewritten, by path from the project's root.
  [[nodiscard]] std::string rebuilt_record() const { return path + "/rebuilt"; }
  /// The Manifest of what was fetched, by path from this folder.
  [[nodiscard]] std::string fetched_record() const { return path + "/fetched"; }
  /// The command that works in the copy holds this lock.
  [[nodiscard]] std::string lock() const { return path + "/lock"; }
  /// While this file exists, the copy belongs to the detached job whose number it holds.
  [[nodiscard]] std::string reservation() const { return path + "/reserved"; }
};

/// Where an absolute `local` path lies under CopyFolder::tree(), if `root` is what was sent.
std::string place_in_copy(const HostFacts& facts, const std::string& root,
                          const std::string& local);

/// Where a target keeps its copy of a local tree, and builds it: a folder in cuready's cache, for
/// that tree of that machine alone.
class Mirror {
 public:
  Mirror(const HostFacts& local, const HostFacts& target, const ProjectTree& tree);

  /// Another copy of the same tree.
  [[nodiscard]] Mirror in_folder(std::string folder) const;

  [[nodiscard]] const std::string& local_root() const { return local_root_; }
  [[nodiscard]] const CopyFolder& folder() const { return folder_; }
  [[nodiscard]] std::string root() const { return counterpart(local_root_); }

  /// The place there that stands for an absolute `local` path. The directories above the root
  /// have one too, so that a relative path means there what it means here.
  [[nodiscard]] std::string counterpart(const std::string& local) const;

 private:
  const HostFacts* local_;
  std::string local_root_;
  CopyFolder folder_;
};

/// A copy that no other command uses while this lives. It must not outlive its host.
struct MirrorLease {
  Mirror mirror;
  std::shared_ptr<FileLock> lock;
};

/// Takes `first`, or if a command or a detached job has that, the next free copy of its tree.
Result<MirrorLease> lease_mirror(Host& target, Console& console, const Mirror& first);

/// What a mirror holds. Names are paths from the root.
struct MirrorState {
  /// With the results that were fetched, and are still as they were then.
  Manifest sent;
  /// Those results, unless the stored record of what was sent has them too.
  std::vector<std::string> adopted;
  Manifest rebuilt;
  /// All that is no directory, the build's files too. Only a link has its real_path.
  std::map<std::string, FileInfo, std::less<>> files;
  /// The root with its links resolved, or "" if it is not there yet.
  std::string real_root;

  /// Whether the file `name` is there, and is still the one that was sent.
  [[nodiscard]] bool is_as_sent(std::string_view name) const { return is_as_in(sent, name); }
  /// Whether it is there, and is as a build last rewrote it.
  [[nodiscard]] bool is_as_rebuilt(std::string_view name) const { return is_as_in(rebuilt, name); }

 private:
  [[nodiscard]] bool is_as_in(const Manifest& manifest, std::string_view name) const;
};

/// One round trip.
Result<MirrorState> read_mirror(const HostReader& target, const Mirror& mirror);

/// Whether `file` on the target has the size and the time that `entry` notes.
bool is_unchanged(const FileInfo& file, const SentEntry& entry);

}  // namespace cuready::remote
