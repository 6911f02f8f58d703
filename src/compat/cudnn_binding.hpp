#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compat/causes.hpp"
#include "model/inventory.hpp"
#include "model/project_needs.hpp"

namespace cuready {

/// What stands between bindings and the cuDNN that they need.
struct BindingOutlook {
  /// For the causes `cudnn-binding-version` and `torch7-cudnn-binding-version`.
  CauseValues values;
  /// Which toolkits and GPUs that cuDNN was built for, and which of these the machine has.
  std::vector<std::string> evidence;
  /// Whether the loader finds that cuDNN, and it has code for the GPUs.
  bool is_met = false;
};

/// Without a machine or a toolkit, it says what the tables alone do.
BindingOutlook binding_outlook(const CudnnBinding& binding, const Inventory* machine,
                               const std::optional<Version>& cuda);

}  // namespace cuready
