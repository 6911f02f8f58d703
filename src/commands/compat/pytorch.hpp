#pragma once

#include <optional>

#include "compat/combination.hpp"
#include "compat/pytorch_builds.hpp"

namespace cuready {

struct TorchAssessment {
  Assessment assessment;
  /// The build that was named, if the table has it.
  std::optional<TorchBuild> named;
  /// The nearest build that works, which is the named one if that does.
  std::optional<TorchBuild> nearest;
};

/// Judges a PyTorch with the other parts. The toolkits that fit are those that can build its
/// extensions.
TorchAssessment assess_with_torch(const Combination& combination, const TorchName& torch);

}  // namespace cuready
