#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "model/inventory.hpp"
#include "verification/analysis/result.hpp"
#include "verification/runner.hpp"

namespace cuready::verification {

/// The compute-sanitizer of the newest toolkit that has one, or else the one on PATH.
std::optional<std::string> find_sanitizer(const HostReader& host, const Inventory& inventory);

struct SanitizerTask {
  std::string program;
  /// For each run of each tool.
  std::chrono::seconds deadline{};
  /// Whether the subject is built for warps that run in lockstep.
  bool has_old_scheduling = false;
  /// A fault that this has too is the old code's, and only a warning.
  const Runnable* reference = nullptr;
};

/// Runs memcheck and racecheck on `subject`, and adds what they find to `verification`.
Result<void> sanitize(Runner& runner, const Runnable& subject, const SanitizerTask& task,
                      Verification& verification);

}  // namespace cuready::verification
