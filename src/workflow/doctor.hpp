#pragma once

#include <string>

#include "host/host.hpp"
#include "model/diagnosis.hpp"

namespace cuready {

/// Paths are as the user typed them, and "" means not given.
struct DoctorRequest {
  ToolchainRequest toolchain;
  /// A project's directory.
  std::string project;
  /// A snapshot to diagnose in place of the machine.
  std::string snapshot;
};

Result<Diagnosis> examine(const HostReader& host, const DoctorRequest& request);

Result<void> save_snapshot(Host& host, const Inventory& inventory, const std::string& path);

}  // namespace cuready
