#pragma once

#include <string>
#include <vector>

#include "host/host.hpp"
#include "model/diagnosis.hpp"
#include "model/plan.hpp"

namespace cuready {

struct IntegrationCopy {
  /// It only creates files, and has none if nothing is missing that can be copied. Its root is the
  /// user's home, where a plain `undo` looks.
  Plan plan;
  /// The folders of the plan that this process may not write to.
  std::vector<std::string> protected_folders;
};

/// What puts the preferred toolkit's MSBuild files wherever the diagnosis found them missing.
Result<IntegrationCopy> plan_integration_copy(const HostReader& host, const Diagnosis& diagnosis);

}  // namespace cuready
