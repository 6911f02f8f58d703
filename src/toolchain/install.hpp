#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/console.hpp"
#include "host/host.hpp"
#include "model/installation.hpp"

namespace cuready {

struct InstallRequest {
  /// The options. The project's cuready.toml fills in the rest.
  ToolchainRequest toolchain;
  std::vector<LibraryRequest> libraries;
  std::optional<Version> cmake;
  /// Whether a toolkit that cuready did not install will do, if only a compiler is missing.
  bool any_toolkit_will_do = false;
  bool dry_run = false;
};

/// Installs what this machine and the project in `directory` lack, without root, and then compiles
/// and links a kernel. It is all or nothing, and waits for any other install to end.
///
/// It fails on a bad request or cuready.toml. Other trouble is told by the result's findings.
Result<Installation> install_toolchain(Host& host, Console& console, const std::string& directory,
                                       const InstallRequest& request);

/// Installs this CMake alone, likewise.
Result<Installation> install_cmake(Host& host, Console& console, const Version& cmake,
                                   bool dry_run);

}  // namespace cuready
