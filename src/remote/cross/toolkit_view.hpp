#pragma once

#include <string>

#include "compat/cross_choice.hpp"
#include "host/host.hpp"
#include "remote/cross/board_files.hpp"

// A cross toolkit is a directory laid out like NVIDIA's own: bin has this machine's nvcc and
// cross compiler, and targets/aarch64-linux leads to the board's CUDA in the sysroot beside it.
// nvcc runs through a link with its own nvcc.profile, since CMake learns every path from that.
namespace cuready::cross {

struct CrossToolkit {
  std::string toolchain_file;
  /// Under these, Make and a bare nvcc build for the board too.
  EnvironmentChanges environment;
};

/// Writes `directory`/kit for the copy in `directory`/sysroot, unless it is up to date.
Result<CrossToolkit> ensure_toolkit_view(Host& local, const std::string& directory,
                                         const CrossToolchain& toolchain,
                                         const BoardPlaces& places);

}  // namespace cuready::cross
