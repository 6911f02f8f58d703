#pragma once

#include <cstdint>

namespace cuready::remote {

/// Why a file stays on this machine.
enum class Omission : std::uint8_t {
  cureadyignore,
  gitignore,
  credentials,
  /// It is a link that leads out of the tree, or lies behind one.
  link_out,
  /// It belongs to a tool here, and is of no use on another machine.
  local_tool,
  /// It lies beside a lone source or in a folder that is no project, and the job does not name it.
  unneeded,
};

}  // namespace cuready::remote
