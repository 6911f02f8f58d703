#pragma once

#include <optional>

#include "verification/analysis/result.hpp"
#include "verification/request.hpp"

namespace cuready::verification {

struct VerifiedProject {
  /// Nothing in a folder with nothing to build.
  std::optional<BuildResult> build;
  Verification verification;
};

/// Builds as `run` does, runs the program under observation, and judges it.
///
/// With an old version, every run takes place in a copy. Without one, the first runs in place, as
/// under `run`. An error means that cuready could not do its part, never that the program is wrong.
Result<VerifiedProject> verify_project(Host& host, Console& console, const VerifyRequest& request);

}  // namespace cuready::verification
