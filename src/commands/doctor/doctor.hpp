#pragma once

#include <functional>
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

using Examination = std::function<Diagnosis(const HostReader& machine)>;

/// Reads all of `host`'s files now, so that the result needs nothing but the machine to examine.
Result<Examination> plan_examination(const HostReader& host, const DoctorRequest& request);

Result<Diagnosis> examine(const HostReader& host, const DoctorRequest& request);
/// Examines another `machine`. The request's paths are still those of `host`.
Result<Diagnosis> examine(const HostReader& host, const HostReader& machine,
                          const DoctorRequest& request);

/// `machine` is the one that `inventory` describes, and its names are left out.
std::string snapshot_of(const HostReader& machine, const Inventory& inventory);

}  // namespace cuready
