#pragma once

#include <optional>
#include <string>
#include <vector>

#include "binaries/routes.hpp"
#include "model/finding.hpp"

namespace cuready::inspect {

/// Whether a file's kernels would run on one GPU.
struct GpuFit {
  NamedGpu gpu;
  Verdict verdict = Verdict::unknown;
  /// If they would, the image that the least well served module runs from.
  std::optional<Image> image;
  std::vector<Finding> findings;
};

/// Judges each module, not their union. `name` is what findings call the binary. One with no code
/// that a driver could run is `unknown`, with no finding.
GpuFit fit_modules(const Binary& binary, const std::string& name, const NamedGpu& gpu,
                   const DriverFacts& driver);

/// Whether any module has machine code or PTX.
bool has_runnable_code(const Binary& binary);

}  // namespace cuready::inspect
