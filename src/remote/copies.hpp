#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "host/host.hpp"
#include "remote/mirror.hpp"

// The copies of projects that a target holds, whichever machine sent them.
namespace cuready::remote {

struct RemoteCopy {
  std::string folder;
  /// The project's directory on the machine that sent it, or "" if that cannot be told.
  std::string origin;
  std::uint64_t bytes = 0;
  /// The files that exist only there, by absolute path: all that was neither sent nor fetched and
  /// is not plainly a build's product, with the output of detached jobs that nobody has collected.
  std::vector<std::string> unfetched;
  /// Whether a command works in it, or its detached job has not ended.
  bool in_use = false;
};

Result<std::vector<RemoteCopy>> list_copies(Host& target);
/// It fails on a copy that is in use, or that has gained a result since `copy` was listed.
Result<void> remove_copy(Host& target, const RemoteCopy& copy);

/// All but RemoteCopy::in_use.
Result<RemoteCopy> examine_copy(const HostReader& target, const CopyFolder& folder);

}  // namespace cuready::remote
