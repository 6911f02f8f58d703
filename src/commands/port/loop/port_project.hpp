#pragma once

#include <string>
#include <vector>

#include "commands/port/engine/result.hpp"
#include "host/console.hpp"
#include "host/host.hpp"
#include "model/toolchain.hpp"

namespace cuready {

struct PortRequest {
  std::string directory;
  ToolchainRequest toolchain;
  bool write = false;
  bool exact_only = false;
  /// If there is one, the port is written, built, and improved from the diagnostics.
  std::vector<std::string> build_command;
};

/// Whatever it writes, in however many rounds, is one entry of the undo journal.
Result<port::PortResult> port_project(Host& host, Console& console, const PortRequest& request);

}  // namespace cuready
