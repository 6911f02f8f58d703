#pragma once

#include <string>

#include "host/host.hpp"

namespace cuready {

/// Where cuready keeps its own files on a machine. Under CUREADY_HOME the first three are in that
/// one directory; otherwise they are the XDG folders, or %LOCALAPPDATA%.
struct Folders {
  /// What the user installed or named.
  std::string data;
  /// Undo journals.
  std::string state;
  /// What can be made again.
  std::string cache;
  /// The system's, and shared with other users.
  std::string temporary;

  /// Each toolchain that cuready installed is a directory here, laid out like a conda prefix.
  [[nodiscard]] std::string toolchains() const { return data + "/toolchains"; }
  /// Holds the wrappers that `env` and `exec` put on PATH.
  [[nodiscard]] std::string environments() const { return data + "/environments"; }
};

/// A directory under toolchains() counts only once it holds this file, which is written last.
inline constexpr std::string_view toolchain_record_name = "cuready-toolchain.toml";

/// In a directory under environments(), the file that holds the path of the real nvcc.
inline constexpr std::string_view wrapped_nvcc_note = "real-nvcc";

Folders folders_of(const HostFacts& facts);
/// `path`, as a user there writes it, as an absolute, normalised path on that machine.
std::string absolute_path(const HostFacts& facts, std::string_view path);

}  // namespace cuready
