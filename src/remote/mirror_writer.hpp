#pragma once

#include <string>
#include <vector>

#include "host/remote/shell_host.hpp"
#include "remote/archive.hpp"
#include "remote/mirror.hpp"

namespace cuready::remote {

/// The only steps that change a mirror's files. Names are paths from its root.
class MirrorWriter {
 public:
  MirrorWriter(ShellHost& target, const Mirror& mirror) : target_(&target), mirror_(&mirror) {}

  /// Others on a shared machine cannot read it.
  Result<void> make_root();
  Result<void> save(const Manifest& sent);
  Result<void> remove(const std::vector<std::string>& files);
  /// A directory that still holds something stays.
  void prune(const std::vector<std::string>& directories);
  /// Moves them to a new directory under CopyFolder::kept(), and gives the root's place in that.
  Result<std::string> move_aside(const std::vector<std::string>& names);
  /// Deletes those of `names` under `aside` that equal the mirror's own, and gives the others.
  std::vector<std::string> drop_equal(const std::string& aside, std::vector<std::string> names);
  Result<void> unpack(TreeArchive& archive);
  /// Dates them 1980, so that any build that can make them does.
  Result<void> backdate(const std::vector<std::string>& files);
  /// Returns once the target's clock is in a later second.
  void await_next_second();

 private:
  /// These two give what the command printed.
  Result<std::string> for_each(std::vector<std::string> words,
                               const std::vector<std::string>& names);
  Result<std::string> feed(std::vector<std::string> words, ByteStream& input,
                           std::string directory);

  ShellHost* target_;
  const Mirror* mirror_;
};

}  // namespace cuready::remote
